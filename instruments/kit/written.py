"""Tokens that have been written after a reader's text: how a link holds them, and how they are shown."""

import codecs
import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from typing import NamedTuple

from instruments.model import Model, Token

from .parameters import MOST_TOKENS, BadInputError, Kind, Known

# Who chose a token. In a link, the letter follows the token's number.
READER, DICE, SETTINGS = "", "d", "s"
NAME = re.compile(f"([0-9]{{1,9}})([{DICE}{SETTINGS}]?)")
PUT_ASIDE = "The tokens written before belong to another text or model. Go back to it, and they return."


class Written(NamedTuple):
    """Tokens added so far. They stay numbers: as text, half a character or the end token would be lost."""

    ids: tuple[int, ...] = ()
    stamp: str = ""  # of the model and the text that they follow
    choosers: tuple[str, ...] = ()  # [token]: READER, DICE or SETTINGS

    def __str__(self) -> str:
        names = [
            f"{id}{who}" for id, who in zip(self.ids, chain(self.choosers, repeat(READER)), strict=False)
        ]
        return f"{','.join(names)}@{self.stamp}" if names else ""

    def plus(self, id: int, chooser: str) -> "Written":
        return Written((*self.ids, id), self.stamp, (*self.choosers, chooser))

    def first(self, count: int) -> "Written":
        return Written(self.ids[:count], self.stamp, self.choosers[:count])


@dataclass(frozen=True)
class Numbers(Kind):
    """Reads `Written`. What was written after another text, or by another model, is left out."""

    control = "hidden"

    def read(self, text: str, known: Known) -> Written:
        model, (numbers, _, given) = known["model"], text.strip().partition("@")
        stamp = format(zlib.crc32((model.name + known["text"]).encode()), "x")
        names = numbers.replace(",", " ").split()
        if names and given not in ("", stamp):
            known.notes.append(PUT_ASIDE)
            names = []
        found = [match for name in names if (match := NAME.fullmatch(name))]
        ids = tuple(int(match[1]) for match in found)
        if len(ids) < len(names) or not all(map(model.tokenizer.spell, ids)):
            raise BadInputError(f"{self.label} must be token numbers, with commas between.")
        written = Written(ids, stamp, tuple(match[2] for match in found))
        start, *typed = model.tokenize(known["text"])
        room = min(MOST_TOKENS - 1 - len(typed), ids.index(start.id) + 1 if start.id in ids else len(ids))
        if len(ids) > room:
            rule = f"A text stops at its end token, or at {MOST_TOKENS} tokens."
            raise BadInputError(rule, written.first(room))
        return written


NOTHING = Written()


def spelt(model: Model, ids: Sequence[int]) -> list[Token]:
    """Tokens as a reader sees them. Those that make a character between them are numbered pieces of it."""
    tokens = [model.tokenizer.token(id) for id in ids]
    decoder, first, whole = codecs.getincrementaldecoder("utf-8")("replace"), 0, ""
    for place, id in enumerate(ids):
        whole += decoder.decode(model.tokenizer.spell(id))
        if not decoder.getstate()[0]:  # no bytes are waiting for the rest of their character
            if len(pieces := ids[first : place + 1]) > 1 and "\ufffd" not in whole:
                tokens[first : place + 1] = [
                    Token.of(p, whole, n, len(pieces)) for n, p in enumerate(pieces, 1)
                ]
            first, whole = place + 1, ""
    return tokens
