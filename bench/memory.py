"""The most memory that a phone's tab holds.

This Chromium has no Playwright attached, since its debugger keeps copies of every download in the tab.
"""

import json
import os
import signal
import subprocess
import tempfile
from contextlib import closing
from itertools import islice
from pathlib import Path
from queue import Queue
from statistics import median

from .host import Host
from .machine import Gauge, Peak, renderers_of
from .report import Target, at_most, paragraph, table
from .tab import MODELS, Run
from .texts import Texts

LIMITS = {"pocket": 350, "gpt2": 600}
VISITS = 7
FIRST = "instruments/head-ablation/"
FLAGS = [
    *["--headless", "--disable-gpu", "--no-first-run"],
    *["--window-size=390,844", "--force-device-scale-factor=3"],
    *["--disable-background-networking", "--disable-component-update", "--disable-sync"],
    "--remote-debugging-port=0",  # which keeps a headless browser open
]

Step = tuple[str, list[tuple[str, str]]]  # an instrument, and what is put into its inputs


def _steps(run: Run, model: str) -> list[Step]:
    """A visit that needs the whole model, fills its cache and draws a large square."""
    texts = Texts(model)
    text = texts.fresh(run.longest)
    return [
        ("head-ablation", []),
        ("head-ablation", [("model", model), ("text", text)]),
        (
            "head-ablation",
            [("off", "0.1"), *(("text", changed) for changed in islice(texts.reworded(text), 2))],
        ),
        ("attention-matrix", [("model", model), ("text", text)]),
    ]


def _peaks(run: Run, model: str) -> list[Peak]:
    steps, measured = _steps(run, model), Queue[tuple[str, Peak]]()
    page = (run.site / FIRST / "index.html").read_bytes()
    page = page.replace(b"</body>", b'<script type="module" src="/visit.js"></script></body>')

    def answer(path: str) -> tuple[str, bytes] | None:
        if path.startswith("/measure?"):
            gauge.processes = renderers_of(profile)
            measured.put((path.partition("?")[2], gauge.peak()))
            return "text/plain", b""
        return {
            f"/{FIRST}": ("text/html", page),
            "/visit.js": ("text/javascript", Path(__file__).with_name("visit.js").read_bytes()),
            "/steps": ("application/json", json.dumps(steps).encode()),
        }.get(path)

    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile,
        closing(Gauge()) as gauge,
        closing(Host(run.site, answer)) as host,
    ):
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        command = [run.program, *FLAGS, *as_root, f"--user-data-dir={profile}", host.root + FIRST]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL, start_new_session=True) as browser:
            try:
                states, peaks = zip(*(measured.get(timeout=300) for _ in steps), strict=True)
            finally:
                os.killpg(browser.pid, signal.SIGKILL)
    if set(states[1:]) != {"live"}:
        raise RuntimeError(f"The visit did not run live: {states}")
    return list(peaks)


def _cell(peaks: tuple[Peak, ...]) -> str:
    pss = [peak.pss for peak in peaks]
    return f"{median(pss):,.0f} ({min(pss):,.0f}–{max(pss):,.0f}) / {median(p.rss for p in peaks):,.0f}"


def measure(run: Run) -> list[Target]:
    by_step = {
        model: list(zip(*(_peaks(run, model) for _ in range(VISITS)), strict=True)) for model in MODELS
    }
    paragraph(
        "The peak so far of the tab's process, which holds its worker too, in MB, as *PSS (range) / RSS*. "
        f"Each is the median of {VISITS} visits, which differ in when the browser collects garbage. "
        "PSS counts only the tab's share of the pages that Chromium's processes have in common. "
        "The window is narrow, at a phone's pixel density, and no debugger is attached."
    )
    steps = [
        "opening `head-ablation`",
        f"a text of {run.longest} tokens",
        "turning off a head of the first block, and changing the last word twice",
        "the same text in `attention-matrix`",
    ]
    cells = (map(_cell, each) for each in by_step.values())
    table(["after", *MODELS.values()], zip(steps, *cells, strict=True))
    return [
        at_most(
            f"tab memory at peak (PSS), in a narrow desktop window, on {title}: the median visit",
            median(max(peak.pss for peak in visit) for visit in zip(*by_step[model], strict=True)),
            LIMITS[model],
            "MB",
        )
        for model, title in MODELS.items()
    ]
