"""Every head of a model at once: layers upwards, heads across."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from instruments.model import Array, Token

from .actions import button, sets
from .figure import arranged
from .markup import Child, Markup, tag
from .shapes import HALF, pixels, rect, svg, text
from .tables import Table, percents, table
from .words import label

MARGIN = 36
SIDE = HALF - MARGIN - 6
THUMBNAIL = 24  # pixels


def head_grid(
    layers: int,
    heads: int,
    cell: Callable[[int, int, float, float, float], Child],
    behind: Array | None = None,
) -> Markup:
    """`cell(layer, head, x, y, pitch)` draws one head. `behind` is thumbnails [layer, head, row, column]."""
    pitch = SIDE / max(layers, heads)
    left, bottom = MARGIN + (SIDE - heads * pitch) / 2, 3 + layers * pitch
    return svg(
        HALF,
        HALF - 8,
        "Heads, by layer",
        None if behind is None else _sheet(behind[::-1], left, 3, pitch),
        text(left - 30, bottom / 2, "layer →", "middle", turn=-90),
        text(left + heads * pitch / 2, bottom + 24, "head →", "middle"),
        [text(left - 6, bottom - (layer + 0.5) * pitch, layer, "end") for layer in range(layers)],
        [text(left + (head + 0.5) * pitch, bottom + 9, head, "middle") for head in range(heads)],
        [
            cell(layer, head, left + head * pitch, bottom - (layer + 1) * pitch, pitch)
            for layer, head in np.ndindex(layers, heads)
        ],
    )


def _starts(count: int) -> list[int]:
    """The first token of each of a thumbnail's pixels."""
    return sorted(set(np.linspace(0, count, THUMBNAIL, endpoint=False).astype(int).tolist()))


def shrink(weights: Array) -> Array:
    """Squares [head, query, key] as thumbnails. A pixel keeps its largest weight, so thin lines show."""
    starts = _starts(weights.shape[-1])
    return np.maximum.reduceat(np.maximum.reduceat(weights, starts, axis=-1), starts, axis=-2)


def _sheet(thumbnails: Array, x: float, y: float, pitch: float) -> Markup:
    """Thumbnails [down, across, row, column] as one picture, with gaps between them."""
    zoom = -(-16 // thumbnails.shape[-1])
    large = np.maximum(thumbnails, 0.07).repeat(zoom, axis=-1).repeat(zoom, axis=-2)
    spaced = np.pad(large, ((0, 0), (0, 0), (1, 1), (1, 1)))
    down, across, size, _ = spaced.shape
    return pixels(
        x, y, across * pitch, down * pitch, spaced.swapaxes(1, 2).reshape(down * size, across * size)
    )


def head_picker(thumbnails: Array, layer: int, head: int) -> list[Markup]:
    """Sets `layer` and `head`. A phone shows one layer at a time, so that each head fits a finger."""
    layers, heads = thumbnails.shape[:2]

    def choice(its_layer: int, its_head: int, x: float, y: float, pitch: float) -> Markup:
        chosen = (its_layer, its_head) == (layer, head)
        action = sets(f"Layer {its_layer}, head {its_head}", chosen, layer=its_layer, head=its_head)
        return rect(x, y, pitch, pitch, "ring", action)

    across = 6 if heads % 6 == 0 else heads
    pitch = (HALF - 4) / across
    corners = [(2 + h % across * pitch, 2 + h // across * pitch) for h in range(heads)]
    one_layer = svg(
        HALF,
        heads // across * pitch + 4,
        f"Heads of layer {layer}",
        _sheet(thumbnails[layer].reshape(-1, across, *thumbnails.shape[2:]), 2, 2, pitch),
        [text(x + pitch - 8, y + 14, h, "end", 13) for h, (x, y) in enumerate(corners)],
        [choice(layer, h, x, y, pitch) for h, (x, y) in enumerate(corners)],
    )
    stepper = tag(
        "div",
        button("‹", sets("Layer below", layer=(layer - 1) % layers)),
        tag("span", f"layer {layer}"),
        button("›", sets("Layer above", layer=(layer + 1) % layers)),
        class_="player",
    )
    return arranged([one_layer, stepper], head_grid(layers, heads, choice, thumbnails))


def head_names(layers: int, heads: int) -> list[str]:
    """With a word in front, or a spreadsheet would read 4.10 as 4.1."""
    return [f"head {layer}.{head}" for layer in range(layers) for head in range(heads)]


def thumbnail_table(heads: Sequence[str], tokens: Sequence[Token], thumbnails: Array) -> Table:
    """The last row of each of thumbnails [..., row, column]. In a long text, a pixel is several tokens."""
    spans = pairwise([*_starts(len(tokens)), len(tokens)])
    names = [f"{label(tokens[a])} ({a})" if b == a + 1 else f"places {a} to {b - 1}" for a, b in spans]
    last = thumbnails[..., -1, :].reshape(len(heads), -1)  # [head, column]
    keys, shares = last[:, 1:].argmax(axis=1) + 1, last[:, 1:].max(axis=1)
    share = "share" if len(names) == len(tokens) else "largest share"
    columns = {
        "layer and head": heads,
        f"{share} (%) for {names[0]}": percents(last[:, 0]),
        "of the rest, looks most at": [
            names[key] if most else None for key, most in zip(keys, shares, strict=True)
        ],
        f"{share} (%) for that": percents(shares),
    }
    return table(f"Where each head looks from {names[-1]}; other rows are left out", columns)
