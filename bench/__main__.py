"""Measure Glass Loom against its targets, and print the results as Markdown: `python -m bench --help`."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer
from playwright.sync_api import sync_playwright

from glassloom.paths import console

from . import building, every_instrument, machine, memory, page, report, transfers
from .peer import comparison
from .tab import Run

SECTIONS: dict[str, tuple[str, Callable[[Run], list[report.Target]]]] = {
    "peer": ("Beside the peer", comparison.measure),
    "instruments": ("Every instrument", every_instrument.measure),
    "page": ("The page", page.measure),
    "memory": ("Memory", memory.measure),
    "bytes": ("Downloads", transfers.measure),
    "build": ("The command line and the build", building.measure),
}


def measure(run: Run, sections: list[str]) -> None:
    report.paragraph(f"Measured in Chromium {run.browser.version} on {machine.describe()}, over localhost.")
    if run.quick:
        report.paragraph("**A quick run, at small sizes. It tries the benchmark, and proves no target.**")
    targets = []
    for name in sections:
        (title, section), started = SECTIONS[name], time.perf_counter()
        report.paragraph(f"## {title}")
        targets += section(run)
        console.print(f"Measured {name} in {time.perf_counter() - started:.0f} s.")
    report.paragraph("## Targets")
    report.verdicts(targets)


def main(
    sections: Annotated[list[str] | None, typer.Argument(help=f"Any of: {', '.join(SECTIONS)}.")] = None,
    browser: Annotated[str | None, typer.Option(envvar="GLASSLOOM_BROWSER", help="Chromium's path.")] = None,
    quick: Annotated[bool, typer.Option("--quick", help="Short texts and no repeats.")] = False,
) -> None:
    """Measure Glass Loom against its targets. It needs Linux, Chromium and an otherwise idle machine."""
    if unknown := [name for name in sections or [] if name not in SECTIONS]:
        raise typer.BadParameter(f"There is no section “{unknown[0]}”. Choose from: {', '.join(SECTIONS)}.")
    if sys.platform != "linux":
        sys.exit("The benchmark reads memory from /proc, so it needs Linux.")
    if not (browser := browser or machine.installed_chromium()):
        sys.exit("Chromium was not found. Install it, or give its path with --browser.")
    with tempfile.TemporaryDirectory() as site, sync_playwright() as playwright:
        if subprocess.run([sys.executable, "-m", "glassloom", "build", "--out", site]).returncode:
            raise typer.Exit(1)
        chromium = playwright.chromium.launch(executable_path=browser)
        measure(Run(browser, chromium, Path(site), quick), sections or list(SECTIONS))


if __name__ == "__main__":
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.command()(main)
    app()
