"""Choose a transformer's size, and count its parameters, its memory and its arithmetic."""

import math
from dataclasses import dataclass
from itertools import chain
from typing import Annotated, NamedTuple

from instruments.kit.actions import sets
from instruments.kit.figure import Figure, key, note, panel
from instruments.kit.markup import Child, Markup
from instruments.kit.parameters import Choice, Whole
from instruments.kit.shapes import HALF, group, path, rect, shade, svg, text
from instruments.kit.tables import Table, facts, percents, table
from instruments.kit.words import counted, percent, say, strong

TITLE = "Count the cost"
GPT3 = {"layers": 96, "width": 12288, "heads": 96, "context": 2048, "places": 2048}
PRESETS = {
    "GPT-2": {},
    "GPT-2 XL": {"layers": 48, "width": 1600, "heads": 25},
    "GPT-3": GPT3,
    "A whole novel": {"context": 131072, "places": "none"},
    "Through a window": {"context": 8192, "places": "none", "window": 1024},
}
VOCABULARY = 50257  # of GPT-2 and GPT-3
BYTES = 2  # for each stored number
MOST = {"layers": 256, "width": 32768, "heads": 256, "context": 2**20}

Layers = Annotated[int, Whole("Blocks", 1, MOST["layers"])]
Width = Annotated[int, Whole("Width", 1, MOST["width"])]
HeadCount = Annotated[int, Whole("Heads", 1, MOST["heads"])]
Context = Annotated[int, Whole("Tokens", 1, MOST["context"])]
Window = Annotated[str, Choice("Window", ("none", "16", "128", "1024", "4096"))]
Places = Annotated[str, Choice("Position table", ("none", "1024", "2048"))]


class Parameters(NamedTuple):
    attention: int
    feed_forward: int
    tables: int


@dataclass(frozen=True)
class Cost:
    layers: int
    width: int
    heads: int
    context: int
    reach: int  # how many tokens the last one can see, counting itself
    places: int  # rows in the position table
    parts: Parameters
    parameters: int
    cells: int  # scores in one head's square
    all_cells: int
    hops: int  # the fewest blocks that can carry the first token to the last
    model_bytes: int
    cache_bytes: int
    token_work: int  # multiplications and additions to read the text: with parameters
    pair_work: int  # and between pairs of tokens


def count_parameters(layers: int, width: int, places: int) -> Parameters:
    """Every learned number in a model built like GPT-2."""
    norm = 2 * width  # a gain and a bias
    attention = norm + 4 * (width * width + width)  # query, key, value and join
    feed_forward = norm + (width * 4 * width + 4 * width) + (4 * width * width + width)  # widen, narrow
    tables = (VOCABULARY + places) * width + norm  # one table serves both ends; then the final norm
    return Parameters(layers * attention, layers * feed_forward, tables)


def count_cells(context: int, reach: int) -> int:
    """The first rows make a triangle. Every row after them is `reach` long."""
    return reach * (reach + 1) // 2 + (context - reach) * reach


def cost_calculator(
    layers: Layers = 12,
    width: Width = 768,
    heads: HeadCount = 12,
    context: Context = 1024,
    window: Window = "none",
    places: Places = "1024",
) -> Cost:
    """Count what a transformer of this size must store, and the sums that it does to read one text."""
    reach = context if window == "none" else min(int(window), context)
    rows = 0 if places == "none" else int(places)
    parts, cells = count_parameters(layers, width, rows), count_cells(context, reach)
    return Cost(
        *(layers, width, heads, context, reach, rows, parts),
        parameters=sum(parts),
        cells=cells,
        all_cells=cells * heads * layers,
        hops=math.ceil((context - 1) / max(reach - 1, 1)),
        model_bytes=sum(parts) * BYTES,
        cache_bytes=2 * layers * reach * width * BYTES,  # a key and a value, in each block, for each token
        token_work=2 * context * (12 * layers * width * width + VOCABULARY * width),
        pair_work=4 * layers * cells * width,  # a dot product and a share of the blend, across all heads
    )


HEIGHT = 382  # of both pictures
DIAL, SECOND_DIAL = 180, 200  # the width of a dial, and where the second starts


def short(number: int, units: tuple[str, ...] = ("", "thousand", "million", "billion", "trillion")) -> str:
    """Three figures and a word, such as "124 million"."""
    rounded = float(f"{number:.3g}")
    power = min((len(f"{rounded:.0f}") - 1) // 3, len(units) - 1)
    scaled = rounded / 1000**power
    return f"{scaled:{',.0f' if scaled >= 100 else '.3g'}} {units[power]}".strip()


def in_bytes(number: int) -> str:
    return short(number, ("bytes", "kB", "MB", "GB", "TB"))


def dial(x: float, result: Cost, name: str, noun: str) -> list[Markup]:
    """A size between two buttons, which halve it and double it."""
    value, middle = getattr(result, name), x + DIAL / 2
    top, height, button = 2, 36, 44
    drawn = [rect(x, top, DIAL, height, "track"), text(middle, 13, f"{value:,}", "middle ink bold", 14)]
    drawn.append(text(middle, 29, noun.removesuffix("s") if value == 1 else noun, "middle", 11))
    buttons = [(x, "÷ 2", "Halve", value // 2), (x + DIAL - button, "× 2", "Double", value * 2)]
    for left, sign, verb, new in buttons:
        action = sets(f"{verb} the {noun}", **{name: new}) if 1 <= new <= MOST[name] else shade(-0.01)
        words = text(left + button / 2, top + height / 2, sign, "middle", 13)
        drawn.append(group(rect(left, top, button, height), words, action, class_="cell part"))
    return drawn


def tower(result: Cost) -> Markup:
    """Area stands for parameters. The larger of this model and GPT-2 fills the frame."""
    gpt2, parts = sum(count_parameters(12, 768, 1024)), result.parts
    right, floor, tallest, columns = 236, 378, 322, 12
    legend, swatch, words = 250, 14, 270
    own, other = (math.sqrt(count / max(result.parameters, gpt2)) for count in (result.parameters, gpt2))
    wide, tall = right * own, tallest * own
    base = tall * parts.tables / result.parameters
    left, top, blocks = right - wide, floor - tall, tall - base
    split, pitch = wide * parts.attention / (parts.attention + parts.feed_forward), blocks / result.layers
    areas = [
        ("attention", rect(left, top, split, blocks), 1, ""),
        ("feed-forward", rect(left + split, top, wide - split, blocks), 0.45, "neutral"),
        ("lookup tables", rect(left, floor - base, wide, base), 0.1, "neutral"),
    ]
    drawn: list[Child] = [dial(0, result, "layers", "blocks"), dial(SECOND_DIAL, result, "width", "width")]
    for index, (name, area, depth, hue) in enumerate(areas):
        y = 66 + index * 80
        drawn += [
            group(area, rect(legend, y - swatch / 2, swatch, swatch), shade(depth), class_=f"cell {hue}"),
            text(words, y, name),
            text(words, y + 19, short(parts[index]), "ink bold", 13),
            text(words, y + 37, percent(parts[index] / result.parameters)),
        ]
    across = [("M", left, top + layer * pitch, "h", wide) for layer in range(1, result.layers + 1)]
    down = [("M", left + column * wide / columns, top, "v", blocks) for column in range(1, columns)]
    frame = ("M", right, floor, "v", -tallest * other, "h", -right * other, "v", tallest * other, "Z")
    drawn += [
        path(*chain(*across, *down), kind="rule", thickness=min(1.5, pitch / 5)),
        path(*frame, kind="line neutral dashed" if other > 0.1 else "line neutral", thickness=1.8),
        text(legend, 350, "in all"),
        text(legend, 369, f"{result.parameters:,}", "ink bold"),
    ]
    return svg(HALF, HEIGHT, "The model’s parameters, drawn by area", drawn)


def split_bar(y: float, title: str, *sides: tuple[str, int]) -> list[Markup]:
    (first, a), (second, b) = sides
    middle, top, height, under = HALF * a / (a + b), y + 12, 18, y + 42
    return [
        text(0, y, title, "ink bold", 13),
        group(rect(0, top, middle, height), shade(0.45), class_="cell neutral"),
        rect(middle, top, HALF - middle, height, "bar"),
        text(0, under, first),
        text(HALF, under, second, "end share"),
    ]


def reading(result: Cost) -> Markup:
    left, top, side, words, work = 20, 68, 156, 190, result.token_work + result.pair_work
    band = max(side * result.reach / result.context, 1)
    facts = [
        (short(result.cells), f"cell{'s' * (result.cells > 1)} scored by one head"),
        (short(result.all_cells), f"by the model’s {counted(result.heads * result.layers, 'head')}"),
        (counted(result.hops, "hop"), "from first token to last"),
    ]
    drawn: list[Child] = [
        dial(0, result, "context", "tokens"),
        dial(SECOND_DIAL, result, "heads", "heads"),
        text(left, top - 11, "token looked at →", size=11),
        text(7, top + side / 2, "← token that looks", "middle", 11, turn=-90),
        rect(left, top, side, side, "hatch"),
        path("M", left, top, "v", side, "h", side, "Z", kind="track"),
        path("M", left, top, "l", side, side, "h", -band, "L", left, top + band, "Z", kind="bar"),
    ]
    for index, (number, meaning) in enumerate(facts):
        y = top + 10 + index * 58
        drawn += [text(words, y, number, "ink bold", 15), text(words, y + 19, meaning)]
    drawn += split_bar(
        252,
        f"Memory: {in_bytes(result.model_bytes + result.cache_bytes)}",
        (f"parameters {in_bytes(result.model_bytes)}", result.model_bytes),
        (f"keys and values {in_bytes(result.cache_bytes)}", result.cache_bytes),
    )
    drawn += split_bar(
        328,
        f"Arithmetic: {short(work)} sums",
        (f"in the grids {percent(result.token_work / work)}", result.token_work),
        (f"in the squares {percent(result.pair_work / work)}", result.pair_work),
    )
    return svg(HALF, HEIGHT, "The attention square, and the memory and arithmetic that one text takes", drawn)


def cautions(result: Cost) -> list[Markup]:
    """What would stop a real model of this size from working."""
    faults = {
        "Real heads must share the width evenly, and these cannot.": result.width % result.heads,
        "This text is longer than the position table.": 0 < result.places < result.context,
        "There are too few blocks for that many hops.": result.hops > result.layers,
    }
    return [note(strong(fault)) for fault, found in faults.items() if found]


def tables(result: Cost) -> list[Table]:
    counts = [*result.parts, result.parameters]
    parts = {
        "part": ["attention", "feed-forward", "lookup tables", "in all"],
        "parameters": counts,
        "share (%)": percents([count / result.parameters for count in counts]),
    }
    size = {"blocks": result.layers, "width": result.width, "heads": result.heads, "tokens": result.context}
    costs = {
        "cells scored by one head": result.cells,
        "cells scored by all heads": result.all_cells,
        "hops from first token to last": result.hops,
        "memory for parameters (bytes)": result.model_bytes,
        "memory for keys and values (bytes)": result.cache_bytes,
        "sums in the grids": result.token_work,
        "sums in the squares": result.pair_work,
    }
    return [table("The model’s parameters", parts), facts("Reading one text", size | costs)]


def draw(result: Cost) -> Figure:
    work = result.token_work + result.pair_work
    readout = say(
        "This model has {} parameters. Reading {} takes {} sums, {} of them in the squares.",
        strong(short(result.parameters)),
        counted(result.context, "token"),
        strong(short(work)),
        percent(result.pair_work / work),
    )
    sizes = [note("Each row is a block."), note("The frame is GPT-2, to scale.")]
    square = [key("bar", "scored"), key("hatch", "masked"), note("A sum is one × or +.")]
    panels = [
        panel("The model’s parameters", tower(result), *sizes),
        panel("Reading one text", reading(result), *square, *cautions(result)),
    ]
    if not result.places:
        panels.reverse()  # with no limit on the text, its length is the subject, so a phone shows it first
    return Figure(readout, panels, tables=tables(result))
