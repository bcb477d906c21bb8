"""One instrument outside the site: for `glassloom run`, and for a program of your own."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any

from instruments.kit.catalogue import as_data, from_values
from instruments.kit.parameters import (
    BadInputError,
)

from .errors import BuildError
from .figures.checks import checked
from .figures.results import computed
from .models import load_model
from .settings import from_pairs


def run(name: str, /, **settings: object) -> Any:
    """An instrument's result. Settings are checked as on the command line, and raise `BadInputError`."""
    instrument = checked(name)
    return instrument.compute(instrument.read(from_values(settings), load_model))


@contextmanager
def as_command() -> Iterator[None]:
    """What a core prints stays out of the command's own output."""
    try:
        with redirect_stdout(sys.stderr):
            yield
    except BadInputError as error:
        raise BuildError(str(error)) from error


@as_command()
def as_json(name: str, pairs: list[str]) -> str:
    instrument = checked(name)
    return json.dumps(as_data(computed(instrument, instrument.read(from_pairs(pairs), load_model))))
