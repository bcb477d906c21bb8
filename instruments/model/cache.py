"""Work that need not be done twice.

Under the mask a token depends only on the tokens before it, and a layer depends only on the edits at
and below it. So a new run can start from any earlier one that shares some of both.
"""

from collections import OrderedDict
from collections.abc import Callable
from itertools import takewhile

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
        self.size = 0

    def _longest_start(self, history: History, ids: Ids) -> tuple[int, Activations | None]:
        def shared(other: Ids) -> int:
            if not history[-1].mask:  # every token depends on every other
                return len(ids) if other == ids else 0
            return sum(takewhile(bool, map(int.__eq__, ids, other)))

        count, best = max(((shared(old), old) for h, old in self._kept if h == history), default=(0, ()))
        if not count:
            return 0, None
        found = self._kept[history, best]
        # If the new text is the old one with another ending, the old is the first thing worth forgetting.
        self._kept.move_to_end((history, best), last=count == len(ids) or count < len(best) / 2)
        return count, Activations._make(array[:count] for array in found)

    def _keep(self, history: History, ids: Ids, result: Activations) -> None:
        for array in result:
            array.flags.writeable = False  # an instrument must not be able to spoil the next run
        self._kept[history, ids] = result
        self.size += _size(result)
        while self.size > self.limit or len(self._kept) > 512:  # the count keeps the search short
            self.size -= _size(self._kept.popitem(last=False)[1])


def _size(activations: Activations) -> int:
    return sum(array.nbytes for array in activations)
