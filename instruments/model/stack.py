"""A stack of blocks, and the record of one run through it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from .arithmetic import Array
from .cache import Cache, Ids
from .designs import DESIGNS
from .edits import Edits
from .transformer import Activations, Block, attention_weights, block, match
from .weights import Weights

Progress = Callable[[int, int], object]  # is told the step that is about to begin, and how many there are


def unwatched(step: int, steps: int) -> None:
    """The `Progress` of a run that nobody is waiting for."""


@dataclass(frozen=True)
class Run:
    """Everything that a model worked out for one text, by name."""

    embedded: Array  # [token, width]: the stream before the first block
    layers: list[Activations]  # each block's queries, keys, values, moved and stream
    edits: Edits

    def stream(self, layer: int = -1) -> Array:
        """Each token's vector after a block: [token, width]."""
        return self.layers[layer].stream

    def entering(self, layer: int) -> Array:
        """Each token's vector before a block: [token, width]."""
        return self.stream(layer - 1) if layer else self.embedded

    def scores(self, layer: int) -> Array:
        """Scores before the mask and softmax: [head, query, key]. A cut block has no heads."""
        return match(self.layers[layer].queries, self.layers[layer].keys)

    def attention(self, layer: int) -> Array:
        """Weights after the mask and softmax: [head, query, key]."""
        return attention_weights(self.layers[layer].queries, self.layers[layer].keys, self.edits.at(layer))


class Stack:
    """What all models have: a design, weights, and blocks."""

    def __init__(self, weights: Weights, cache: Cache | None = None, on_block: Progress = unwatched) -> None:
        """`on_block` is told of each block before it is computed, to show progress."""
        self.name, self.design = weights.model, DESIGNS[weights.model]
        self.weights, self._cache, self._on_block = weights, cache or Cache(), on_block
        self._learned: dict[str, Block] = {}

    def learned(self, layer: int, stack: str = "block") -> Block:
        """One block's weights."""
        file, epsilon = f"{stack}-{layer}", self.design.epsilon
        if file not in self._learned:
            self._learned[file] = Block._make(
                self.weights.norm(file, name, epsilon)
                if name.endswith("norm")
                else self.weights.linear(file, name)
                for name in Block._fields
            )
        return self._learned[file]

    def forget(self) -> None:
        """Give back the memory that earlier runs hold."""
        self._cache.clear()

    def _through_blocks(self, x: Array, ids: Ids, edits: Edits, layers: int) -> Run:
        """`ids` name the rows of x [token, width], for the cache."""
        run = Run(x, [], edits)
        history = tuple(map(edits.at, range(layers)))
        for layer in range(layers):
            step = partial(self._block, layer, layers, edits)
            run.layers.append(self._cache.through(history[: layer + 1], ids, x, step))
            x = run.stream()
        return run

    def _block(
        self, layer: int, layers: int, edits: Edits, x: Array, past: Activations | None
    ) -> Activations:
        self._on_block(layer, layers)
        return block(x, self.learned(layer), self.design, edits.at(layer), past)
