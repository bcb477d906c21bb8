"""Finding or installing a Chromium, and starting it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from bench.machine import installed_chromium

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


def find_browser(playwright):
    """A whole Chromium. Its headless shell is quicker, but has no real windows or full screen."""
    if found := os.environ.get("GLASSLOOM_BROWSER") or installed_chromium():
        return found
    if not Path(playwright.chromium.executable_path).exists():
        if shutil.which("apt-get") and os.geteuid() == 0:
            subprocess.run(["apt-get", "update"], check=True)
            subprocess.run(["apt-get", "install", "--yes", "--no-install-recommends", "chromium"], check=True)
            return installed_chromium()
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
    return playwright.chromium.executable_path
