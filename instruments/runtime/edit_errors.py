"""What is wrong with a reader's edit, and on which of their lines."""

import dataclasses
import difflib
import traceback
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from .overlay import file_of, original_source

ADVICE: dict[type[BaseException], str] = {
    IndentationError: "The spaces at the start of this line do not match its neighbours.",
    SyntaxError: "Python cannot read this line.",
    NameError: "Python does not know a name here. Check its spelling.",
    ZeroDivisionError: "Nothing can be divided by zero.",
    RecursionError: "A function here calls itself without end.",
    MemoryError: "This needs more memory than the device has.",
    OSError: "Code here cannot ask for input, or reach your files or the network.",
    ImportError: "Only NumPy and Python’s own library can be imported here.",
}


class ResultError(Exception):
    """The code ran, but a drawing of its result would mislead. The message is for the reader."""


def _parts(value: Any, name: str = "result") -> Iterator[tuple[str, Any]]:
    """A result and everything in it, each under a name such as `result.raw.scores`."""
    yield name, value
    if dataclasses.is_dataclass(value):
        for field in dataclasses.fields(value):
            yield from _parts(getattr(value, field.name), f"{name}.{field.name}")
    elif isinstance(value, list | tuple):
        for index, item in enumerate(value):
            yield from _parts(item, f"{name}[{index}]")


def require_numbers(result: Any) -> None:
    for name, part in _parts(result):
        if not isinstance(part, float | np.floating | np.ndarray) or np.asarray(part).dtype.kind != "f":
            continue
        if not np.isfinite(part).all():
            what = "NaN, which means “not a number”" if np.isnan(part).any() else "infinity"
            raise ResultError(
                f"Your code ran, but {name} holds {what}, so it cannot be drawn. "
                "Look for a division by zero, a huge power, or a row with every score hidden."
            )


def _form(value: Any) -> str:
    if isinstance(value, np.ndarray) and value.ndim:
        return f"an array of shape {value.shape}"
    if dataclasses.is_dataclass(value):
        return f"a result of the kind {type(value).__name__}"
    if isinstance(value, list | tuple):
        return f"a list of {len(value)}"
    return "nothing (None)" if value is None else "text" if isinstance(value, str) else "a single value"


def _rank(value: Any) -> int:
    """How many indices it takes to reach a single value."""
    if isinstance(value, list | tuple):
        return 1 + (_rank(value[0]) if value else 0)
    return value.ndim if isinstance(value, np.ndarray) else 0


def require_shape(result: Any, usual: Any) -> None:
    """Sizes may change, but an axis that was as long as a list, such as `tokens`, must keep up with it."""
    new, old = dict(_parts(result)), dict(_parts(usual))
    lists = [name for name in old if isinstance(old[name], list) and "[" not in name and _rank(new.get(name))]

    def keeps_up(before: int, after: int) -> bool:
        lengths = [len(new[name]) for name in lists if len(old[name]) == before]
        return not lengths or after in lengths

    for name, was in old.items():
        now = new.get(name, was)
        if was is None or (isinstance(was, list | tuple) and not was):
            continue
        fits = _rank(now) == _rank(was) and now is not None
        if dataclasses.is_dataclass(was):
            fits = dataclasses.is_dataclass(now)
        elif fits and isinstance(was, np.ndarray) and isinstance(now, np.ndarray):
            fits = all(map(keeps_up, was.shape, now.shape))
        if not fits:
            raise ResultError(
                f"Your code ran, but {name} is now {_form(now)}, where the drawing expects {_form(was)}. "
                "Put its shape back, or change draw to match."
            )


def _changed_lines(file: str, source: str) -> list[int]:
    try:
        before = original_source(file).split("\n")
    except StopIteration:  # a draft of a file that the book no longer has
        before = []
    after = source.split("\n")
    spans = difflib.SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    changes = [range(start, max(end, start + 1)) for kind, _, _, start, end in spans if kind != "equal"]
    return [min(line + 1, len(after)) for lines in changes for line in lines]


def _in_words(error: BaseException) -> str:
    if isinstance(error, ResultError):
        return str(error)
    advice = next((words for kind, words in ADVICE.items() if isinstance(error, kind)), "")
    summary = traceback.TracebackException.from_exception(error)  # which adds "Did you mean…?"
    said = [line for line in summary.format_exception_only() if not line.startswith(" ")]
    return f"{advice} {''.join(said).strip()[:400]}".strip()


def locate(error: BaseException, changed: Mapping[str, str]) -> dict[str, Any]:
    """`Fault` in `site/js/messages.d.ts`."""
    edits = [(file, line) for file, source in changed.items() for line in _changed_lines(file, source)]
    modules = (
        (frame.f_globals.get("__name__", ""), line) for frame, line in traceback.walk_tb(error.__traceback__)
    )
    trail = [(file_of(name), line) for name, line in modules if name.startswith("instruments.")]
    if isinstance(error, SyntaxError) and error.filename in changed:
        edits = trail = [(str(error.filename), error.lineno or 1)]
    own, said = [place for place in trail if place in edits], _in_words(error)
    file, line = own[-1] if own else edits[0] if edits else trail[-1]
    if own:
        words = f"Line {line} of {file}: {said}"
    else:
        broke = "" if isinstance(error, ResultError) else "It broke on line {1} of {0}. ".format(*trail[-1])
        words = f"{broke}{said.rstrip('.')}. Start from your change on line {line} of {file}."
    return {"file": file, "line": line, "error": said, "words": words}
