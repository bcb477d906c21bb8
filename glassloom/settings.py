"""An instrument's settings, as the command line, chapters and programs write them."""

import shlex
from collections.abc import Iterable, Mapping

from instruments.kit.parameters import BadInputError, quoted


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
