"""Switch attention heads off, and see what happens to the forecast."""

from dataclasses import dataclass

import numpy as np

from instruments.kit.actions import toggles
from instruments.kit.figure import Figure, key, panel, sweep_button
from instruments.kit.forecasts import Comparison, compare, forecast_bars, forecast_table, outcome
from instruments.kit.heads import head_grid, head_names
from instruments.kit.markup import Markup
from instruments.kit.parameters import Heads, LanguageModel, Sweep, Text
from instruments.kit.shapes import group, rect, shade, text
from instruments.kit.tables import Table, percents, table
from instruments.kit.words import in_quotes, listed, say, signed
from instruments.model import Array, Edits

TITLE = "Switch heads off"
PRESETS = {
    "The name movers": {"off": "9.6,9.9,10.0", "sweep": True},
    "All on": {"sweep": True},
    "A list, on Pocket": {
        "model": "pocket",
        "text": "apple river seven blue chair apple river seven blue",
        "off": "2.2",
        "sweep": True,
    },
}


@dataclass(frozen=True)
class Ablation(Comparison):
    off: tuple[tuple[int, int], ...]
    shape: tuple[int, int]  # layers, heads
    alone: Array | None  # [layer, head]: the favourite's chance with only that head off


def head_ablation(
    model: LanguageModel,
    text: Text = "When John and Mary went to the shops, John gave the bag to",
    off: Heads = (),
    sweep: Sweep = False,
) -> Ablation:
    """Forecast the next token with some heads off. A sweep also tries each head on its own."""
    tokens = model.tokenize(text)
    result = compare(model, tokens, Edits(off=off))
    shape, alone = (model.design.layers, model.design.heads), None
    if sweep:
        each = [Edits(off=((layer, head),)) for layer, head in np.ndindex(shape)]
        alone = np.reshape([model.chance(tokens, result.favourite.token, edits) for edits in each], shape)
    return Ablation(**vars(result), off=off, shape=shape, alone=alone)


def head_table(result: Ablation) -> Table:
    alone, favourite = result.alone, result.favourite
    columns = {
        "layer and head": head_names(*result.shape),
        "off": [head in result.off for head in np.ndindex(result.shape)],
    }
    if alone is None:
        return table("Each head", columns)
    effects = {
        f"chance of {in_quotes(favourite.token)} with only this one off (%)": percents(alone.ravel()),
        "change (points)": percents(alone.ravel() - favourite.before),
    }
    return table("Each head", {**columns, **effects})


def draw(result: Ablation) -> Figure:
    change = np.zeros(result.shape) if result.alone is None else result.alone - result.favourite.before
    strongest, gap = max(np.abs(change).max(), 0.1), 3

    def switch(layer: int, head: int, x: float, y: float, pitch: float) -> Markup:
        off, points = (layer, head) in result.off, 100 * change[layer, head]
        words = "off" if off else "" if abs(points) < 4.5 else f"{'+' if points > 0 else ''}{signed(points)}"
        return group(
            rect(x + gap / 2, y + gap / 2, pitch - gap, pitch - gap),
            text(x + pitch / 2, y + pitch / 2, words, "middle", min(14, pitch * 0.37)),
            toggles(f"Switch off layer {layer}, head {head}", off, off=f"{layer}.{head}"),
            shade(abs(change[layer, head]) / strongest),
            class_="cell part off" if off else "cell part",
        )

    if result.alone is None:
        legend = sweep_button("Switch off each in turn")
    else:
        legend = key(
            "scale", say("change in the chance of {}, with just that head off", result.favourite.token)
        )
    edit = f"{listed('head', [f'{layer}.{head}' for layer, head in result.off])} off" if result.off else None
    panels = [
        panel("Tap a head to switch it off", head_grid(*result.shape, switch), legend),
        forecast_bars(result, edit),
    ]
    return Figure(outcome(result, edit), panels, tables=[forecast_table(result, edit), head_table(result)])
