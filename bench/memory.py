"""The most memory that a phone's tab holds."""

from itertools import islice

from .machine import Peak
from .report import Target, at_most, paragraph, table
from .tab import MODELS, Run
from .texts import Texts

LIMITS = {"pocket": 350, "gpt2": 600}


def _peaks(run: Run, model: str) -> list[Peak]:
    """After each step of a visit that needs the whole model, fills its cache and draws a large square."""
    texts = Texts(model)
    text = texts.fresh(run.longest)
    with run.tab(phone=True) as tab:
        tab.open("instruments/head-ablation/")
        tab.choose(model)
        peaks = [tab.gauge.peak()]
        tab.write(text)
        peaks.append(tab.gauge.peak())
        tab.live("input", lambda: tab.input("off").fill("0.1"))
        for changed in islice(texts.reworded(text), 2):
            tab.write(changed)
        peaks.append(tab.gauge.peak())
        tab.follow("attention-matrix", model)
        tab.write(text)
        return [*peaks, tab.gauge.peak()]


def measure(run: Run) -> list[Target]:
    peaks = {model: _peaks(run, model) for model in MODELS}
    paragraph(
        "The peak so far of the tab's process, which holds its worker too, in MB, as *PSS / RSS*. PSS counts "
        "only the tab's share of the pages that Chromium's processes have in common. The screen is a "
        "phone's, and the page is told that the device has 4 GB."
    )
    steps = [
        "opening `head-ablation`",
        f"a text of {run.longest} tokens",
        "turning off a head of the first block, and changing the last word twice",
        "the same text in `attention-matrix`",
    ]
    cells = ([f"{peak.pss:,.0f} / {peak.rss:,.0f}" for peak in each] for each in peaks.values())
    table(["after", *MODELS.values()], zip(steps, *cells, strict=True))
    return [
        at_most(
            f"tab memory at peak (PSS), on a phone, on {title}", peaks[model][-1].pss, LIMITS[model], "MB"
        )
        for model, title in MODELS.items()
    ]
