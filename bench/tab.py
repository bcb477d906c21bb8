"""One visitor, with an empty cache and a server of their own, whose every action is timed."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from playwright.sync_api import Browser, BrowserContext, Locator

from instruments.model import DESIGNS

from . import machine
from .host import Host

MODELS = {name: DESIGNS[name].title for name in ("pocket", "gpt2")}
DESKTOP: dict[str, Any] = {"viewport": {"width": 1280, "height": 900}}


class Timing(NamedTuple):
    """In milliseconds."""

    paint: float  # from the input until the frame with the finished figure is on the screen
    engine: float  # from each `ask` to its `done`
    frame: float  # from the page's handling of the input until the main thread has made that frame


class Tab:
    """Acts on the page's first figure."""

    def __init__(self, browser: Browser, context: BrowserContext, host: Host, gauge: machine.Gauge) -> None:
        self.browser, self.host, self.gauge = browser, host, gauge
        self.others = machine.renderers(browser)
        self.page = context.new_page()
        self.figure = self.page.locator("figure[data-instrument]").first

    def open(self, address: str) -> None:
        """The processes that have appeared by now are taken to be this tab's, so open one tab at a time."""
        self.page.goto(self.host.root + address)
        self.settle()
        self.gauge.processes = machine.renderers(self.browser) - self.others

    def follow(self, instrument: str, model: str) -> None:
        """Go to an instrument's page, with the same worker."""
        self.page.evaluate("(href) => probe.follow(href)", f"{self.host.root}instruments/{instrument}/")
        self.page.locator(f"figure[data-instrument={instrument}]").wait_for()
        self.settle()
        self.choose(model)

    def choose(self, model: str) -> None:
        if model and self.input("model").input_value() != model:
            self.timed("input", lambda: self.input("model").select_option(model))

    def settle(self) -> None:
        self.page.evaluate("probe.settle()")

    def wait_for_quiet(self) -> None:
        """Until the server has been asked for nothing for a second."""
        count = -1
        while count != len(self.host.sent):
            count = len(self.host.sent)
            self.page.wait_for_timeout(1000)

    def input(self, name: str) -> Locator:
        return self.figure.locator(f"[name={name}]")

    def timed(self, event: str, act: Callable[[], object]) -> Timing:
        """If the page offers a download, it is accepted, and the two waits are added."""
        self.page.evaluate("(type) => probe.expect(type)", event)
        act()
        timing = Timing(**self.page.evaluate("probe.timing()"))
        if problem := "".join(self.page.locator("figure [role=alert]").all_text_contents()):
            raise RuntimeError(f"{self.page.url} says: {problem}")
        if (accept := self.figure.locator("[data-do=accept]")).is_visible():
            return Timing(*map(sum, zip(timing, self.timed("click", accept.click), strict=True)))
        return timing

    def live(self, event: str, act: Callable[[], object]) -> Timing:
        """As `timed`, for a state that must be computed in the tab."""
        timing = self.timed(event, act)
        if self.figure.get_attribute("data-source") != "live" or not timing.engine:
            raise RuntimeError(f"{self.page.url} was not computed by the worker.")
        return timing

    def write(self, text: str) -> Timing:
        """Replace the text in one go, as pasting does."""
        return self.live("input", lambda: self.input("text").fill(text))


@dataclass(frozen=True)
class Run:
    """What every section is given."""

    program: str
    browser: Browser
    site: Path
    quick: bool

    @property
    def repeats(self) -> int:
        return 1 if self.quick else 5

    @property
    def slow_repeats(self) -> int:
        """For what takes seconds."""
        return min(self.repeats, 3)

    @property
    def longest(self) -> int:
        """In tokens."""
        return 24 if self.quick else 256

    @contextmanager
    def tab(self, folder: Path | None = None) -> Iterator[Tab]:
        with (
            closing(Host(folder or self.site)) as host,
            closing(machine.Gauge()) as gauge,
            self.browser.new_context(**DESKTOP) as context,
        ):
            context.set_default_timeout(300_000)
            context.add_init_script(path=Path(__file__).with_name("probe.js"))
            yield Tab(self.browser, context, host, gauge)
