"""Masking rude words. A core returns what the model said, and `draw` is given a copy with stars in it."""

import copy
import dataclasses
import re
from collections.abc import Collection
from typing import Any

from instruments.model import Token

LETTERS = re.compile(r"[^\W\d_]+")


def words_in(text: str) -> set[str]:
    return set(LETTERS.findall(text.lower()))


def starred(text: str, rude: Collection[str]) -> str:
    """The same length as `text`. A rude word keeps its first letter."""
    return LETTERS.sub(
        lambda word: word[0][0].ljust(len(word[0]), "*") if word[0].lower() in rude else word[0], text
    )


def masked(value: Any, rude: Collection[str]) -> Any:
    """A result with its rude words starred, wherever they are. If it has none, the very same object."""
    if isinstance(value, Token):
        return _respelt(value, starred(value, rude))
    if isinstance(value, str):
        return value if (text := starred(value, rude)) == value else text
    if dataclasses.is_dataclass(value):
        names = [field.name for field in dataclasses.fields(value)]
        return _with_fields(value, {name: masked(getattr(value, name), rude) for name in names})
    if isinstance(value, dict):
        pairs = list(value.items())
        return value if (new := masked(pairs, rude)) is pairs else dict(new)
    if not isinstance(value, list | tuple) or all(isinstance(item, int | float) for item in value):
        return value
    items = [masked(item, rude) for item in _read_together(value, rude)]
    if all(new is old for new, old in zip(items, value, strict=True)):
        return value
    return type(value)(*items) if hasattr(value, "_fields") else type(value)(items)


def _read_together(items: list[Any] | tuple[Any, ...], rude: Collection[str]) -> list[Any]:
    """Harmless tokens in a row can spell a rude word. Each item is a token, or has one as `.token`."""
    tokens = [getattr(item, "token", item) for item in items]
    if not all(isinstance(token, Token) for token in tokens):
        return list(items)
    text, start, read = starred("".join(tokens), rude), 0, []
    for item, token in zip(items, tokens, strict=True):
        new = _respelt(token, text[start : (start := start + len(token))])
        read.append(new if item is token else _with_fields(item, {"token": new}))
    return read


def _respelt(token: Token, text: str) -> Token:
    return token if text == token else Token.of(token.id, text)


def _with_fields(record: Any, fields: dict[str, Any]) -> Any:
    changed = {name: value for name, value in fields.items() if value is not getattr(record, name)}
    if not changed:
        return record
    if isinstance(record, tuple):
        return record._replace(**changed)  # type: ignore[attr-defined]
    twin = copy.copy(record)
    for name, value in changed.items():
        object.__setattr__(twin, name, value)  # results are frozen
    return twin
