"""One transformer block. Every model in the book is a stack of these."""

import math
from typing import NamedTuple

import numpy as np

from .arithmetic import Array, Linear, Norm, dot, layer_norm, linear, rotate, softmax
from .designs import Design
from .edits import BlockEdits
from .primitives import weighted_sums


class Block(NamedTuple):
    """What one block learned in training."""

    attention_norm: Norm
    query: Linear
    key: Linear
    value: Linear
    join: Linear
    feed_norm: Norm
    widen: Linear
    narrow: Linear


class Source(NamedTuple):
    """For a decoder's block: another sequence to look at, and what the block learned about looking."""

    norm: Norm
    query: Linear
    join: Linear
    keys: Array  # [source token, head, size]
    values: Array  # [source token, head, size]


class Activations(NamedTuple):
    """What one block worked out for a text."""

    queries: Array  # [token, head, size]
    keys: Array  # [token, head, size]
    values: Array  # [token, head, size]
    moved: Array  # [token, width], what attention added to the stream
    stream: Array  # [token, width], as it leaves the block
    across: Array  # [token, head, source token], the weights of cross-attention; empty without a source


def match(queries: Array, keys: Array) -> Array:
    """How well each query fits each key: [token, head, size] twice -> [head, query, key]."""
    size = queries.shape[-1]
    return dot(queries.swapaxes(0, 1), keys.swapaxes(0, 1)) / math.sqrt(size)


def hide_future(scores: Array) -> Array:
    """The causal mask: minus infinity wherever the key comes after the query."""
    queries, keys = scores.shape[-2:]  # the queries are the last tokens of the text
    allowed = np.tri(queries, keys, keys - queries, dtype=bool)  # [query, key]
    return np.where(allowed, scores, -np.inf)


def hide_distant(scores: Array, window: int, keep_first: bool) -> Array:
    """A sliding window: minus infinity wherever the key is too far back."""
    queries, keys = scores.shape[-2:]
    hidden = np.tri(queries, keys, keys - queries - window, dtype=bool)  # [query, key]
    hidden[:, 0] &= not keep_first
    return np.where(hidden, -np.inf, scores)


def attention_weights(queries: Array, keys: Array, edits: BlockEdits) -> Array:
    """The share of its attention that each query gives to each key: [head, query, key]."""
    # Taking the first key from all the keys shifts a row's scores alike, which softmax ignores.
    # Pocket's scores run to tens of thousands, and rounding would otherwise blur the gaps between them.
    scores = match(queries, keys - keys[0])
    if edits.window:
        scores = hide_distant(scores, edits.window, edits.keep_first)
    return softmax(hide_future(scores) if edits.mask else scores)


def blend(weights: Array, values: Array, off: frozenset[int]) -> Array:
    """Each head mixes the values by its weights. The heads' results are laid end to end."""
    mixed = weighted_sums(weights, values.swapaxes(0, 1))  # [head, token, size]
    mixed[list(off)] = 0  # a head that is off outputs zero
    return mixed.swapaxes(0, 1).reshape(weights.shape[1], -1)  # [token, width]


def attend(
    x: Array, learned: Block, design: Design, edits: BlockEdits, past: Activations | None
) -> tuple[Array, Array, Array, Array]:
    """Move information between tokens. Returns the result, then the queries, keys and values."""
    by_head = (len(x), design.heads, -1)
    queries = linear(x, learned.query).reshape(by_head)  # [token, head, size]
    keys = linear(x, learned.key).reshape(by_head)
    values = linear(x, learned.value).reshape(by_head)
    if design.rotary and edits.positions:
        place = len(past.keys) if past else 0
        queries, keys = rotate(queries, place, design.rotary), rotate(keys, place, design.rotary)
    all_keys = np.concatenate([past.keys, keys]) if past else keys
    all_values = np.concatenate([past.values, values]) if past else values
    weights = attention_weights(queries, all_keys, edits)  # [head, query, key]
    return linear(blend(weights, all_values, edits.off), learned.join), queries, keys, values


def cross_attend(x: Array, source: Source) -> tuple[Array, Array]:
    """Attention with queries from x, but keys and values from the source. Returns the weights too."""
    queries = linear(x, source.query).reshape(len(x), *source.keys.shape[1:])  # [token, head, size]
    weights = softmax(match(queries, source.keys))  # [head, token, source token], with no mask
    return linear(blend(weights, source.values, off=frozenset()), source.join), weights.swapaxes(0, 1)


def neurons(x: Array, learned: Block, design: Design) -> Array:
    """Widen each token's vector, and bend it: [token, width] -> [token, 4 * width]."""
    return design.bend(linear(x, learned.widen))


def feed_forward(x: Array, learned: Block, design: Design, edits: BlockEdits) -> Array:
    """Work on each token alone: widen, bend, narrow."""
    if edits.silenced:
        return np.zeros_like(x)
    return linear(neurons(x, learned, design), learned.narrow)  # [token, width]


def block(
    x: Array,
    learned: Block,
    design: Design,
    edits: BlockEdits,
    past: Activations | None = None,
    source: Source | None = None,
) -> Activations:
    """Read the stream x [token, width] and add to it. `past` holds the tokens before x, if any."""
    across = no_heads = np.empty((len(x), 0, 1), x.dtype)
    if edits.cut:
        return Activations(no_heads, no_heads, no_heads, moved=np.zeros_like(x), stream=x, across=across)

    if design.wiring == "norm after":  # the 2017 paper, and BERT
        moved, *heads = attend(x, learned, design, edits, past)
        x = layer_norm(x + moved, learned.attention_norm)
        x = layer_norm(x + feed_forward(x, learned, design, edits), learned.feed_norm)
    else:
        moved, *heads = attend(layer_norm(x, learned.attention_norm), learned, design, edits, past)
        if source:  # Whisper's decoder also looks at the sound
            fetched, across = cross_attend(layer_norm(x + moved, source.norm), source)
            moved = moved + fetched
        read = x if design.wiring == "side by side" else x + moved  # Pocket, or GPT-2
        x = x + moved + feed_forward(layer_norm(read, learned.feed_norm), learned, design, edits)
    return Activations._make([*heads, moved, x, across])
