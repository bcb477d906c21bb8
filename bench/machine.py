"""What this computer says of its Chromium, its processor and a tab's memory."""

import os
import platform
import re
import shutil
import threading
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Browser


class Peak(NamedTuple):
    """In MB."""

    rss: float  # the most that the process has held
    pss: float  # the same, less other processes' part of the pages that it shares now: mostly Chromium's code


def installed_chromium() -> str | None:
    return next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)


def describe() -> str:
    named = re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text())
    return f"{len(os.sched_getaffinity(0))} cores of {named[1] if named else platform.machine()}"


def renderers(browser: Browser) -> set[int]:
    """The processes that run pages and their workers."""
    session = browser.new_browser_cdp_session()
    processes = session.send("SystemInfo.getProcessInfo")["processInfo"]
    session.detach()
    return {process["id"] for process in processes if process["type"] == "renderer"}


def renderers_of(profile: str) -> set[int]:
    """The same, for a browser that is known only by the folder of its profile."""
    found = set()
    for file in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):  # it has ended
            if all(word in file.read_text(errors="replace") for word in (profile, "--type=renderer")):
                found.add(int(file.parent.name))
    return found


def _megabytes(process: int, file: str) -> dict[str, float]:
    text = Path(f"/proc/{process}/{file}").read_text()
    return {name: int(kb) * 1024 / 1e6 for name, kb in re.findall(r"(\w+):\s+(\d+) kB", text)}


class Gauge:
    """Linux keeps each process's high-water mark. Chromium resets it now and then, so it is read often."""

    def __init__(self) -> None:
        self.processes = set[int]()
        self.marks = defaultdict[int, float](float)
        self.lock, self.closed = threading.Lock(), threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def _watch(self) -> None:
        while not self.closed.wait(0.05):
            self._read()

    def _read(self) -> None:
        with self.lock:
            for process in self.processes:
                with suppress(OSError, KeyError):  # it has ended
                    self.marks[process] = max(self.marks[process], _megabytes(process, "status")["VmHWM"])

    def peak(self) -> Peak:
        """Of the largest process. Any other is a spare that Chromium keeps ready."""
        self._read()
        with self.lock:
            most, process = max((most, process) for process, most in self.marks.items())
        now = _megabytes(process, "smaps_rollup")
        return Peak(most, most - (now["Rss"] - now["Pss"]))

    def close(self) -> None:
        self.closed.set()
