"""Finding or installing a Chromium, and starting it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from bench.machine import installed_chromium

SHELL = "chromium-headless-shell"
# Chromium draws parts of each window as web pages, and keeps a spare process ready. No test needs them.
UNWANTED = """InitialWebUI SpareRendererForSitePerProcess WebUIOmniboxAimPopup WebUIOmniboxPopup
WebUIReloadButton"""
# Our list takes the place of Playwright's, so it repeats what tests need of that.
PLAYWRIGHTS = """AimEnabled AvoidUnnecessaryBeforeUnloadCheckSync DestroyProfileOnBrowserClose HttpsUpgrades
HttpsFirstBalancedModeAutoEnable LensOverlay MediaRouter NetworkTimeServiceQuerying OptimizationHints
PaintHolding PreconnectToSearch SuppressFullscreenFromUnfocusedView ThirdPartyStoragePartitioning"""
ARGUMENTS = [
    # Under this name the site is on plain HTTP and not localhost, as on a school's server.
    "--host-resolver-rules=MAP school.test 127.0.0.1",
    "--no-proxy-server",
    "--disable-gpu",
    "--disable-software-rasterizer",
    f"--disable-features={','.join(UNWANTED.split() + PLAYWRIGHTS.split())}",
]
# Optimising Python's WebAssembly is a third of the work of starting it, and pays only over many runs.
SHORT_VISITS = "--js-flags=--no-wasm-dynamic-tiering --no-wasm-tier-up"


class Programs(NamedTuple):
    whole: str  # with real windows and full screen
    quick: str | None  # its headless shell if that is at hand: a third less work. None is Playwright's own


def find_programs(playwright):
    if chosen := os.environ.get("GLASSLOOM_BROWSER"):
        return Programs(chosen, chosen)
    if not (installed_chromium() or Path(playwright.chromium.executable_path).exists()):
        if shutil.which("apt-get") and os.geteuid() == 0:
            subprocess.run(["apt-get", "update"], check=True)
            subprocess.run(
                ["apt-get", "install", "--yes", "--no-install-recommends", "chromium", SHELL], check=True
            )
        else:
            subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
    if whole := installed_chromium():
        return Programs(whole, shutil.which(SHELL) or whole)
    return Programs(playwright.chromium.executable_path, None)
