"""Our GPT-2 and the peer's, in two tabs of one browser, taking turns on the same texts."""

import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import NamedTuple
from urllib.parse import parse_qs

from ..report import Target, amount, at_least, paragraph, table
from ..tab import Run, Tab, Timing
from ..texts import Texts
from .files import ENGINE, assemble

SIZES = [1, 12, 32, 64]
STEP_TARGETS = {32: 2, 64: 3.5}
COLD, NEXT, CHANGED = "cold full pass", "next token", "changed last word"
CLEAR_LEAD = 0.5  # in logits. Our weights are rounded, which can swap two tokens that are nearly tied
CANDIDATE = "svg [data-set^='written='][data-set$='rolls=0'] >> visible=true"


class Pass(NamedTuple):
    time: float
    top: int
    lead: float


class Contest:
    def __init__(self, ours: Tab, theirs: Tab, texts: Texts) -> None:
        self.ours, self.theirs, self.texts = ours, theirs, texts
        self.our_times = defaultdict[tuple[str, int], list[Timing]](list)
        self.their_times = defaultdict[tuple[str, int], list[float]](list)
        self.agreed: list[bool] = []

    def ids(self, text: str) -> list[int]:
        return [token.id for token in self.texts.tokenize(text)]

    def full(self, ids: list[int], every: bool = False) -> Pass:
        return Pass(**self.theirs.page.evaluate("([ids, every]) => peer.full(ids, every)", [ids, every]))

    def cached(self, ids: list[int]) -> Pass:
        return Pass(**self.theirs.page.evaluate("(ids) => peer.cached(ids)", ids))

    def our_top(self) -> int:
        """The first candidate's click would write it."""
        change = self.ours.figure.locator(CANDIDATE).first.get_attribute("data-set")
        return int(parse_qs(change or "")["written"][0].partition("@")[0])

    def check(self, ids: list[int]) -> None:
        """Untimed, and with the start token on both sides."""
        ours, theirs = self.our_top(), self.full(ids)
        if self.cached(ids).top != theirs.top:
            raise AssertionError(f"After {ids}, the peer's cache changes its answer.")
        if ours != theirs.top and theirs.lead > CLEAR_LEAD:
            raise AssertionError(f"After {ids}, our top token is {ours} and the peer's is {theirs.top}.")
        self.agreed.append(ours == theirs.top)

    def round(self, size: int) -> None:
        """We keep the start token's work from run to run, so it is not counted, nor given to the peer."""
        text = self.texts.fresh(size + 1)
        ids = self.ids(text)
        self.our_times[COLD, size].append(self.ours.write(text))
        self.check(ids)  # which also warms the peer up
        self.their_times["last", size].append(self.full(ids[1:]).time)
        self.their_times["every", size].append(self.full(ids[1:], every=True).time)
        if size in STEP_TARGETS:
            self.their_times["cached", size].append(self.cached([*ids[1:], self.our_top()]).time)
            candidate = self.ours.figure.locator(CANDIDATE).first
            self.our_times[NEXT, size].append(self.ours.live("click", candidate.click))
            self.our_times[CHANGED, size].append(self.ours.write(next(self.texts.reworded(text))))

    def engine(self, what: str, size: int) -> float:
        return median(timing.engine for timing in self.our_times[what, size])

    def speed(self, what: str, size: int, against: str = "last") -> float:
        """Above 1, we are faster."""
        return median(self.their_times[against, size]) / self.engine(what, size)

    def row(self, what: str, size: int) -> list[object]:
        paint = median(timing.paint for timing in self.our_times[what, size])
        row = [what, size, f"{self.engine(what, size):,.0f}", f"{paint:,.0f}"]
        for against in ["last", "every"] + ([] if what == COLD else ["cached"]):
            speed = self.speed(what, size, against)
            row.append(f"{median(self.their_times[against, size]):,.0f} ({speed:.2f}×)")
        return [*row, "–"] if what == COLD else row


def _seconds(tab: Tab, address: str, ask: Callable[[], object]) -> float:
    """From opening a page, with an empty cache, to its first result."""
    started = time.perf_counter()
    tab.open(address)
    ask()
    return time.perf_counter() - started


def _report_speed(contest: Contest, repeats: int) -> None:
    paragraph(
        f"The peer is the same checkpoint in float32 on {ENGINE}: WebAssembly, one thread. Times are "
        f"milliseconds, the median over new texts ({repeats}). Ours are of `next-token` in the real page. "
        "Our engine's time runs from the message to the worker until its answer, so it includes tokenizing "
        "and drawing. The peer's is its `run` alone. In brackets is our speed as a multiple of the peer's: "
        "under 1, we lose. The targets take its faster full pass, which scores only the last position."
    )
    ours = ["what", "tokens", "our engine", "ours, to paint"]
    theirs = ["peer's full pass", "the same, scoring every position", "peer with a key-value cache"]
    cases = [(COLD, size) for size in SIZES] + [(w, size) for w in (NEXT, CHANGED) for size in STEP_TARGETS]
    table(ours + theirs, [contest.row(*case) for case in cases])
    paragraph(f"The two chose the same top token on {sum(contest.agreed)} of {len(contest.agreed)} texts.")


def measure(run: Run) -> list[Target]:
    texts = Texts("gpt2")
    sentence = texts.fresh(12)
    with tempfile.TemporaryDirectory() as folder, run.tab() as ours:
        packed = assemble(Path(folder))
        starts = [_seconds(ours, "instruments/next-token/", lambda: ours.write(sentence))]
        with run.tab(folder=Path(folder)) as theirs:
            contest = Contest(ours, theirs, texts)
            starts.append(_seconds(theirs, "", lambda: contest.full(contest.ids(sentence))))
            for size in SIZES * run.repeats:
                contest.round(size)
            sizes, peaks = [ours.host.total, packed], [ours.gauge.peak(), theirs.gauge.peak()]
    if sum(contest.agreed) <= len(contest.agreed) / 2:
        raise AssertionError("The two engines seldom agree on the top token.")
    _report_speed(contest, run.repeats)
    paragraph("The peer's page is its engine and model alone, with no tokenizer and nothing to draw.")
    rows = [
        ["download, compressed", *(amount(size / 1e6, "MB") for size in sizes)],
        ["from opening the page to the first own-text result", *(amount(start, "s") for start in starts)],
        ["tab memory at peak (PSS), on a desktop", *(amount(peak.pss, "MB") for peak in peaks)],
    ]
    table(["what", "ours", "peer"], rows)
    steps = [
        at_least(
            f"{what} at {size} tokens, against the peer's full pass", contest.speed(what, size), least, "×"
        )
        for what in (NEXT, CHANGED)
        for size, least in STEP_TARGETS.items()
    ]
    cold = [
        at_least(f"{COLD} over {size} tokens, against the peer's", contest.speed(COLD, size), 2, "×")
        for size in STEP_TARGETS
    ]
    cached = f"{NEXT} at 32 tokens, against the peer with its key-value cache"
    return [*cold, at_least(cached, contest.speed(NEXT, 32, "cached"), 1.2, "×"), *steps]
