"""Tokens, numbers and sentences as a reader sees them."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

from instruments.model import Token
from instruments.model.tokenizer import START

from .markup import Child, Markup, join, tag

SPACES = {" ": "·", "\t": "⇥", "\n": "↵", "\r": "␍"}
MARKS = {  # the characters that are hard to see or to say in a sentence, by name
    "full stop": ".",
    "comma": ",",
    "question mark": "?",
    "exclamation mark": "!",
    "colon": ":",
    "semicolon": ";",
    "apostrophe": "'’",
    "quote mark": '"“”\u2018«»`',
    "bracket": "()[]{}",
    "hyphen": "-",
    "dash": "–—",
    "slash": "/",
    "backslash": "\\",
    "underscore": "_",
    "space": " \xa0",
    "tab": "\t",
    "new line": "\n\r",
}
NAMES = {character: name for name, characters in MARKS.items() for character in characters}
PLAIN_TO_SEE = "*#%&@"  # Unicode calls these punctuation too
RUNNING_TEXT = {"running text": True}  # `metadata` for a result's field whose tokens are read in a row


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


def _is_mark(character: str) -> bool:
    return character in NAMES or (unicodedata.category(character)[0] == "P" and character not in PLAIN_TO_SEE)


def mark_name(token: Token) -> str:
    """Such as "comma" or "2 new lines". Empty unless the token is only punctuation or space."""
    marks = re.sub(r"^ (?=\S)", "", token.whole).replace("…", "...")
    if token.piece or not all(map(_is_mark, marks)):
        return ""
    runs = [(name, len(list(run))) for name, run in groupby(marks, NAMES.get)]
    names = [_several(name, count) for name, count in runs if name]
    return " and ".join(names) if len(names) == len(runs) <= 2 else "punctuation"


def _several(name: str, count: int) -> str:
    if count == 1:
        return name
    return f"{count} dots" if name == "full stop" else f"{count} {name}{'es' if name.endswith('sh') else 's'}"


def _aside(token: Token) -> str:
    return f" ({name})" if (name := mark_name(token)) else ""


def chip(token: Token, space: bool = False) -> Markup:
    """A token in a sentence. A punctuation mark is named too, or it would pass for the sentence's own."""
    kind = "token start" if token == START else "token"
    return join(tag("bdi", label(token, space), class_=kind), _aside(token))


def in_quotes(token: Token, longest: int = 24) -> str:
    """As `chip`, for a title, where there is only plain text."""
    return f"“{label(token, longest=longest)}”{_aside(token)}"


def say(sentence: str, *values: Child) -> Markup:
    """Fill each {} in a sentence. Tokens become chips. A reader's text belongs in `values`."""
    if sentence.count("{}") != len(values):
        raise ValueError(f"say() needs one value for each {{}} in “{sentence}”, and got {len(values)}.")
    filled = [chip(value) if isinstance(value, Token) else value for value in values]
    return join(*zip(sentence.split("{}"), [*filled, None], strict=True))
