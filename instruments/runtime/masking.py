"""Masking rude words. A core returns what the model said, and `draw` is given a copy with stars in it."""

import copy
import dataclasses
import re
from collections.abc import Set
from typing import Any

from instruments.kit.words import RUNNING_TEXT
from instruments.model import Token

LETTERS = re.compile(r"[^\W\d_]+")
# These two lists are model-labelled.
NAMES = {"Cummings", "Dick", "Hooker", "Lolita"}  # with one capital letter, they are people
# Rude alone, but also pieces of harmless words, such as cock-ed, Pic-ass-o and rac-coon.
SYLLABLES = frozenset(
    """
    abo abos anal anus arse arsed arses ass assed asses assing clit cock cocks coon coons cum dick fag jap
    mong negro poon poons pussy rape raped rapes raping rapist rapists retard semen spic tits
    """.split()  # noqa: SIM905
)


def words_in(text: str) -> set[str]:
    return set(LETTERS.findall(text.lower()))


def starred(text: str, rude: Set[str]) -> str:
    """The same length as `text`. A rude word keeps its first letter."""

    def star(word: str) -> str:
        return word[0].ljust(len(word), "*") if word.lower() in rude and word not in NAMES else word

    return LETTERS.sub(lambda found: star(found[0]), text)


def masked(value: Any, rude: Set[str], running: bool = False) -> Any:
    """A result with its rude words starred, wherever they are. If it has none, the very same object.

    A list of tokens may be a text or a choice, so it is read both ways. `running` says that it is a text.
    """
    if isinstance(value, Token):
        return _respelt(value, starred(value, rude))
    if isinstance(value, str):
        return value if (text := starred(value, rude)) == value else text
    if dataclasses.is_dataclass(value):
        texts = {field.name: field.metadata == RUNNING_TEXT for field in dataclasses.fields(value)}
        return _with_fields(value, {name: masked(getattr(value, name), rude, texts[name]) for name in texts})
    if isinstance(value, dict):
        pairs = list(value.items())
        return value if (new := masked(pairs, rude)) is pairs else dict(new)
    if not isinstance(value, list | tuple) or all(isinstance(item, int | float) for item in value):
        return value
    alone = rude - SYLLABLES if running else rude
    items = [masked(item, alone) for item in _read_together(value, rude)]
    if all(new is old for new, old in zip(items, value, strict=True)):
        return value
    return type(value)(*items) if hasattr(value, "_fields") else type(value)(items)


def _read_together(items: list[Any] | tuple[Any, ...], rude: Set[str]) -> list[Any]:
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
