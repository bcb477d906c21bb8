"""Every instrument on every model that it takes, from input to paint."""

from collections.abc import Iterator
from functools import partial
from statistics import median

from glassloom.models.reading_encoders import SAMPLES
from instruments.kit.parameters import Kind, Models, Slider, Whole, Words
from instruments.model import DESIGNS
from instruments.runtime.catalogue import Instrument, find, names

from .report import Target, amount, at_most, paragraph, table
from .tab import MODELS, Run, Tab
from .texts import Texts

SIZES, SENTENCE = [8, 64, 256], 12  # tokens
SENTENCE_LIMITS = {"pocket": (100, 100), "gpt2": (150, 400)}  # for the median instrument, and the slowest


def _by_model() -> dict[str, list[Instrument]]:
    """Under the empty name are those that need no model."""
    found: dict[str, list[Instrument]] = {model: [] for model in MODELS}
    for instrument in map(find, names()):
        kind = _controls(instrument, "").get("model")
        for model in kind.options if isinstance(kind, Models) else [""]:
            found.setdefault(model, []).append(instrument)
    return found


def _controls(instrument: Instrument, model: str) -> dict[str, Kind]:
    return {name: p.kind for name, p in instrument.parameters.items() if p.kind.only_with in ("", model)}


def _title(model: str) -> str:
    return DESIGNS[model].title if model else "none"


def _cold_and_warm(tab: Tab, texts: Texts, kind: Words, tokens: int) -> str:
    text = texts.fresh(tokens)
    changed = next(texts.reworded(text))
    if max(len(text), len(changed)) > kind.most:
        return "too long"
    return f"{tab.write(text).paint:,.0f} / {tab.write(changed).paint:,.0f}"


def _sentence(tab: Tab, texts: Texts, kind: Words, repeats: int) -> float:
    fitting = (text for text in iter(partial(texts.fresh, SENTENCE), None) if len(text) <= kind.most)
    return median(tab.write(next(fitting)).paint for _ in range(repeats))


def _changes(tab: Tab, controls: dict[str, Kind]) -> Iterator[tuple[str, float]]:
    """Two changes of the input that is likeliest to need Python: a file, or else a number."""
    order = ["picture", "sound", "whole", "slider"]
    usable = {name: kind for name, kind in controls.items() if kind.control in order}
    name = min(usable, key=lambda name: order.index(usable[name].control))
    kind = usable[name]
    for turn in range(2):
        if isinstance(kind, Whole):
            highest = int(tab.input(name).get_attribute("max") or 0)
            act = partial(tab.input(name).fill, str(highest - 3 * turn))
        elif isinstance(kind, Slider):
            act = partial(tab.input(name).fill, kind.write(kind.stops()[-1 - turn]))
        else:
            act = partial(_bring, tab, kind.control, _own_file(tab, kind.control, turn))
        yield name, tab.timed("input", act).paint


def _own_file(tab: Tab, noun: str, turn: int) -> bytes:
    """A part of the screen, or one of the sample sounds."""
    if noun == "picture":
        return tab.page.screenshot(clip={"x": 300 * turn, "y": 0, "width": 800, "height": 800})
    return sorted(SAMPLES.glob("whisper/*.wav"))[-1 - turn].read_bytes()


def _bring(tab: Tab, noun: str, content: bytes) -> None:
    kind, ending = ("image", "png") if noun == "picture" else ("audio", "wav")
    chooser = tab.figure.locator(f"[data-media={noun}] input[type=file]").first
    chooser.set_input_files({"name": f"own.{ending}", "mimeType": f"{kind}/{ending}", "buffer": content})


def _visit(tab: Tab, model: str, instruments: list[Instrument]) -> Iterator[Instrument]:
    """Each instrument's page in turn. Python, and the whole of a language model, are loaded first."""
    tab.open("instruments/next-token/")
    tab.choose(model if model in MODELS else "pocket")
    tab.write("Ready")
    for instrument in instruments:
        tab.follow(instrument.name, model)
        yield instrument


def measure(run: Run) -> list[Target]:
    sizes = [8] if run.quick else SIZES
    with_text, without = [], []
    sentences: dict[str, dict[str, float]] = {}
    for model, instruments in _by_model().items():
        texts = Texts(model if model in ("minilm", *MODELS) else "gpt2")
        with run.tab() as tab:
            for instrument in _visit(tab, model, instruments):
                controls, heading = _controls(instrument, model), [instrument.name, _title(model)]
                if isinstance(kind := controls.get("text"), Words):
                    first = tab.write(texts.fresh(8)).paint
                    sentence = _sentence(tab, texts, kind, run.slow_repeats)
                    sentences.setdefault(model, {})[instrument.name] = sentence
                    cells = [_cold_and_warm(tab, texts, kind, size) for size in sizes]
                    with_text.append([*heading, f"{first:,.0f}", f"{sentence:,.0f}", *cells])
                else:
                    (changed, cold), (_, warm) = _changes(tab, controls)
                    source = tab.figure.get_attribute("data-source")
                    without.append([*heading, changed, f"{cold:,.0f}", f"{warm:,.0f}", source])
    paragraph(
        "Milliseconds from the input to the finished figure on the screen, with Python running. "
        "*First* is an instrument's first own text, of 8 tokens. The sentence is "
        f"the median over new texts ({run.slow_repeats}). The other cells are single runs, "
        "*cold / warm*: a new text, then the same with its last word changed. Counts include the start token."
    )
    columns = ["instrument", "model", "first", f"{SENTENCE}-token sentence", *(f"{n} tokens" for n in sizes)]
    table(columns, sorted(with_text))
    paragraph("With no text, one input is changed twice. The first change loads any model, but not Python.")
    table(["instrument", "model", "input", "cold", "warm", "source"], sorted(without))
    return [target for model in MODELS for target in _targets(model, sentences[model])]


def _targets(model: str, times: dict[str, float]) -> list[Target]:
    what, (usual, limit) = f"own {SENTENCE}-token sentence, warm, on {MODELS[model]}", SENTENCE_LIMITS[model]
    slowest, within = max(times, key=times.__getitem__), sum(time <= limit for time in times.values())
    count = f"{within} of {len(times)} are within {amount(limit, 'ms')}"
    return [
        at_most(f"{what}: the median instrument", median(times.values()), usual, "ms"),
        at_most(f"{what}: the slowest, {slowest} ({count})", times[slowest], limit, "ms"),
    ]
