"""The command line and the build."""

import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import median
from urllib.error import URLError
from urllib.request import ProxyHandler, build_opener

from .checkout import Checkout
from .report import Target, amount, at_most, paragraph, table
from .tab import MODELS, Run
from .texts import Texts

PATIENCE = 300  # seconds


def _wait_for(address: str, words: str) -> None:
    direct, deadline = build_opener(ProxyHandler({})), time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        with suppress(URLError), direct.open(address, timeout=PATIENCE) as answer:
            if words in answer.read().decode():
                return
        time.sleep(0.02)
    raise TimeoutError(f"{address} never said “{words}”.")


def _prose_edits(checkout: Checkout, repeats: int) -> list[float]:
    """Seconds from saving a chapter until the server gives the new page."""
    file, times = checkout.chapters[0], []
    original = file.read_text(encoding="utf-8")
    with checkout.serving() as root:
        address = f"{root}chapters/{file.stem.split('-', 1)[1]}/"
        _wait_for(address, "</html>")
        for edit in range(repeats):
            time.sleep(2)  # until the last build has ended, and the server is watching
            words, started = f"This is edit number {edit}.", time.perf_counter()
            file.write_text(f"{original}\n{words}\n", encoding="utf-8")
            _wait_for(address, words)
            times.append(time.perf_counter() - started)
    return times


def measure(run: Run) -> list[Target]:
    repeats, longer = run.slow_repeats, 2 if run.quick else 10
    with tempfile.TemporaryDirectory() as folder:
        checkout = Checkout(Path(folder))

        def typical(*arguments: str) -> float:
            return median(checkout.seconds(*arguments) for _ in range(repeats))

        first, unchanged = checkout.seconds("build"), typical("build")
        runs = {
            title: typical("run", "next-token", f"model={model}", f"text={Texts(model).fresh(12)}")
            for model, title in MODELS.items()
        }
        edit = median(_prose_edits(checkout, repeats))
        short = checkout.seconds("build", "--out", "short")
        checkout.lengthen(longer)
        long = checkout.seconds("build", "--out", "long")
    paragraph(
        "On a copy of the checkout. The longer book repeats each chapter under new names. The copies share "
        "their figures, so the two books are compared with every figure already drawn."
    )
    times = {
        **{f"`run next-token` on 12 tokens, on {title}": seconds for title, seconds in runs.items()},
        "first build after downloads": first,
        "unchanged rebuild": unchanged,
        "a prose edit under `serve`, from saving to the new page": edit,
        "the book, into an empty folder": short,
        f"a book {longer} times as long, into an empty folder": long,
    }
    table(["what", "time"], [(what, amount(seconds, "s")) for what, seconds in times.items()])
    return [
        at_most("first build after downloads", first, 240, "s"),
        at_most("unchanged rebuild", unchanged, 10, "s"),
        at_most("a prose edit under `serve`", edit, 1, "s"),
        at_most(f"build time of a book {longer} times as long, figures drawn", long / short, longer, "×"),
    ]
