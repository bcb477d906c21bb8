"""Cut whole blocks out of the tower, and see what happens to the forecast."""

from dataclasses import dataclass

from instruments.kit.actions import toggles
from instruments.kit.figure import Figure, panel
from instruments.kit.forecasts import Comparison, compare, forecast_bars, forecast_table, outcome
from instruments.kit.markup import Markup
from instruments.kit.parameters import Blocks, LanguageModel, Sweep, Text
from instruments.kit.tower import part, sweep_legend, tower, tower_table
from instruments.kit.words import listed
from instruments.model import Edits

TITLE = "Cut a block out"
RECORDED = 200
PRESETS = {
    "Two from the middle": {"cut": "5,6", "sweep": True},
    "Whole": {"sweep": True},
    "On Pocket": {
        "model": "pocket",
        "text": "apple river seven blue chair apple river seven blue",
        "cut": "2",
        "sweep": True,
    },
}


@dataclass(frozen=True)
class Cut(Comparison):
    cut: tuple[int, ...]
    layers: int
    alone: list[float] | None  # [layer]: the favourite's chance with only that block cut


def residual_cut(
    model: LanguageModel, text: Text = "Monday, Tuesday, Wednesday,", cut: Blocks = (), sweep: Sweep = False
) -> Cut:
    """Forecast the next token with some blocks cut out. A sweep also tries each block on its own."""
    tokens = model.tokenize(text)
    result = compare(model, tokens, Edits(cut=cut))
    layers, alone = model.design.layers, None
    if sweep:
        alone = [model.chance(tokens, result.favourite.token, Edits(cut=(layer,))) for layer in range(layers)]
    return Cut(**vars(result), cut=cut, layers=layers, alone=alone)


def draw(result: Cut) -> Figure:
    stream, width = (30, 116) if result.alone else (84, 180)

    def block(layer: int, x: float, y: float, height: float) -> Markup:
        cut = layer in result.cut
        name = f"block {layer}{' · cut' if cut else ''}"
        return part(x, y, width, height, name, cut, toggles(f"Cut block {layer}", cut, cut=layer))

    picture = tower(result.layers, block, result.cut, stream, result.alone, "with only this block cut")
    legend = sweep_legend(result.alone, result.favourite.token, "Cut each in turn")
    edit = f"{listed('block', result.cut)} cut" if result.cut else None
    panels = [panel("Tap a block to cut it", picture, legend), forecast_bars(result, edit)]
    blocks = tower_table("block", "cut", result.layers, result.cut, result.alone, result.favourite.token)
    return Figure(outcome(result, edit), panels, tables=[forecast_table(result, edit), blocks])
