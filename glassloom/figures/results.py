"""Run instruments for the build, and remember what they gave."""

import json
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

from instruments.runtime.catalogue import Instrument, Reading, Settings

from .. import models
from ..digests import digest, digest_files
from ..settings import as_pairs
from .checks import blamed, check_drawing, check_result, figure_expected
from .imports import files_behind
from .naming import core_of, module_of
from .rude_words import rude_words
from .store import kept

T = TypeVar("T")

load_model = partial(models.load_model, widen=True)


@cache
def _version(instrument: Instrument) -> str:
    code = files_behind(module_of(instrument.name), Instrument.__module__)
    return digest(
        digest_files([*code, Path(__file__).with_name("recordings.py")]),
        models.VERSION,
        *sorted(rude_words()),
    )


def remembered(instrument: Instrument, question: object, answer: Callable[[], T]) -> T:
    """`answer()`, unless it is known for this question, this code and these weights."""
    return kept(digest(_version(instrument), json.dumps(question, sort_keys=True)), answer)


def computed(instrument: Instrument, reading: Reading) -> Any:
    settings = as_pairs(reading.state)
    with blamed(instrument.name, f"failed on {settings}", core_of(instrument.name)):
        result = instrument.compute(reading)
        check_result(instrument, result, settings)
    return result


def result_of(instrument: Instrument, settings: Settings) -> Any:
    reading = instrument.read(settings, load_model)
    return remembered(instrument, ["result", reading.state], lambda: computed(instrument, reading))


def shown(instrument: Instrument, reading: Reading) -> dict[str, Any]:
    result, settings = computed(instrument, reading), as_pairs(reading.state)
    with blamed(instrument.name, f"could not draw {settings}", "draw"), figure_expected():
        figure = instrument.show(reading, result, rude_words())
        check_drawing(figure["drawing"], settings)
    return figure


def shown_once(instrument: Instrument, settings: Settings) -> dict[str, Any]:
    reading = instrument.read(settings, load_model)
    return remembered(instrument, ["shown", reading.state, reading.views], lambda: shown(instrument, reading))
