"""Tokens, numbers and sentences as a reader sees them."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from instruments.model import Token
from instruments.model.tokenizer import START

from .markup import Child, Markup, join, tag

SPACES = {" ": "·", "\t": "⇥", "\n": "↵", "\r": "␍"}


def _visible(character: str) -> str:
    unseen = unicodedata.category(character) in ("Cc", "Cf", "Zs", "Zl", "Zp") or character == "\ufffd"
    return SPACES.get(character) or (f"U+{ord(character):04X}" if unseen else character)


@lru_cache(1024)
def spelt_out(text: str) -> str:
    """With a mark for each character that cannot be seen."""
    return "".join(map(_visible, text))


def label(token: Token, space: bool = False, longest: int = 24) -> str:
    """A token with nothing invisible in it. The one space before a word shows only with `space`."""
    if token == START:
        return "start"
    text = spelt_out(token.whole if space else re.sub(r"^ (?=\S)", "", token.whole))
    if unicodedata.category(text[0]).startswith("M"):  # an accent with no letter under it
        text = "◌" + text
    if len(text) > longest:
        text = text[: longest - 1] + "…"
    return text + (
        str(token.piece).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")) if token.piece else ""
    )


@lru_cache(1024)
def columns(text: str) -> float:
    """How wide a label is in the token font, in letters. Other scripts come from wider fonts."""
    return sum(1 if c < "\u0250" or c == "…" else 2.1 if c >= "\u2600" else 1.4 for c in text)


def percent(share: float) -> str:
    if 0 < share < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def signed(number: float, decimals: int = 0) -> str:
    """With a real minus sign."""
    return f"{number:z.{decimals}f}".replace("-", "−")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(noun: str, names: Sequence[object]) -> str:
    """ "block 3", "blocks 5 and 6", or only the count when there are many."""
    if len(names) == 1:
        return f"{noun} {names[0]}"
    if len(names) > 3:
        return counted(len(names), noun)
    return f"{noun}s {', '.join(map(str, names[:-1]))} and {names[-1]}"


def strong(text: str, changed: bool = False) -> Markup:
    return tag("strong", text, class_="changed" if changed else None)


def chip(token: Token) -> Markup:
    return tag("bdi", label(token), class_="token start" if token == START else "token")


def say(sentence: str, *values: Child) -> Markup:
    """Fill each {} in a sentence. Tokens become chips. A reader's text belongs in `values`."""
    if sentence.count("{}") != len(values):
        raise ValueError(f"say() needs one value for each {{}} in “{sentence}”, and got {len(values)}.")
    filled = [chip(value) if isinstance(value, Token) else value for value in values]
    return join(*zip(sentence.split("{}"), [*filled, None], strict=True))
