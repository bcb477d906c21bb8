"""One instrument outside the site, for a program of your own."""

from typing import Any

from instruments.runtime.catalogue import from_values

from .figures.checks import checked
from .models import load_model


def run(name: str, /, **settings: object) -> Any:
    """An instrument's result. Settings are checked as on the command line, and raise `BadInputError`."""
    instrument = checked(name)
    return instrument.compute(instrument.read(from_values(settings), load_model))
