"""Make any edits at once, and watch the attention, the guess after each block and the forecast."""

from dataclasses import dataclass, field
from typing import Annotated

import numpy as np

from instruments.kit.actions import View, sets, toggles
from instruments.kit.figure import Figure, key, note, panel
from instruments.kit.forecasts import Comparison, compare, forecast_bars, forecast_table, outcome
from instruments.kit.heads import shrink
from instruments.kit.lens import Reading, ladder, lens_table, read_stream
from instruments.kit.markup import Child, Markup
from instruments.kit.parameters import (
    Blocks,
    Head,
    Heads,
    LanguageModel,
    Layer,
    Mask,
    Members,
    Switch,
    Text,
    every_block,
)
from instruments.kit.sentence import looking
from instruments.kit.shapes import HALF, pixels, rect, svg
from instruments.kit.square import weight_table
from instruments.kit.tables import Table
from instruments.kit.tower import part, tower
from instruments.kit.words import counted
from instruments.model import Array, Edits

TITLE = "The workbench"
DAYS = "Monday, Tuesday, Wednesday,"
PRESETS = {
    "The days": {"text": DAYS, "layer": 9, "head": 1},
    "A list, on Pocket": {
        "model": "pocket",
        "text": "apple river seven blue chair apple river seven blue",
        "layer": 3,
        "head": 1,
    },
}


@dataclass(frozen=True)
class Bench(Comparison):
    edits: Edits
    layer: int
    head: int
    readings: list[Reading]  # [layer]
    weights: Array  # [query, key] of the chosen head; all zero if its block is cut
    every_head: Array = field(repr=False)  # [head, query, key] of the chosen layer


def workbench(
    model: LanguageModel,
    text: Text = DAYS,
    cut: Blocks = (),
    off: Heads = (),
    silenced: Annotated[tuple[int, ...], Members("Feed-forward silenced", every_block)] = (),
    mask: Mask = True,
    positions: Annotated[bool, Switch("Positions")] = True,
    layer: Layer = 0,
    head: Head = 0,
) -> Bench:
    """Make all the edits at once. Keep the forecast, the guess after each block and one head's attention."""
    tokens = model.tokenize(text)
    edits = Edits(off=off, cut=cut, silenced=silenced, mask=mask, positions=positions)
    result, run = compare(model, tokens, edits), model.run(tokens, edits)
    weights = (
        np.zeros((model.design.heads, len(tokens), len(tokens))) if layer in cut else run.attention(layer)
    )
    return Bench(
        **vars(result),
        edits=edits,
        layer=layer,
        head=head,
        readings=read_stream(model, run, result.favourite.token),
        weights=weights[head],
        every_head=weights,
    )


def named(edits: Edits) -> str | None:
    """One edit by name, or several by their number."""
    each = [
        *(f"block {layer} cut" for layer in edits.cut),
        *(f"head {layer}.{head} off" for layer, head in edits.off),
        *(f"feed-forward layer {layer} silenced" for layer in edits.silenced),
        *([] if edits.mask else ["the mask lifted"]),
        *([] if edits.positions else ["positions off"]),
    ]
    return counted(len(each), "edit") if len(each) > 1 else next(iter(each), None)


def switchboard(result: Bench) -> Markup:
    edits, heads_left, heads_width = result.edits, 166, 100

    def floor(layer: int, x: float, y: float, height: float) -> Child:
        cut, silent = layer in edits.cut, layer in edits.silenced
        off = sum(its_layer == layer for its_layer, _ in edits.off)
        cuts = toggles(f"Cut block {layer}", cut, cut=layer)
        opens = sets(f"Open the heads of layer {layer}", layer == result.layer, layer=layer)
        silences = toggles(f"Silence feed-forward layer {layer}", silent, silenced=layer)
        return [
            part(x, y, heads_left - 10 - x, height, f"{layer} · cut" if cut else f"block {layer}", cut, cuts),
            part(heads_left, y, heads_width, height, f"{off} off" if off else "heads", cut or off > 0, {}),
            rect(heads_left - 1, y - height / 2 - 1, heads_width + 2, height + 2, "ring", opens),
            part(272, y, 106, height, "silenced" if silent else "feed-forward", cut or silent, silences),
        ]

    return tower(len(result.readings), floor, edits.cut)


def head_switches(result: Bench) -> Markup:
    """Each head's attention square, over its switch."""
    layer, heads, cut = result.layer, len(result.every_head), result.layer in result.edits.cut
    across, height = 4 if heads > 4 else 2, 378
    wide, tall = HALF / across, height / (heads // across)
    side = min(wide - 12, tall - 42)
    drawn: list[Child] = []
    for head, thumbnail in enumerate(shrink(result.every_head)):
        x, y = (head % across + 0.5) * wide - side / 2, head // across * tall + 3
        off, name = (layer, head) in result.edits.off, f"{layer}.{head}"
        switch = toggles(f"Switch off layer {layer}, head {head}", off, off=name)
        looks = sets(f"Look through head {name}", head == result.head, head=head)
        drawn += [
            rect(x, y, side, side, "hatch" if cut else "track"),
            pixels(x, y, side, side, thumbnail * (0.3 if off else 1)),
            rect(x - 1, y - 1, side + 2, side + 2, "ring", looks),
            part(
                x,
                y + side + 18,
                side,
                28,
                f"{name} · {'off' if off else 'cut' if cut else 'on'}",
                off or cut,
                switch,
            ),
        ]
    return svg(HALF, height, f"The heads of layer {layer}", drawn)


def tables(result: Bench) -> list[Table]:
    found = [forecast_table(result, named(result.edits)), lens_table(result.readings, result.edits.cut)]
    if result.layer in result.edits.cut:
        return found
    title = f"Attention in layer {result.layer}, head {result.head}"
    return [*found, weight_table(title, result.tokens, result.weights, result.edits.mask)]


def draw(result: Bench, row: int = -1) -> Figure:
    rows, edit = View("row", len(result.tokens), row), named(result.edits)
    which = f"head {result.layer}.{result.head}{' is cut' if result.layer in result.edits.cut else ''}"
    panels = [
        panel(
            "Take things out",
            switchboard(result),
            note("Tap to cut a block, list its heads or silence a feed-forward."),
        ),
        panel(
            f"The heads of layer {result.layer}",
            head_switches(result),
            note("Tap a square to see where it looks. Its switch is under it."),
        ),
        forecast_bars(result, edit),
        panel(
            "The guess so far",
            ladder(result.readings, result.edits.cut),
            key("scale", "0 to 100%"),
            key("hatch", "cut"),
        ),
        looking(result.tokens, result.weights, rows, result.edits.mask, tools=note(which)),
    ]
    return Figure(outcome(result, edit), panels, [rows], tables(result))
