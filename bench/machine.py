"""What Linux says of the processor, and of a tab's memory."""

import os
import platform
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Browser


class Peak(NamedTuple):
    """In MB."""

    rss: float  # the most that the process has ever held, by the kernel's own count
    pss: float  # the same, less other processes' part of the pages that it shares now: mostly Chromium's code


def describe() -> str:
    named = re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text())
    return f"{len(os.sched_getaffinity(0))} cores of {named[1] if named else platform.machine()}"


def renderers(browser: Browser) -> set[int]:
    """The processes that run pages and their workers."""
    session = browser.new_browser_cdp_session()
    processes = session.send("SystemInfo.getProcessInfo")["processInfo"]
    session.detach()
    return {process["id"] for process in processes if process["type"] == "renderer"}


def _megabytes(file: Path) -> dict[str, float]:
    return {name: int(kb) * 1024 / 1e6 for name, kb in re.findall(r"(\w+):\s+(\d+) kB", file.read_text())}


def peak(processes: Iterable[int]) -> Peak:
    """Of the largest of these processes. Any other is a spare that Chromium keeps ready."""
    peaks = []
    for folder in (Path("/proc", str(process)) for process in processes):
        if folder.exists():
            most, now = _megabytes(folder / "status")["VmHWM"], _megabytes(folder / "smaps_rollup")
            peaks.append(Peak(most, most - (now["Rss"] - now["Pss"])))
    return max(peaks)
