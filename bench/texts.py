"""Passages of an exact length, from a story that was written for the benchmark and is used nowhere else."""

from collections.abc import Iterator
from itertools import accumulate, cycle, islice
from pathlib import Path

from glassloom.models import load_model

WORDS = Path(__file__).with_name("prose.txt").read_text(encoding="utf-8").split()
ENDINGS = ["hill", "water", "house", "road", "tree"]  # one token each, and none is in the story


class Texts:
    """Each passage starts with a token that none has started with before, so no cache can help it."""

    def __init__(self, model: str) -> None:
        self.tokenize = load_model(model).tokenize
        self.marks = len(self.tokenize("a")) - 1  # the start token, and any other that the model adds
        self.used: set[int] = set()

    def fresh(self, tokens: int) -> str:
        """`tokens` counts the start token, as the page does. The last word is a single token."""
        for start, word in enumerate(WORDS):
            first = self.tokenize(word)[1].id
            if first not in self.used and (text := self._cut(start, tokens)):
                self.used.add(first)
                return text
        raise ValueError(f"prose.txt has no passage of {tokens} tokens left.")

    def reworded(self, text: str) -> Iterator[str]:
        """The text with one last word after another, each as many tokens long as the text."""
        for ending in ENDINGS:
            changed = " ".join([*text.split()[:-1], ending])
            assert len(self.tokenize(changed)) == len(self.tokenize(text)), changed
            yield changed

    def _cut(self, start: int, tokens: int) -> str | None:
        words = list(islice(cycle(WORDS), start, start + tokens))
        sizes = [len(self.tokenize(" " * (i > 0) + word)) - self.marks for i, word in enumerate(words)]
        for count, total in enumerate(accumulate(sizes), 1):
            if total + self.marks == tokens and sizes[count - 1] == 1:
                text = " ".join(words[:count])
                return text if len(self.tokenize(text)) == tokens else None
        return None
