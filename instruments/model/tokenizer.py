"""Text to tokens and back, by byte-pair encoding."""

import heapq
import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate

from .weights import Arrays

START = "<|endoftext|>"
END = "[end]"  # the same token, where it is forecast or written

# Text is first cut into words, numbers, punctuation and space. Python's `re` cannot name Unicode's
# classes, so the pattern runs on a stand-in for the text, made by `_stand_in`.
WORD = re.compile(r"'(?:s|t|re|ve|m|ll|d)| ?[a-z]+| ?0+| ?[!']+|[ \t]+(?![^ \t])|[ \t]+")


def _stand_in(character: str) -> str:
    if character in " 'delmrstv":
        return character
    if character in "\t\n\v\f\r\x85":
        return "\t"
    return {"L": "a", "N": "0", "Z": "\t"}.get(unicodedata.category(character)[0], "!")


class Token(str):
    """A piece of text that knows its number in the vocabulary."""

    id: int
    piece: int = 0  # 1, 2, ... where several tokens share the bytes of one character
    whole: str  # the characters that it holds, or holds a piece of

    @classmethod
    def of(cls, id: int, text: str, piece: int = 0, pieces: int = 0) -> "Token":
        token = cls(f"{text} ({piece}/{pieces})" if piece else text)
        token.id, token.whole, token.piece = id, text, piece
        return token


class Tokenizer:
    def __init__(self, arrays: Arrays) -> None:
        self._start = int(arrays["start"])
        self._compose = bool(arrays["compose"])  # whether e + ◌́ becomes é first
        self._byte_ids: list[int] = arrays["byte_ids"].tolist()
        # Training made one new token at a time by joining two others, so a lower id joins earlier.
        left, right, joined = arrays["merges"].tolist()
        self._joined: dict[tuple[int, int], int] = dict(
            zip(zip(left, right, strict=True), joined, strict=True)
        )
        self._halves = dict(zip(joined, self._joined, strict=True))
        # Pocket has a token of its own for each run of 2 to 24 spaces.
        self._spaces: dict[str, int] = {" " * length: id for length, id in arrays["spaces"].tolist()}
        self._space_runs = re.compile(f"({'|'.join(sorted(self._spaces, reverse=True)) or '(?!)'})")
        self._spelling = {id: bytes([byte]) for byte, id in enumerate(self._byte_ids)}
        self._spelling |= {id: text.encode() for text, id in [*self._spaces.items(), (START, self._start)]}
        self._word = lru_cache(4096)(self._join)  # each keystroke brings nearly the same words again

    def encode(self, text: str) -> list[int]:
        if self._compose:
            text = unicodedata.normalize("NFC", text)
        ids = []
        for stretch in self._space_runs.split(text):
            if stretch in self._spaces:
                ids.append(self._spaces[stretch])
                continue
            for word in WORD.finditer("".join(map(_stand_in, stretch))):
                ids += self._word(stretch[word.start() : word.end()].encode())
        return ids

    def _join(self, word: bytes) -> list[int]:
        """Start from single bytes, and keep joining the pair that training joined earliest."""
        ids = [self._byte_ids[byte] for byte in word] + [-1]  # -1 is "no token here"
        following, previous = list(range(1, len(ids) + 1)), list(range(-1, len(ids)))
        waiting: list[tuple[int, int]] = []

        def joins_to(place: int) -> int | None:
            return self._joined.get((ids[place], ids[following[place]])) if ids[place] >= 0 else None

        def offer(place: int) -> None:
            if joined := joins_to(place):
                heapq.heappush(waiting, (joined, place))

        for place in range(len(word)):
            offer(place)
        while waiting:
            joined, place = heapq.heappop(waiting)
            if joins_to(place) == joined:  # unless one of the two has been used since
                gone = following[place]
                ids[place], ids[gone] = joined, -1
                following[place], previous[following[gone]] = following[gone], place
                offer(previous[place])
                offer(place)
        return [id for id in ids if id >= 0]

    def spell(self, id: int) -> bytes:
        """A token's bytes. Pocket's table ends in a few ids that no text can make: they have none."""
        if id in self._halves:
            return b"".join(map(self.spell, self._halves[id]))
        return self._spelling.get(id, b"")

    def token(self, id: int) -> Token:
        """A token on its own. Bytes that make no whole character are written as `\\xe7`."""
        text = END if id == self._start else self.spell(id).decode(errors="backslashreplace")
        return Token.of(id, text or f"<|unused {id}|>")

    def tokenize(self, text: str) -> list[Token]:
        """The start token, then the text's. Tokens that split a character are numbered pieces of it."""
        tokens = [Token.of(self._start, START)]
        for ids in self._whole_characters(self.encode(text)):
            spelt = [self.spell(id) for id in ids]
            data, ends = b"".join(spelt), list(accumulate(map(len, spelt)))
            for piece, (id, start, end) in enumerate(zip(ids, [0, *ends], ends, strict=False), 1):
                while _continues(data[start:]):
                    start -= 1
                while _continues(data[end:]):
                    end += 1
                tokens.append(Token.of(id, data[start:end].decode(), piece if len(ids) > 1 else 0, len(ids)))
        return tokens

    def _whole_characters(self, ids: list[int]) -> Iterator[list[int]]:
        group: list[int] = []
        for id in ids:
            if group and not _continues(self.spell(id)):
                yield group
                group = []
            group.append(id)
        if group:
            yield group


def _continues(data: bytes) -> bool:
    """Whether these bytes start in the middle of a character."""
    return b"\x80" <= data[:1] < b"\xc0"
