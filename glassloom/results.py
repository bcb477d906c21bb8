"""Run instruments for the build, and remember what they gave."""

import ast
import json
import sys
import traceback
from collections.abc import Callable
from functools import cache, partial
from importlib.util import find_spec, resolve_name
from pathlib import Path
from typing import Any, TypeVar

import diskcache

from instruments.kit.catalogue import Instrument, Reading, Settings, as_data

from . import models
from .errors import BuildError
from .places import CACHE, PACKAGE, digest, digest_files
from .rude_words import rude_words

T = TypeVar("T")

load_model = partial(models.load_model, widen=True)


@cache
def _store() -> Any:
    return diskcache.Cache(CACHE / "results", size_limit=600_000_000)


def _sources(module: str, found: set[Path]) -> set[Path]:
    """The files of a module in `instruments`, and of all there that it imports."""
    spec = find_spec(module) if module.startswith("instruments.") else None
    if spec and spec.origin and Path(spec.origin) not in found:
        found.add(Path(spec.origin))
        for node in ast.walk(ast.parse(Path(spec.origin).read_bytes())):
            if isinstance(node, ast.ImportFrom):
                name = resolve_name("." * node.level + (node.module or ""), spec.parent)
                _sources(name, found)
                if name.startswith("instruments") and hasattr(sys.modules.get(name), "__path__"):
                    for alias in node.names:
                        _sources(f"{name}.{alias.name}", found)
            elif isinstance(node, ast.Import):
                for alias in node.names:
                    _sources(alias.name, found)
    return found


@cache
def _version(instrument: Instrument) -> str:
    code = _sources(instrument.core.__module__, _sources(Instrument.__module__, {PACKAGE / "recordings.py"}))
    return digest(digest_files(code), models.VERSION, *sorted(rude_words()))


def remembered(instrument: Instrument, question: object, answer: Callable[[], T]) -> T:
    """`answer()`, unless it is known for this question, this code and these weights."""
    key = digest(_version(instrument), json.dumps(question, sort_keys=True))
    found = _store().get(key)
    if found is None:
        found = answer()
        _store().set(key, found)
    return found


def _blamed(instrument: Instrument, reading: Reading, work: Callable[[], T]) -> T:
    try:
        return work()
    except (BuildError, OSError):
        raise
    except Exception as error:
        trace = "".join(traceback.format_exception(error))
        raise BuildError(f"The instrument {instrument.name} failed on {reading.state}:\n{trace}") from error


def _finite_result(instrument: Instrument, reading: Reading) -> Any:
    result = instrument.compute(reading)
    json.dumps(as_data(result), allow_nan=False)
    return result


def result_of(instrument: Instrument, settings: Settings) -> Any:
    reading = instrument.read(settings, load_model)
    work = partial(_finite_result, instrument, reading)
    return remembered(instrument, ["result", reading.state], lambda: _blamed(instrument, reading, work))


def shown(instrument: Instrument, reading: Reading) -> dict[str, Any]:
    def work() -> dict[str, Any]:
        return instrument.show(reading, _finite_result(instrument, reading), rude_words())

    return _blamed(instrument, reading, work)
