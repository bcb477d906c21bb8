"""Problems that the person at the command line can fix. They are shown without a traceback."""

import traceback
from collections.abc import Iterable
from pathlib import Path


class BuildError(Exception):
    pass


class NotOursError(BuildError):
    def __init__(self, file: Path) -> None:
        super().__init__(f"{file} was not written by Glass Loom. Move it, or choose another --out.")


def place_of(error: BaseException, within: Iterable[Path]) -> str | None:
    """`file:line` of the last step towards an error that was in one of these files or folders."""
    steps = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        steps.append((error.filename or "", error.lineno or 1))
    places = [f"{file}:{line}" for file, line in steps if any(map(Path(file).is_relative_to, within))]
    return places[-1] if places else None


def in_words(error: BaseException) -> str:
    return f"{type(error).__name__}: {error.msg if isinstance(error, SyntaxError) else error}"


def explained(error: Exception, sources: Iterable[Path]) -> str | None:
    """What to tell an author who works in `sources`. None if the fault is the generator's own."""
    if isinstance(error, BuildError):
        return str(error)
    if place := place_of(error, sources):
        return f"{place}: {in_words(error)}"
    return str(error) if isinstance(error, OSError) else None
