"""`run`: one instrument's result as JSON."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout

from instruments.kit.parameters import BadInputError
from instruments.runtime.catalogue import as_data

from ..errors import BuildError
from ..figures.checks import checked
from ..figures.results import computed
from ..models import load_model
from ..settings import from_pairs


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
