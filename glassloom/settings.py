"""An instrument's settings, as the command line, chapters and programs write them."""

import shlex
from collections.abc import Iterable, Mapping

import numpy as np

from instruments.kit.markup import plain
from instruments.kit.parameters import BadInputError, quoted


def _written(value: object, between: str = ",") -> str:
    if isinstance(value, list | tuple):
        return between.join(_written(part, ".") for part in value)
    if isinstance(value, float | np.floating):
        return np.format_float_positional(value, precision=6, trim="-")  # as fine as a slider's stops
    return plain(value)


def from_values(values: Mapping[str, object]) -> dict[str, str]:
    """From Python's own values: `[(2, 1), (11, 10)]` is 2.1,11.10."""
    return {name: _written(value) for name, value in values.items()}


def from_pairs(pairs: Iterable[str]) -> dict[str, str]:
    settings: dict[str, str] = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals:
            raise BadInputError(
                f'{quoted(pair)} is not name=value. Put quotes round spaces: text="two words".'
            )
        if name in settings:
            raise BadInputError(f"{quoted(name)} is set twice.")
        settings[name] = value
    return settings


def as_pairs(settings: Mapping[str, str]) -> str:
    """The way back, for a message."""
    return " ".join(f"{name}={shlex.quote(value)}" for name, value in settings.items()) or "its defaults"
