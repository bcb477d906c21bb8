"""See which neurons fire and which words they push for, then silence the whole layer."""

from dataclasses import dataclass, field
from typing import Annotated

import numpy as np

from instruments.kit.actions import View, sets
from instruments.kit.charts import Scale, line
from instruments.kit.figure import Figure, both_widths, key, note, panel
from instruments.kit.forecasts import Comparison, compare, forecast_bars, forecast_table, outcome
from instruments.kit.markup import Child, Markup
from instruments.kit.parameters import Choice, LanguageModel, Layer, Sweep, Text
from instruments.kit.sentence import hints, lay_out, token_chip
from instruments.kit.shapes import HALF, dot, group, path, pixels, rect, svg, text, token_text
from instruments.kit.tables import Table, placed, rounded, table
from instruments.kit.tower import part, sweep_legend, tower, tower_table
from instruments.kit.vectors import highest_in_rows
from instruments.kit.words import in_quotes, say, signed, strong
from instruments.model import Array, Edits, Model, Token
from instruments.model.arithmetic import gelu, layer_norm, linear

TITLE = "Inside a feed-forward layer"
PRESETS = {
    "Lunch": {},
    "Silence one": {"text": "Romeo and", "layer": 2, "experiment": "silence", "sweep": True},
    "On Pocket": {"model": "pocket", "text": "It is bigger", "layer": 4},
}
LISTED = 4  # neurons in each of the two lists


@dataclass(frozen=True)
class Neuron:
    number: int
    firing: list[float]  # [token]
    pushes: list[Token]  # the next tokens whose scores it raises most


@dataclass(frozen=True)
class Inside:
    count: int  # of neurons
    fired: int  # how many are above zero, on the last token
    neurons: list[Neuron]  # those that push the favourite hardest, then the loudest of the rest
    steps: list[Array] = field(repr=False)  # the last token's vector: read, widened, bent, narrowed


@dataclass(frozen=True)
class FeedForward(Comparison):
    layer: int
    layers: int
    silenced: tuple[int, ...]
    inside: Inside | None  # while watching
    alone: list[float] | None  # [layer]: the favourite's chance with only that layer silenced


def directions(model: Model, layer: int) -> Array:
    """What each neuron adds to the stream, as the final LayerNorm passes it on: [neuron, width]."""
    added = model.learned(layer).narrow.weight.rows(list(range(model.design.width))).T
    return (added - added.mean(axis=1, keepdims=True)) * model.weights.vector("ends", "final_norm.weight")


def look_inside(model: Model, tokens: list[Token], layer: int, favourite: Token) -> Inside:
    run, learned = model.run(tokens), model.learned(layer)
    firing = model.neurons(run, layer)  # [token, neuron]
    writes, table = directions(model, layer), model.weights.table(model.unembedding)
    push = np.maximum(firing[-1], 0) * (writes @ table.rows([favourite.id])[0])  # [neuron]
    chosen = np.argsort(-push)[:LISTED].tolist()
    chosen += [n for n in np.argsort(-firing[-1])[: 2 * LISTED].tolist() if n not in chosen][:LISTED]
    ranks = [ids for ids, _ in highest_in_rows(table.times(writes[chosen]), 3)]  # [3, chosen]
    neurons = [
        Neuron(number, firing[:, number].tolist(), [model.tokenizer.token(id) for id in ids])
        for number, *ids in zip(chosen, *ranks, strict=True)
    ]
    moved = 0 if model.design.wiring == "side by side" else run.layers[layer].moved
    read = layer_norm(run.entering(layer) + moved, learned.feed_norm)[-1:]  # [1, width]
    steps = [read, linear(read, learned.widen), firing[-1:], linear(firing[-1:], learned.narrow)]
    return Inside(firing.shape[1], int((firing[-1] > 0).sum()), neurons, [step[0] for step in steps])


def feed_forward(
    model: LanguageModel,
    text: Text = "For lunch I ate a big",
    layer: Layer = 9,
    experiment: Annotated[str, Choice("Experiment", ("watch", "silence", "silence upwards"))] = "watch",
    sweep: Sweep = False,
) -> FeedForward:
    """Look inside one feed-forward layer, or silence it and see what becomes of the forecast."""
    tokens, layers = model.tokenize(text), model.design.layers
    silenced = {"watch": (), "silence": (layer,), "silence upwards": tuple(range(layer, layers))}[experiment]
    result = compare(model, tokens, Edits(silenced=silenced))
    favourite, alone = result.favourite.token, None
    inside = None if silenced else look_inside(model, tokens, layer, favourite)
    if sweep and silenced:
        alone = [model.chance(tokens, favourite, Edits(silenced=(each,))) for each in range(layers)]
    return FeedForward(
        **vars(result), layer=layer, layers=layers, silenced=silenced, inside=inside, alone=alone
    )


HEIGHT = 492  # of the funnel, and of the list beside it
LINE = 32  # from one line of the text to the next


def funnel(inside: Inside, chosen: View) -> Markup:
    """The four vectors, with one small square for each number."""
    width, middle = len(inside.steps[0]), HALF / 2
    rows = 16 if width > 256 else 8
    narrow, wide, tall, slope = 168, 336, 56, 36  # a vector's box, the widened one's, and the way between
    flare = (wide - narrow) / 2
    tops = (20, 112, 268, 416)
    widens = "M", middle - narrow / 2, tops[1] - slope, "h", narrow, "l", flare, slope, "h", -wide, "Z"
    narrows = "M", middle - wide / 2, tops[3] - slope, "h", wide, "l", -flare, slope, "h", -narrow, "Z"
    drawn: list[Child] = [
        path(*widens, kind="bar neutral pale"),
        path(*narrows, kind="bar neutral pale"),
        text(middle, 8, f"the last token’s vector: {width} numbers", "middle"),
        text(middle, 94, f"1 · widen to {inside.count:,}", "middle ink bold", 13),
        text(middle + 8, 246, "2 · bend: squash the minuses", "middle ink bold", 13),
        text(middle, 398, f"3 · narrow to {width}", "middle ink bold", 13),
        text(middle, 484, "added to the token’s vector", "middle"),
    ]
    read, widened, _, added = (np.quantile(np.abs(step), 0.99) for step in inside.steps)
    scales = (read, widened, widened, added)  # one scale before and after the bend, to show what it does
    for vector, darkest, top, zoom in zip(inside.steps, scales, tops, (1, 2, 2, 1), strict=True):
        box = (middle - narrow / 2 * zoom, top, narrow * zoom, tall * zoom)
        drawn += [rect(*box, "track"), pixels(*box, np.abs(vector).reshape(rows * zoom, -1) / darkest)]
    inputs, x, y = np.linspace(-3, 3, 19), Scale(-3, 3, 26, 86), Scale(-0.2, 3, 260, 232)
    drawn += [
        path("M", x.start, y(0), "H", x.end, "M", x(0), 230, "V", 263, kind="rule"),
        line(x, y, inputs, gelu(inputs)),
    ]
    across = inside.count // (2 * rows)
    for index, neuron in enumerate(inside.neurons):
        row, column = divmod(neuron.number, across)
        at = (middle - wide / 2 + (column + 0.5) * wide / across, tops[2] + (row + 0.5) * tall / rows)
        drawn.append(group(dot(*at, 8, "line gold"), chosen.only(index)))
    return svg(HALF, HEIGHT, "Widen, bend, narrow", drawn)


def roll_call(inside: Inside, favourite: Token, chosen: View) -> Markup:
    loudest = max(1.0, *(neuron.firing[-1] for neuron in inside.neurons))
    inset, bars, pitch = 8, 96, 122
    drawn: list[Child] = [
        text(0, 8, f"These help {in_quotes(favourite, longest=12)} the most", "ink bold", 13),
        text(0, 258, "The loudest of the rest", "ink bold", 13),
    ]
    for index, neuron in enumerate(inside.neurons):
        y, firing = 22 + 55 * index + 30 * (index >= LISTED), neuron.firing[-1]
        length = max(1.5, 220 * firing / loudest)
        drawn += [
            text(inset, y + 13, f"neuron {neuron.number}"),
            rect(bars, y + 8, length, 10, "bar"),
            text(bars + 6 + length, y + 13, signed(firing, 1), "share"),
            [rect(inset + pitch * n, y + 25, pitch - 4, 22, "track") for n in range(3)],
            [
                token_text(inset + 6 + pitch * n, y + 36, token, pitch - 14, "spaced")
                for n, token in enumerate(neuron.pushes)
            ],
            rect(2, y, HALF - 4, 53, "ring", chosen.picks(index, f"Neuron {neuron.number}")),
        ]
    return svg(HALF, HEIGHT, "Some neurons, and the tokens that each pushes for", drawn)


def along_text(tokens: list[Token], inside: Inside, chosen: View, width: float) -> Markup:
    firing = np.array([neuron.firing for neuron in inside.neurons]).clip(0)  # [neuron, token]
    shares = firing / firing.max(axis=1, keepdims=True).clip(1)
    spots = lay_out(tokens, width, 14, top=3, line=LINE)
    chips = [
        token_chip(n, token, spots[n], chosen.shades(shares[:, n].tolist())) for n, token in enumerate(tokens)
    ]
    return svg(width, spots[-1].y + LINE, "How hard the chosen neuron fires on each token", chips)


def neuron_tables(tokens: list[Token], inside: Inside) -> list[Table]:
    pushes = zip(*(neuron.pushes for neuron in inside.neurons), strict=True)
    neurons = {
        "neuron": [neuron.number for neuron in inside.neurons],
        "listed because it": ["helps the favourite"] * LISTED + ["is loud"] * LISTED,
        "firing on the last token": rounded([neuron.firing[-1] for neuron in inside.neurons]),
        **{f"pushes for, choice {rank}": each for rank, each in enumerate(pushes, 1)},
    }
    firing = {f"neuron {neuron.number}": rounded(neuron.firing) for neuron in inside.neurons}
    steps = {
        "vector": ["read", "widened", "bent", "narrowed"],
        "numbers": [len(step) for step in inside.steps],
        "above zero": [(step > 0).sum() for step in inside.steps],
        "lowest": rounded([step.min() for step in inside.steps]),
        "highest": rounded([step.max() for step in inside.steps]),
    }
    return [
        table("Some neurons, and the tokens that each pushes for (· is a space)", neurons),
        table("How hard they fire on each token", {"token (place)": placed(tokens), **firing}),
        table("Widen, bend, narrow: a summary of the last token’s four vectors", steps),
    ]


def watching(result: FeedForward, inside: Inside, neuron: int) -> Figure:
    chosen = View("neuron", len(inside.neurons), neuron)
    sentence = "In layer {}, {} of {} neurons fire. Neuron {} pushes for {} and {}."
    counts = (result.layer, strong(f"{inside.fired:,}"), f"{inside.count:,}")
    readout = chosen.says([say(sentence, *counts, each.number, *each.pushes[:2]) for each in inside.neurons])
    panels = [
        panel(
            "Widen, bend, narrow", funnel(inside, chosen), key("scale", "near zero to a big plus or minus")
        ),
        panel(
            "Tap a neuron",
            roll_call(inside, result.favourite.token, chosen),
            key("bar", "how hard it fires"),
            note("Under each bar are the tokens that it pushes for."),
        ),
        panel(
            "Where that neuron fires",
            both_widths(lambda width: along_text(result.tokens, inside, chosen, width)),
            key("scale", "quiet to loud"),
            *hints(result.tokens),
            full=True,
        ),
    ]
    return Figure(readout, panels, [chosen], neuron_tables(result.tokens, inside))


def draw(result: FeedForward, neuron: int = 0) -> Figure:
    if result.inside:
        return watching(result, result.inside, neuron)
    stream, width = (30, 124) if result.alone else (84, 180)

    def floor(layer: int, x: float, y: float, height: float) -> Markup:
        silent = layer in result.silenced
        action = sets(f"Silence feed-forward layer {layer}", layer == result.layer, layer=layer)
        return part(
            x, y, width, height, f"{layer} · silenced" if silent else f"feed-forward {layer}", silent, action
        )

    picture = tower(
        result.layers, floor, result.silenced, stream, result.alone, "with only this one silenced"
    )
    legend = sweep_legend(result.alone, result.favourite.token, "Silence each in turn")
    first, last = result.silenced[0], result.silenced[-1]
    edit = f"feed-forward layer{'s' * (last > first)} {first}{f' to {last}' if last > first else ''} silenced"
    panels = [panel("Tap a layer to silence it", picture, legend), forecast_bars(result, edit)]
    layers = tower_table(
        "layer", "silenced", result.layers, result.silenced, result.alone, result.favourite.token
    )
    return Figure(outcome(result, edit), panels, tables=[forecast_table(result, edit), layers])
