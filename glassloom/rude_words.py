"""The words that figures mask."""

from functools import cache


@cache
def rude_words() -> frozenset[str]:
    return frozenset()
