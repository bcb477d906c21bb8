"""The code that "Show the code" opens. `Sources` in `site/js/messages.d.ts` describes it."""

import ast
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from types import FrameType
from typing import Any, NamedTuple

from instruments.kit.parameters import OnRequest
from instruments.model import make_model
from instruments.runtime.catalogue import Instrument, find
from instruments.runtime.overlay import file_of, original_source

from ..digests import digest, digest_files
from ..downloads import Download, compress
from ..output import Output
from .results import load_model, remembered


class Landmark(NamedTuple):
    """The last line of a function that sets a variable or, with no variable, its last statement."""

    file: str
    function: str
    variable: str = ""


# Shortcuts. Each leads to the first of its landmarks whose function an instrument calls.
LANDMARKS = {
    "The √d": [
        Landmark("attention_steps.py", "attention_steps", "scores"),
        Landmark("rotary.py", "rotary", "scores"),
        Landmark("softmax_scale.py", "softmax_scale"),
        Landmark("model/transformer.py", "match"),
        Landmark("model/learning.py", "forward", "attention"),
    ],
    "The mask": [Landmark("model/transformer.py", "hide_future", "allowed")],
    "Softmax": [Landmark("model/arithmetic.py", "softmax", "raised")],
    "Feed-forward": [Landmark("model/transformer.py", "neurons")],
    "The stream": [
        Landmark("gradient_highway.py", "gradients", "x"),
        Landmark("model/transformer.py", "block", "x"),
        Landmark("model/learning.py", "forward", "x"),
    ],
}
PLUMBING = {"runtime/catalogue.py", "kit/parameters.py"}  # they call the core, and are not called by it


class Function(NamedTuple):
    file: str
    name: str
    first: int
    last: int


def functions_in(file: str, source: str) -> Iterator[Function]:
    """Those at the top of a file, and the methods of its classes."""
    for top in ast.parse(source).body:
        inside, owner = (top.body, f"{top.name}.") if isinstance(top, ast.ClassDef) else ([top], "")
        for node in inside:
            if isinstance(node, ast.FunctionDef):
                yield Function(file, owner + node.name, node.lineno, node.end_lineno or node.lineno)


def line_of(landmark: Landmark, source: str) -> int:
    tops = ast.parse(source).body
    [function] = (top for top in tops if isinstance(top, ast.FunctionDef) and top.name == landmark.function)
    if not landmark.variable:
        return function.body[-1].lineno
    names = (node for node in ast.walk(function) if isinstance(node, ast.Name))
    return max(
        name.lineno for name in names if name.id == landmark.variable and isinstance(name.ctx, ast.Store)
    )


@contextmanager
def _watching(calls: dict[str, set[str]]) -> Iterator[None]:
    """Note the name of each function of `instruments` that is called, under its file."""

    def note(frame: FrameType, *_: object) -> None:
        module = frame.f_globals.get("__name__", "")
        if module.startswith("instruments.") and "__path__" not in frame.f_globals:
            calls.setdefault(file_of(module), set()).add(frame.f_code.co_qualname)

    before = sys.gettrace()
    sys.settrace(note)
    try:
        yield
    finally:
        sys.settrace(before)


def _opened(name: str) -> Any:
    """A model with all its files read, so that reading them is never taken for a core's work."""
    model = load_model(name)
    model.weights.require(model.weights.files)
    return model


def _calls(instrument: Instrument) -> dict[str, set[str]]:
    """What the core calls for its presets, on new models, which remember no earlier run."""
    calls: dict[str, set[str]] = {}
    new_model = cache(lambda name: make_model(load_model(name).weights))
    slow = [name for name, (kind, _) in instrument.parameters.items() if isinstance(kind, OnRequest)]
    for preset in instrument.presets.values() or [{}]:
        settings = {name: value for name, value in preset.items() if name not in slow}
        # A core that fails is reported, with its line, when its figure is drawn.
        with suppress(Exception):
            instrument.read(settings, _opened)
            with _watching(calls):
                instrument.compute(instrument.read(settings, new_model))
    return calls


def _tour(instrument: Instrument) -> dict[str, Any]:
    own, calls = file_of(instrument.core.__module__), _calls(instrument)
    sources = {file: original_source(file) for file in [own, *calls] if file not in PLUMBING}
    every = [function for file, source in sources.items() for function in functions_in(file, source)]
    called = [function for function in every if function.name in calls.get(function.file, ())]

    def place(label: str, file: str, line: int) -> dict[str, Any]:
        return {"label": label, "file": file, "line": line}

    def start(name: str) -> int:
        return next((f.first for f in every if (f.file, f.name) == (own, name)), 1)

    shortcuts = [place("The core", own, start(instrument.core.__name__))]
    for label, landmarks in LANDMARKS.items():
        passed = [mark for mark in landmarks if mark.function in calls.get(mark.file, ())]
        shortcuts += [place(label, mark.file, line_of(mark, sources[mark.file])) for mark in passed[:1]]
    shortcuts.append(place("The drawing", own, start("draw")))
    marked = {shortcut["file"] for shortcut in shortcuts}
    listed = sorted((f for f in every if f.file == own or f in called), key=lambda f: f.file not in marked)
    return {"shortcuts": shortcuts, "functions": [place(f.name, f.file, f.first) for f in listed]}


def tour_of(instrument: Instrument) -> dict[str, Any]:
    """The places in an instrument's code that the reader is offered."""
    return remembered(instrument, ["tour", digest_files([Path(__file__)])], partial(_tour, instrument))


def add_sources(output: Output, instruments: list[str]) -> Download:
    tours = {name: tour_of(find(name)) for name in instruments}
    used = sorted({place["file"] for tour in tours.values() for places in tour.values() for place in places})
    texts = {file: original_source(file) for file in used}
    files = {file: {"text": text, "version": digest(text)} for file, text in texts.items()}
    return output.add_download("sources", compress(json.dumps({"files": files, "tours": tours}).encode()))
