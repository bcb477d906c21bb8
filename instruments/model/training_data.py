"""What the tiny transformer of `learning.py` practises on. Each character is a token."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .learning import Batch, Ids

CONTEXT, ROWS = 12, 12  # a batch has ROWS rows of CONTEXT characters
MOST_KINDS, RARE = 64, "□"  # in a text with more kinds of character than this, the rarest become RARE
SHORTEST_SPLIT = 64  # a shorter text has nothing to spare for a test
WORD, LETTERS, CUE = CONTEXT // 2, 8, "→"


class Lesson(NamedTuple):
    alphabet: str
    deal: Callable[[], Batch]  # a fresh batch to practise on
    practice: Batch  # a fixed sample of the practice, to measure by
    test: Batch | None  # never practised on
    shown: Batch  # the rows that a reader sees

    def spell(self, ids: list[int]) -> str:
        return "".join(self.alphabet[id] for id in ids)


def _batch(rows: Ids, marked: int) -> Batch:
    return Batch(rows[:, :-1], rows[:, -marked:])


def _stretches(ids: Ids, starts: Ids) -> Batch:
    """Rows from a text whose end is joined to its beginning."""
    return _batch(ids.take(starts[:, None] + np.arange(CONTEXT + 1), mode="wrap"), CONTEXT)


def _split(text: str) -> tuple[str, str]:
    """The part to practise, which ends in a space, and about the last eighth. It cuts between words."""
    if len(text) < SHORTEST_SPLIT:
        return text + " ", ""
    cut = len(text) - max(len(text) // 8, CONTEXT + 1)
    cut = text.rfind(" ", cut - CONTEXT, cut) + 1 or cut
    return text[:cut].removesuffix(" ") + " ", text[cut:]


def reading(text: str, dice: np.random.Generator) -> Lesson:
    """Guess each next character of a text. Its end is kept back as a test."""
    practised, kept = _split(text)
    kinds = [kind for kind, _ in Counter(practised + kept).most_common()]
    if len(kinds) > MOST_KINDS:
        kinds = [*[kind for kind in kinds if kind != RARE][: MOST_KINDS - 1], RARE]
    alphabet = "".join(kinds)
    ids = np.array([alphabet.index(c if c in alphabet else RARE) for c in practised + kept])
    practice, test = np.split(ids, [len(practised)])

    def evenly(count: int) -> Ids:
        return np.unique(np.arange(48) * count // 48)

    return Lesson(
        alphabet,
        lambda: _stretches(practice, dice.integers(len(practice), size=ROWS)),
        _stretches(practice, evenly(len(practice))),
        _stretches(test, evenly(len(kept) - CONTEXT)) if kept else None,
        _stretches(practice, np.array([0])),
    )


def game(text: str, backwards: bool, dice: np.random.Generator) -> Lesson:
    """See a made-up word and the cue, then repeat the word or reverse it. Only the answer is marked.

    The first word of the test is the start of `text`. No word of the test is ever practised.
    """
    own = (text.replace(CUE, RARE) * WORD)[:WORD]
    alphabet = "".join(dict.fromkeys(own + "aeiostnr"))[:LETTERS] + CUE
    unseen = np.vstack([[alphabet.index(c) for c in own], dice.integers(LETTERS, size=(47, WORD))])

    def rounds(words: Ids) -> Batch:
        cues = np.full((len(words), 1), LETTERS)
        return _batch(np.hstack([words, cues, words[:, ::-1] if backwards else words]), WORD)

    def deal() -> Batch:
        words = dice.integers(LETTERS, size=(ROWS, WORD))
        return deal() if (words[:, None] == unseen).all(axis=-1).any() else rounds(words)

    return Lesson(alphabet, deal, deal(), rounds(unseen), rounds(unseen[:3]))
