"""Swap two tokens, and see whether the model can tell."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from instruments.kit.actions import drags, sets
from instruments.kit.figure import Figure, key, note, panel
from instruments.kit.markup import Attributes, Child, Markup
from instruments.kit.parameters import LanguageModel, Mask, Switch, Text, Whole, last_layer, last_place
from instruments.kit.sentence import Spot, hints, lay_out, token_chip
from instruments.kit.shapes import HALF, group, path, rect, shade, svg, text
from instruments.kit.tables import Table, percents, placed, table
from instruments.kit.words import label, percent, say, strong
from instruments.model import Array, Edits, Token

TITLE = "Swap two tokens"
RECORDED = 200
PRESETS = {
    "The whole model": {"positions": True, "mask": True},
    "No positions": {"positions": False},
    "No positions, no mask": {"positions": False, "mask": False},
    "On Pocket": {"model": "pocket"},
}


@dataclass(frozen=True)
class Swap:
    tokens: list[Token]
    first: int
    second: int
    moved: Array  # [token]: how far its vector moved, over the vector's length
    difference: float  # the largest of those
    by_layer: Array  # [layer]: the largest after each block, up to the chosen one
    layers: int
    positions: bool
    mask: bool


def positional_swap(
    model: LanguageModel,
    text: Text = "the dog bit the man",
    first: Annotated[int, Whole("Swap place", 1, last_place)] = 2,
    second: Annotated[int, Whole("With place", 1, last_place)] = 5,
    positions: Annotated[bool, Switch("Positions")] = True,
    mask: Mask = True,
    layer: Annotated[int, Whole("Block", 0, last_layer)] = 5,
) -> Swap:
    """Run the text twice, once with two tokens swapped, and measure how far each vector moves."""
    tokens = model.tokenize(text)
    order = list(range(len(tokens)))
    order[first], order[second] = second, first
    edits = Edits(positions=positions, mask=mask)
    original = model.run(tokens, edits, until=layer)
    swapped = model.run([tokens[place] for place in order], edits, until=layer)

    a = np.stack([each.stream for each in original.layers])  # [layer, token, width]
    b = np.stack([each.stream[order] for each in swapped.layers])  # each token put back, to meet itself
    moved = np.linalg.norm(a - b, axis=-1) / np.linalg.norm(a, axis=-1)  # [layer, token]
    last, layers = moved[-1], model.design.layers
    return Swap(tokens, first, second, last, float(last.max()), moved.max(axis=1), layers, positions, mask)


ROUNDING = 1e-4  # below this, a difference is only the computer's rounding


def amount(moved: float) -> str:
    return "0%" if moved < ROUNDING else percent(moved)


def choose(result: Swap, place: int) -> Attributes:
    """The last two tokens tapped are the two that swap."""
    if place == 0:
        return {}
    other = result.first if place == result.second else result.second
    chosen = place in (result.first, result.second)
    return sets(f"Swap {label(result.tokens[place])}, place {place}", chosen, first=other, second=place)


def threads(result: Swap) -> Markup:
    """The text before and after, side by side, with a thread that follows each token."""
    pitch, drawn = max(28, min(56, 296 / len(result.tokens))), list[Child]()
    longest = max(1.0, result.difference)
    before, after, chip, top, headings = 2, 146, 76, 26, 10
    bars, full, thick = 236, 100, 14
    start, turn = before + chip, (before + chip + after) / 2
    for place, token in enumerate(result.tokens):
        lands = {result.first: result.second, result.second: result.first}.get(place, place)
        was, now = Spot(before, top + place * pitch, chip, 12), Spot(after, top + lands * pitch, chip, 12)
        a, b, length = was.y + was.height / 2, now.y + now.height / 2, full * result.moved[place] / longest
        thread = "M", start, a, "C", turn, a, turn, b, after, b
        drawn += [
            path(*thread, kind="thread" if a == b else "thread changed"),
            token_chip(place, token, was, choose(result, place)),
            token_chip(place, token, now),
            rect(bars, b - thick / 2, full, thick, "track"),
            rect(bars, b - thick / 2, length, thick, "bar changed"),
            text(
                bars + full + 6, b, amount(result.moved[place]), "share changed" if length > 0.1 else "share"
            ),
        ]
    titles = [
        text(before + chip / 2, headings, "before", "middle"),
        text(after + chip / 2, headings, "after", "middle"),
        text(bars, headings, "its vector moves by"),
    ]
    return svg(HALF, top + len(result.tokens) * pitch, "Each token before and after the swap", titles, drawn)


def shaded(result: Swap) -> Markup:
    line = 30
    spots = lay_out(result.tokens, HALF, 13, top=3, line=line)
    shares = result.moved / max(result.difference, 0.01)
    chips = [
        token_chip(
            place, token, spots[place], choose(result, place), shade(shares[place]), {"class": "changed"}
        )
        for place, token in enumerate(result.tokens)
    ]
    return svg(HALF, spots[-1].y + line, "The text, shaded by how far each token moved", chips)


def climb(result: Swap) -> Markup:
    """The largest move after each block. Dragging across it chooses the block."""
    left, floor, tall, chosen = 8, 276, 250, len(result.by_layer) - 1
    pitch, top = (HALF - 2 * left) / result.layers, max(1.0, result.by_layer.max())
    gap, ring_top, ring_height = 6, 6, floor + 18
    drawn: list[Child] = []
    for layer in range(result.layers):
        x = left + layer * pitch
        drawn += [
            rect(x + gap / 2, floor - tall, pitch - gap, tall, "track"),
            text(x + pitch / 2, floor + 14, layer, "middle"),
        ]
        height = tall * result.by_layer[layer] / top if layer <= chosen else 0
        drawn.append(rect(x + gap / 2, floor - height, pitch - gap, height, "bar changed"))
        words = amount(result.by_layer[layer]) if layer <= chosen else "?"
        drawn.append(
            text(
                x + pitch / 2,
                floor - height - 9,
                words,
                "middle share changed" if layer <= chosen else "middle",
                10,
            )
        )
    drawn.append(rect(left + chosen * pitch, ring_top, pitch, ring_height, "ring chosen"))
    handle = group(
        rect(left, ring_top, HALF - 2 * left, ring_height, "ring"),
        drags("After block", "layer", chosen, 0, result.layers - 1),
    )
    return svg(
        HALF,
        floor + 46,
        "The largest move after each block",
        drawn,
        text(HALF / 2, floor + 38, "block →", "middle"),
        handle,
    )


def describe(result: Swap) -> Markup:
    a, b = result.tokens[result.first], result.tokens[result.second]
    missing = [name for name, on in (("positions", result.positions), ("mask", result.mask)) if not on]
    swap = f"With no {' or '.join(missing)}, swap" if missing else "Swap"
    if result.first == result.second:
        return say("Swapping {} with itself changes nothing. Choose two different tokens.", a)
    if result.difference < ROUNDING:
        return say(
            "{} {} and {}, and {}. The model does not notice.",
            swap,
            a,
            b,
            strong("no vector changes"),
        )
    if a.id == b.id:
        return say(
            "The text is the same, but one {} differs from the other by {}, because of its place.",
            a,
            strong(percent(result.difference), changed=True),
        )
    furthest, size = (
        result.tokens[int(result.moved.argmax())],
        strong(percent(result.difference), changed=True),
    )
    return say("{} {} and {}, and the vector for {} moves by {} of its length.", swap, a, b, furthest, size)


def tables(result: Swap) -> list[Table]:
    swapped = {result.first: result.second, result.second: result.first}
    moves = {
        "token (place)": placed(result.tokens),
        "place after the swap": [swapped.get(place, place) for place in range(len(result.tokens))],
        "its vector moves by (% of its length)": percents(result.moved),
    }
    blocks = {"after block": range(len(result.by_layer)), "largest move (%)": percents(result.by_layer)}
    return [
        table(f"Each token, after block {len(result.by_layer) - 1}", moves),
        table("The largest move, block by block", blocks),
    ]


def draw(result: Swap) -> Figure:
    short = len(result.tokens) <= 14
    legend = (
        note("0% means the very same numbers as before.")
        if short
        else key("scale changed", f"moves by 0% to {amount(result.difference)}")
    )
    panels = [
        panel(
            "Tap two tokens to swap them",
            threads(result) if short else shaded(result),
            legend,
            *hints(result.tokens),
        ),
        panel(
            "The largest move, block by block",
            climb(result),
            note("Drag the gold frame to test another block."),
        ),
    ]
    return Figure(describe(result), panels, tables=tables(result))
