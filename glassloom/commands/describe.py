"""What `glassloom run` says of the instruments and their settings."""

import shlex
import textwrap
from collections.abc import Iterator

from instruments.kit.parameters import (
    MOST_TOKENS,
    Choice,
    Kind,
    Members,
    Slider,
    Switch,
    Whole,
    Words,
)
from instruments.runtime.catalogue import Instrument, names

from ..figures.checks import checked
from ..settings import as_pairs
from .run import as_command


@as_command()
def listing() -> str:
    rows = [f"{name:<{max(map(len, names()))}}  {checked(name).title}" for name in names()]
    return "\n".join([*rows, "", "For an instrument's settings: run NAME --help"])


def _allowed(kind: Kind) -> str:
    match kind:
        case Choice():
            return " or ".join(kind.options)
        case Words():
            return f"up to {kind.most:,} characters and {MOST_TOKENS} tokens"
        case Whole() if callable(kind.high):
            return f"a whole number from {kind.low}, as far as the other settings allow"
        case Whole():
            return f"a whole number from {kind.low} to {kind.high}"
        case Slider():
            return (
                f"from {kind.write(kind.low)} to {kind.write(kind.high)}, in steps of {kind.write(kind.step)}"
            )
        case Switch():
            return "true or false"
        case Members():
            return "any number of them, with commas between: blocks as 1,4 and heads as 2.2,3.1"
    return "the name of a sample"


def _settings(instrument: Instrument) -> Iterator[str]:
    for key, (kind, default) in instrument.parameters.items():
        only = f" Only with model={kind.only_with}." if kind.only_with else ""
        yield f"{key}={shlex.quote(default)}\n    {kind.label}: {_allowed(kind)}.{only}"
    for view in instrument.views:
        yield f"{view}=N\n    What the drawing selects, from 0. It changes only the figure that --out writes."


@as_command()
def description(name: str) -> str:
    instrument = checked(name)
    presets = (f"{label}: {as_pairs(settings)}" for label, settings in instrument.presets.items())
    lists = {"Settings, with their defaults": _settings(instrument), "Presets": presets}
    return "\n\n".join(
        [
            f"{instrument.title}\n{instrument.summary}",
            f"Usage: run {name} [NAME=VALUE]... [--out FIGURE.html]",
            *(f"{title}:\n" + textwrap.indent("\n".join(lines), "  ") for title, lines in lists.items()),
        ]
    )
