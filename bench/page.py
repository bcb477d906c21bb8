"""How the page answers a reader: clicks, hovering, the first keystroke, long tasks and layout shifts."""

from collections.abc import Iterator
from functools import partial
from statistics import median

from .report import Target, amount, at_most, paragraph, table
from .tab import MODELS, Run, Tab, Timing
from .texts import Texts

CHAPTER = "chapters/attention/"
FRAME = 1000 / 60


def _read(tab: Tab) -> None:
    """Scroll to the end, a notch of the wheel at a time."""
    tab.open(CHAPTER)
    for _ in range(tab.page.evaluate("Math.ceil(document.documentElement.scrollHeight / 300)")):
        tab.page.mouse.wheel(0, 300)
        tab.page.wait_for_timeout(60)


def _click(tab: Tab) -> list[float]:
    """In each figure, some parts of the drawing and then the presets: all one click from a preset."""
    times = []
    for figure in tab.page.locator("figure[data-instrument]").all():
        if (cover := figure.locator(".cover")).count():
            cover.click()
        for part in ["[data-select]", "[data-set]", "[data-preset] >> nth=-1", "[data-preset]"]:
            if (button := figure.locator(f"{part} >> visible=true").first).count():
                timing = tab.timed("click", button.click)
                if figure.get_attribute("data-source") == "recorded":
                    times.append(timing.paint)
    return times


def _hover(tab: Tab) -> list[Timing]:
    """Move the mouse down the first drawing, from corner to corner."""
    drawing = tab.figure.locator(".drawing")
    drawing.scroll_into_view_if_needed()
    box, screen = drawing.bounding_box(), tab.page.viewport_size
    assert box is not None
    assert screen is not None
    top, bottom = max(box["y"], 0), min(box["y"] + box["height"], screen["height"])
    points = [(box["x"] + box["width"] * i / 21, top + (bottom - top) * i / 21) for i in range(1, 21)]
    return [tab.timed("pointermove", partial(tab.page.mouse.move, *point)) for point in points]


def _type(tab: Tab, model: str, tokens: int) -> None:
    """Paste most of a long text, then type its last three words at a brisk pace."""
    tab.choose(model)
    text = Texts(model).fresh(tokens - 4)  # a half-typed word may take more tokens than the whole
    pasted = text.rsplit(" ", 3)[0]
    tab.write(pasted)
    tab.input("text").press("Control+End")
    tab.page.keyboard.type(text.removeprefix(pasted), delay=120)
    tab.settle()


def _first_keystroke(run: Run) -> float:
    with run.tab() as tab:
        tab.open("instruments/next-token/")
        tab.choose("pocket")
        return tab.live("input", lambda: tab.input("text").press("s")).paint / 1000


def _strain(tab: Tab, doing: str) -> tuple[str, float, float]:
    tab.settle()
    found = tab.page.evaluate("probe.strain()")
    return doing, found["task"], found["shift"]


def _spreads(times: dict[str, list[float]]) -> Iterator[list[object]]:
    for what, each in times.items():
        yield [what, len(each), amount(median(each), "ms"), amount(max(each), "ms")]


def measure(run: Run) -> list[Target]:
    with run.tab() as tab:
        _read(tab)
        strains = [_strain(tab, "loading and reading")]
        clicks = _click(tab)
        hovers = {"a chapter's figure": _hover(tab)}
        strains.append(_strain(tab, "clicking and hovering"))
        for model, title in MODELS.items():
            _type(tab, model, run.longest)
            strains.append(_strain(tab, f"loading {title} and typing a long text"))
        hovers["the figure of a long text"] = _hover(tab)
    starts = [_first_keystroke(run) for _ in range(run.slow_repeats)]

    times = {"a recorded click, to the screen": clicks}
    for where, timings in hovers.items():
        times[f"hover over {where}, to the screen"] = [timing.paint for timing in timings]
        times[f"hover over {where}, making the frame"] = [timing.frame for timing in timings]
    times["first keystroke to first live figure, Pocket, empty cache"] = [1000 * start for start in starts]
    paragraph(f"In `{CHAPTER}`, but for the first keystroke, which is in `next-token`.")
    table(["what", "times", "median", "slowest"], _spreads(times))
    paragraph("Chromium reports only tasks of over 50 ms. Shifts within 0.5 s of an input do not count.")
    rows = [
        (doing, amount(task, "ms") if task else "≤ 50 ms", amount(shift)) for doing, task, shift in strains
    ]
    table(["while", "longest task", "layout shift"], rows)

    frame = max(median(timing.frame for timing in timings) for timings in hovers.values())
    longest = max(task for _, task, _ in strains)
    task = at_most("longest task on the main thread", longest, 100, "ms")
    return [
        at_most("a recorded click to paint, the slowest", max(clicks), 100, "ms"),
        at_most("hover: making the frame, median on the slower figure", frame, FRAME, "ms"),
        at_most("first keystroke to first live figure, Pocket, empty cache", median(starts), 4, "s"),
        task if longest else task._replace(figure="≤ 50 ms"),
        at_most("layout shift", sum(shift for _, _, shift in strains), 0),
    ]
