"""A language model: tokens in, a stack of blocks, a forecast out."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from .arithmetic import Array, layer_norm, softmax
from .cache import Cache, Ids
from .edits import NO_EDITS, Edits
from .primitives import exp
from .stack import Progress, Run, Stack, unwatched
from .tokenizer import Token, Tokenizer
from .transformer import neurons
from .weights import Weights

CHUNK = 32  # tokens scored against the vocabulary at once; each takes 200 KB
SURPRISES = 512  # how many are remembered, since the next keystroke asks for most of them again


class Model(Stack):
    def __init__(self, weights: Weights, cache: Cache | None = None, on_block: Progress = unwatched) -> None:
        super().__init__(weights, cache, on_block)
        self._chance = lru_cache(4096)(lambda ids, id, edits: float(self._forecast(ids, edits)[id]))
        self._forecast = lru_cache(8)(self._compute_forecast)
        self._tokens = lru_cache(16)(lambda text: self.tokenizer.tokenize(text))
        self._surprise: dict[tuple[bytes, int], float] = {}

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return Tokenizer(self.weights.arrays("tokenizer"))

    def tokenize(self, text: str) -> list[Token]:
        """The start token, then the text's tokens."""
        return list(self._tokens(text))

    def run(self, tokens: Sequence[Token], edits: Edits = NO_EDITS, until: int | None = None) -> Run:
        """Send the tokens through the blocks, up to and including block `until`."""
        return self._run(_ids(tokens), edits, self.design.layers if until is None else until + 1)

    def logits(self, stream: Array) -> Array:
        """A score for every token that could come next: [token, width] -> [token, vocabulary]."""
        final = layer_norm(stream, self.weights.norm("ends", "final_norm", self.design.epsilon))
        return self.weights.table(self.unembedding).times(final)

    def forecast(self, tokens: Sequence[Token], edits: Edits = NO_EDITS) -> Array:
        """The chance of each possible next token: [vocabulary]."""
        return self._forecast(_ids(tokens), edits).copy()

    def chance(self, tokens: Sequence[Token], following: Token, edits: Edits = NO_EDITS) -> float:
        """One entry of `forecast`. Thousands are remembered, so a sweep over edits is paid for once."""
        return self._chance(_ids(tokens), following.id, edits)

    def surprises(self, stream: Array, following: Sequence[Token]) -> Array:
        """Minus the log of the chance that each vector gives to its next token: [token, width] -> [token]."""
        if len(self._surprise) > SURPRISES:
            self._surprise.clear()
        keys = [(vector.tobytes(), token.id) for vector, token in zip(stream, following, strict=True)]
        new = [place for place, key in enumerate(keys) if key not in self._surprise]
        for first in range(0, len(new), CHUNK):
            places = new[first : first + CHUNK]
            for place, logits in zip(places, self.logits(stream[places]), strict=True):  # [vocabulary]
                logits -= logits.max()
                right = logits[following[place].id]
                self._surprise[keys[place]] = float(np.log(exp(logits).sum()) - right)
        return np.array([self._surprise[key] for key in keys])

    def neurons(self, run: Run, layer: int) -> Array:
        """How hard each neuron of a block's feed-forward layer fired: [token, 4 * width]."""
        learned, read = self.learned(layer), run.entering(layer)
        if self.design.wiring != "side by side":
            read = read + run.layers[layer].moved
        return neurons(layer_norm(read, learned.feed_norm), learned, self.design)

    @property
    def unembedding(self) -> str:
        """The name of the table that scores the vocabulary."""
        return "unembed" if self.weights.parts("unembed") else "embed"  # GPT-2 uses one table for both

    def _files(self, layers: int) -> list[str]:
        return ["ends", *self.weights.parts("embed"), *self.weights.parts("block")[:layers]]

    def _compute_forecast(self, ids: Ids, edits: Edits) -> Array:
        self.weights.require(self._files(self.design.layers) + self.weights.parts(self.unembedding))
        last_token = self._run(ids, edits, self.design.layers).stream()[-1:]
        return softmax(self.logits(last_token))[0]

    def _run(self, ids: Ids, edits: Edits, layers: int) -> Run:
        self.weights.require(self._files(layers))
        x = self.weights.table("embed").rows(list(ids))  # [token, width]
        if edits.positions and not self.design.rotary:
            x = x + self.weights.vector("ends", "positions")[: len(ids)]
        return self._through_blocks(x, ids, edits, layers)


def _ids(tokens: Sequence[Token]) -> Ids:
    return tuple(token.id for token in tokens)
