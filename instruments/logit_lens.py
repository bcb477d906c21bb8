"""Read the model's guess after every block, and watch it make up its mind."""

from dataclasses import dataclass

from instruments.kit.actions import View
from instruments.kit.charts import Scale, axes, line, token_bar
from instruments.kit.figure import Figure, key, panel
from instruments.kit.forecasts import likeliest
from instruments.kit.lens import Reading, ladder, lens_table, read_stream
from instruments.kit.markup import Child, Markup, join
from instruments.kit.parameters import Blocks, LanguageModel, Text
from instruments.kit.sentence import hints
from instruments.kit.shapes import HALF, dot, group, path, svg, text
from instruments.kit.tables import Table, percents, table
from instruments.kit.words import in_quotes, percent, say, strong
from instruments.model import Edits, Token

TITLE = "The guess, block by block"
PRESETS = {
    "Romeo": {},
    "The days": {"text": "Monday, Tuesday, Wednesday,"},
    "The days, block 9 cut": {"text": "Monday, Tuesday, Wednesday,", "cut": "9"},
    "On Pocket": {"model": "pocket", "text": "Thank you very"},
}


@dataclass(frozen=True)
class Lens:
    tokens: list[Token]
    cut: tuple[int, ...]
    favourite: Token  # the whole model's first choice
    readings: list[Reading]  # [layer]
    whole: list[float]  # [layer]: the favourite's chance with nothing cut


def logit_lens(model: LanguageModel, text: Text = "Romeo and", cut: Blocks = ()) -> Lens:
    """After each block, ask what the model would forecast if its tower ended there."""
    tokens = model.tokenize(text)
    favourite = likeliest(model, model.forecast(tokens))[0].token
    whole = read_stream(model, model.run(tokens), favourite)
    readings = read_stream(model, model.run(tokens, Edits(cut=cut)), favourite) if cut else whole
    return Lens(tokens, cut, favourite, readings, [reading.chance for reading in whole])


def climb(result: Lens, blocks: View) -> Markup:
    """The favourite's chance after each block, and below it the chosen block's best guesses."""
    layers, hue = range(blocks.count), "changed" if result.cut else ""
    x, y = Scale(0, layers[-1], 48, HALF - 12), Scale(0, 1, 160, 28)
    chances = [reading.chance for reading in result.readings]
    title, shares = f"chance of {in_quotes(result.favourite, longest=16)}", {0: "0%", 0.5: "50%", 1.0: "100%"}
    drawn: list[Child] = [
        axes(x, y, "after block", title, {layer: str(layer) for layer in layers}, shares),
        line(x, y, layers, result.whole, "dashed" if result.cut else ""),
        line(x, y, layers, chances, hue) if result.cut else None,
        [dot(x(layer), y(chance), 3, f"bar {hue}") for layer, chance in enumerate(chances)],
    ]
    for layer, reading in enumerate(result.readings):
        marks = [
            path("M", x(layer), y.start, "V", y.end, kind="line gold faint"),
            dot(x(layer), y(reading.chance), 6, "bar gold"),
            text(0, 220, f"If the tower ended after block {layer}", "ink bold"),
            [
                token_bar(0, 234 + 24 * rank, HALF, guess.token, guess.probability, hue)
                for rank, guess in enumerate(reading.guesses)
            ],
        ]
        drawn.append(group(marks, blocks.only(layer)))
    return svg(HALF, 380, "How the guess changes", drawn)


def describe(result: Lens, layer: int) -> Markup:
    reading = result.readings[layer]
    best = reading.guesses[0]
    leads = say("After block {}, {} leads with {}.", layer, best.token, strong(percent(best.probability)))
    if best.id == result.favourite.id:
        return leads
    return join(leads, say(" The whole model’s pick, {}, has {}.", result.favourite, percent(reading.chance)))


def tables(result: Lens) -> list[Table]:
    chances = {
        "after block": range(len(result.whole)),
        "in the whole model (%)": percents(result.whole, 2),
        "after your cuts (%)": percents([each.chance for each in result.readings], 2) if result.cut else None,
    }
    return [
        lens_table(result.readings, result.cut, choices=6),
        table(f"The chance of {in_quotes(result.favourite)}", chances),
    ]


def draw(result: Lens, block: int = -1) -> Figure:
    blocks = View("block", len(result.readings), block)
    panels = [
        panel(
            "Tap a row",
            ladder(result.readings, result.cut, blocks),
            key("scale", "0 to 100%"),
            key("hatch", "cut") if result.cut else None,
            *hints(result.tokens),
            tools=blocks.player("block"),
        ),
        panel(
            "Making up its mind",
            climb(result, blocks),
            key("bar", "whole model"),
            key("changed", "after your cuts") if result.cut else None,
        ),
    ]
    return Figure(
        blocks.says([describe(result, layer) for layer in range(blocks.count)]),
        panels,
        [blocks],
        tables(result),
    )
