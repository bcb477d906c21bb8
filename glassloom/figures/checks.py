"""What the build asks of an instrument. Each complaint names the instrument, its file and a line."""

import dataclasses
import inspect
import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, get_type_hints

import numpy as np

from instruments.kit.parameters import BadInputError, Kind, Models
from instruments.runtime.catalogue import Instrument, as_data, find, names

from ..errors import BuildError, in_words, place_of
from ..paths import instrument_folders
from .imports import files_behind
from .naming import NAME, core_of, file_of, module_of, name_of

LOST_SHAPE = re.compile(r' (?:[xy]|c[xy]|r|width|height|d|style|viewBox)="[^"]*(?:nan|inf)')


class FlawError(Exception):
    """Finishes the sentence "The instrument NAME ...". It lies at the line that starts to define `at`."""

    def __init__(self, at: str, words: str) -> None:
        super().__init__(words)
        self.at = at


def place(name: str, defined: str) -> str:
    """`file:line` of a definition in an instrument's file."""
    file = file_of(module_of(name))
    assert file
    lines = enumerate(file.read_text(encoding="utf-8-sig", errors="replace").split("\n"), 1)
    return f"{file}:{next((n for n, line in lines if re.match(rf'(def )?{defined}[ :=(]', line)), 1)}"


@contextmanager
def blamed(name: str, doing: str, at: str = "") -> Iterator[None]:
    """Whatever goes wrong inside is this instrument's fault, at the definition `at` if nowhere better."""
    try:
        yield
    except (BuildError, BadInputError):
        raise
    except FlawError as flaw:
        raise BuildError(f"{place(name, flaw.at)}: The instrument {name} {flaw}") from flaw
    except (Exception, SystemExit) as error:
        own, deepest = (
            place_of(error, within) for within in ([file_of(module_of(name)) or Path()], instrument_folders())
        )
        beneath = f"\nIt came to light at {deepest}." if own and deepest != own else ""
        where = own or (deepest if isinstance(error, SyntaxError) else None) or place(name, at)
        raise BuildError(f"{where}: The instrument {name} {doing}.\n{in_words(error)}{beneath}") from error


def _check_parts(module: ModuleType, core: str) -> None:
    parts: dict[str, tuple[Any, str]] = {
        "TITLE": (str, 'the figure\'s heading: TITLE = "My idea"'),
        "PRESETS": (dict, 'its buttons: PRESETS = {"First": {}}'),
        core: (Callable, "its core, a function with the same name as the file"),
        "draw": (Callable, "a function from the core's result to a Figure"),
    }
    for part, (shape, meaning) in parts.items():
        if not isinstance(getattr(module, part, None), shape):
            raise FlawError(part, f"needs {part}, which is {meaning}.")
    if not all(isinstance(settings, dict) for settings in module.PRESETS.values()):
        raise FlawError("PRESETS", 'needs a dict of settings for each preset: {"Deep": {"layer": 5}}.')
    hints = get_type_hints(getattr(module, core), include_extras=True)
    for key, declared in inspect.signature(getattr(module, core)).parameters.items():
        kind = getattr(hints.get(key), "__metadata__", [None])[0]
        if not isinstance(kind, Kind):
            example = 'Text, Layer or Annotated[int, Whole("Count", 1, 9)]'
            raise FlawError(core, f"needs an annotation for “{key}” that gives its control: {example}.")
        if declared.default is declared.empty and not isinstance(kind, Models):
            raise FlawError(core, f"needs a default for “{key}”.")


@cache
def checked(name: str) -> Instrument:
    """`find`, for an instrument that may be half written."""
    if name not in names():
        return find(name)  # which suggests another
    if not NAME.fullmatch(name) or not file_of(module_of(name)):
        file = next(f for d in instrument_folders() for f in d.iterdir() if name_of(f.stem) == name)
        raise BuildError(f"{file}:1: Name an instrument's file like my_idea.py, in small letters.")
    with blamed(name, "could not be loaded"):
        files_behind(module_of(name))
        _check_parts(import_module(module_of(name)), core_of(name))
        return find(name)


def _unsound(value: Any, path: str, drawn_only: bool = False) -> Iterator[str]:
    """Where a result holds NaN or infinity. A field that serves only the drawing may hold infinity."""
    if dataclasses.is_dataclass(value):
        for field in dataclasses.fields(value):
            yield from _unsound(
                getattr(value, field.name), f"{path}.{field.name}", drawn_only or not field.repr
            )
    elif isinstance(value, dict | list | tuple):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            if not isinstance(item, str | int):
                yield from _unsound(item, f"{path}[{key!r}]", drawn_only)
    elif isinstance(value, float | np.floating | np.ndarray) and np.asarray(value).dtype.kind == "f":
        if np.isnan(value).any():
            yield f"NaN in {path}"
        elif not drawn_only and np.isinf(value).any():
            yield f"infinity in {path}"


def check_result(instrument: Instrument, result: Any, settings: str) -> None:
    core = core_of(instrument.name)
    if result is None:
        raise FlawError(core, f"failed on {settings}.\nIts core returned nothing. Is a “return” missing?")
    if unsound := next(_unsound(result, "result"), None):
        raise FlawError(core, f"failed on {settings}.\nIt returned {unsound}.")
    try:
        json.dumps(as_data(result))
    except TypeError as error:
        rule = "A result is a dataclass of numbers, strings, arrays and lists"
        raise FlawError(core, f"failed on {settings}.\n{error}. {rule}.") from error


@contextmanager
def figure_expected() -> Iterator[None]:
    """Round a call of `Instrument.show`, which takes it on trust that `draw` returns a `Figure`."""
    try:
        yield
    except AttributeError as error:
        if error.name != "readout":
            raise
        given = "nothing" if error.obj is None else f"a {type(error.obj).__name__}"
        raise FlawError("draw", f"needs draw to return Figure(readout, panels), not {given}.") from error


def check_drawing(drawing: str, settings: str) -> None:
    if LOST_SHAPE.search(drawing):
        raise FlawError("draw", f"failed on {settings}.\nIt drew a shape at NaN or infinity.")
