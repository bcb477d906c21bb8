"""Work that need not be done twice.

Under the mask a token depends only on the tokens before it, and a layer depends only on the edits at
and below it. So a new run can start from any earlier one that shares some of both.
"""

from collections import OrderedDict
from collections.abc import Callable
from functools import lru_cache
from itertools import takewhile
from operator import itemgetter

import numpy as np

from .arithmetic import Array
from .edits import BlockEdits
from .transformer import Activations

Ids = tuple[int, ...]
History = tuple[BlockEdits, ...]  # the edits of one layer and of all below it


class Cache:
    def __init__(self, limit: int = 96_000_000) -> None:
        """Holds up to `limit` bytes. The default is two GPT-2 runs of the longest text: whole, and edited."""
        self.limit, self.size = limit, 0
        self._kept = OrderedDict[tuple[History, Ids], Activations]()  # the first is the next to go
        self._texts = dict[History, list[Ids]]()  # what is kept for each history, to spare searching it all

    def through(
        self, history: History, ids: Ids, x: Array, block: Callable[[Array, Activations | None], Activations]
    ) -> Activations:
        """`block(x, None)`, with only the tokens that are new passed through `block`."""
        shared, past = self._longest_start(history, ids)
        if past and shared == len(ids):
            return past
        result = block(x[shared:], past)
        if past:
            result = Activations._make(np.concatenate(pair) for pair in zip(past, result, strict=True))
        self._keep(history, ids, result)
        return result

    def clear(self) -> None:
        self._kept.clear()
        self._texts.clear()
        self.size = 0

    def _longest_start(self, history: History, ids: Ids) -> tuple[int, Activations | None]:
        edits = history[-1]
        usable = {history: len(ids)}  # how many tokens a run with these edits can lend
        if edits.window and edits.mask:  # a window hides nothing until it is full
            unlimited = tuple(each._replace(window=0, keep_first=False) for each in history)
            usable[unlimited] = edits.window + edits.keep_first
        lenders = {
            (other, old): min(_shared(ids, old, edits.mask), most)
            for other, most in usable.items()
            for old in self._texts.get(other, ())
        }
        (other, old), count = max(lenders.items(), key=itemgetter(1), default=(((), ()), 0))
        if not count:
            return 0, None
        # If the new text is the old one with another ending, the old is the first thing worth forgetting.
        outdated = other == history and len(old) / 2 <= count < len(ids)
        self._kept.move_to_end((other, old), last=not outdated)
        return count, Activations._make(array[:count] for array in self._kept[other, old])

    def _keep(self, history: History, ids: Ids, result: Activations) -> None:
        for array in result:
            array.flags.writeable = False  # an instrument must not be able to spoil the next run
        self._kept[history, ids] = result
        self._texts.setdefault(history, []).append(ids)
        self.size += _size(result)
        while self.size > self.limit or len(self._kept) > 512:  # the count keeps the search short
            (other, old), dropped = self._kept.popitem(last=False)
            self.size -= _size(dropped)
            self._texts[other].remove(old)
            if not self._texts[other]:
                del self._texts[other]


@lru_cache(128)  # every layer asks the same
def _shared(ids: Ids, old: Ids, mask: bool) -> int:
    if not mask:  # every token depends on every other
        return len(ids) if ids == old else 0
    return sum(takewhile(bool, map(int.__eq__, ids, old)))


def _size(activations: Activations) -> int:
    return sum(array.nbytes for array in activations)
