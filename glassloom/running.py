"""One instrument outside the site: for `glassloom run`, and for a program of your own."""

import base64
import json
import re
import shlex
import sys
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any

from instruments.kit.catalogue import Instrument, as_data, names
from instruments.kit.parameters import (
    MOST_TOKENS,
    BadInputError,
    Choice,
    Kind,
    Members,
    Slider,
    Switch,
    Whole,
    Words,
)
from instruments.model import DESIGNS

from .checks import checked
from .errors import BuildError
from .models import load_model
from .output import Output
from .results import computed, shown
from .settings import as_pairs, from_pairs

GENERATOR = '<meta name="generator" content="Glass Loom">'


def _written(value: object) -> str:
    """`[(2, 1), (11, 10)]` is 2.1,11.10."""
    if isinstance(value, list | tuple):
        return ",".join(".".join(map(str, part)) if isinstance(part, tuple) else str(part) for part in value)
    return str(value)


def run(name: str, /, **settings: object) -> Any:
    """An instrument's result. Settings are checked as on the command line, and raise `BadInputError`."""
    instrument = checked(name)
    written = {key: _written(value) for key, value in settings.items()}
    return instrument.compute(instrument.read(written, load_model))


@contextmanager
def _as_command() -> Iterator[None]:
    """What a core prints stays out of the command's own output."""
    try:
        with redirect_stdout(sys.stderr):
            yield
    except BadInputError as error:
        raise BuildError(str(error)) from error


@_as_command()
def as_json(name: str, pairs: list[str]) -> str:
    instrument = checked(name)
    return json.dumps(as_data(computed(instrument, instrument.read(from_pairs(pairs), load_model))))


@_as_command()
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


@_as_command()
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


def _stylesheet() -> str:
    """The site's own, with its fonts inside it. A figure has no use for the large one for formulas."""
    from .scripts import bundle

    output = Output()
    [[name]] = bundle(output, ["css/site.css"])
    files = {
        key.removeprefix("assets/"): data for key, data in output.assets.items() if isinstance(data, bytes)
    }

    def inline(found: re.Match[str]) -> str:
        font = b"" if "stix" in found[1] else files[found[1]]
        return f"url(data:font/woff2;base64,{base64.b64encode(font).decode()})"

    return re.sub(r'url\("?\./([^")]+\.woff2)"?\)', inline, files[name].decode())


@_as_command()
def write_figure(name: str, pairs: list[str], file: Path) -> None:
    """As a page that needs no other file."""
    from .pages import template_environment

    if file.suffix.lower() not in (".html", ".htm"):
        raise BuildError(
            f"A figure is written as a web page, so end {file.name} in .html. "
            "For SVG, PNG or CSV, use Share under the figure in the book."
        )
    if file.exists() and GENERATOR.encode() not in file.read_bytes():
        raise BuildError(f"{file} was not written by Glass Loom. Move it, or choose another --out.")
    instrument = checked(name)
    figure = shown(instrument, instrument.read(from_pairs(pairs), load_model))
    template = template_environment().get_template("figure_file.html")
    page = template.render(
        instrument=instrument, shown=figure, designs=DESIGNS, style=_stylesheet(), generator=GENERATOR
    )
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(page, encoding="utf-8")
