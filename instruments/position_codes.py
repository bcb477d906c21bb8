"""Two ways to mark a place: waves from a formula, beside the table that GPT-2 learned."""

from dataclasses import dataclass, field
from typing import Annotated

import numpy as np

from instruments.kit.actions import drags
from instruments.kit.charts import Scale, axes, line
from instruments.kit.figure import Figure, note, panel
from instruments.kit.markup import Child, Markup
from instruments.kit.parameters import Models, Slider
from instruments.kit.shapes import HALF, dot, group, path, rect, svg, text
from instruments.kit.tables import Table, rounded, table
from instruments.kit.vectors import unit_rows
from instruments.kit.words import say, signed, strong
from instruments.model import Array, Model

TITLE = "A code for every place"
PRESETS = {"Place 100": {}, "Place 200": {"place": 200}, "The start token’s place": {"place": 0}}
PLACE = Slider("Place", 0, 250, 10)
THREADS = 6  # how many of a code's numbers are drawn


@dataclass(frozen=True)
class Codes:
    numbers: list[int]  # which of a code's numbers are drawn
    threads: Array = field(repr=False)  # [number, place]
    likeness: Array  # [place]: the cosine between each place's code and the chosen place's


@dataclass(frozen=True)
class Positions:
    place: int
    width: int
    waves: Codes
    learned: Codes


def sinusoids(places: int, width: int) -> Array:
    """The 2017 paper's codes: [place, width]. Each pair of numbers is the tip of one clock hand."""
    speeds = 10000.0 ** (-np.arange(0, width, 2) / width)  # [pair], radians per place
    angles = np.outer(np.arange(places), speeds)  # [place, pair]
    return np.stack([np.sin(angles), np.cos(angles)], axis=-1).reshape(places, width)


def codes(table: Array, numbers: list[int], place: int) -> Codes:
    directions = unit_rows(table)  # [place, width]
    return Codes(numbers, table[:, numbers].T, (directions * directions[place]).sum(axis=1))


def position_codes(
    model: Annotated[Model, Models("Model", ("gpt2",))],  # Pocket has no table
    place: Annotated[int, PLACE] = 100,
) -> Positions:
    """Compare one place's code with every other place's, in the waves and in the learned table."""
    learned = model.weights.vector("ends", "positions")  # [place, width]
    places, width = learned.shape
    fast_to_slow = [width // (2 * THREADS) * (thread + 1) for thread in range(THREADS)]
    liveliest = np.argsort(-learned[1:].std(axis=0))[:THREADS]  # place 0 is huge, and would decide alone
    waves = codes(sinusoids(places, width), fast_to_slow, place)
    return Positions(place, width, waves, codes(learned, sorted(liveliest.tolist()), place))


NEAR, FAR = 10, 100  # places


def picture(table: Codes, place: int, name: str) -> Markup:
    """Each number as a thread that runs along the places, and below them the likeness."""
    places = range(len(table.likeness))
    x, y = Scale(0, places[-1], 40, HALF - 46), Scale(-1, 1, 352, 262)
    ticks: dict[float, str] = {at: str(at) for at in places[::50]}
    headings, swing, radius = 8, 14, 4
    threads: list[Child] = [text(0, headings, "which of the code’s numbers")]
    readings: list[Child] = [text(HALF, headings, f"at place {place}", "end")]
    for row, (number, thread) in enumerate(zip(table.numbers, table.threads, strict=True)):
        middle, reach = 38 + row * 35, np.abs(thread[1:]).max()
        height = Scale(-reach, reach, middle + swing, middle - swing)
        threads += [
            text(x.start - 8, middle, number, "end", 11),
            path("M", x.start, middle, "H", x.end, kind="rule"),
            line(x, height, places, thread, "neutral"),
        ]
        readings += [
            dot(x(place), height(thread[place]), radius, "bar gold"),
            text(HALF, middle, signed(thread[place], 2), "end ink bold"),
        ]
    marker = "M", x(place), 20, "V", 230, "M", x(place), y.end, "V", y.start
    half_stop = (x(PLACE.step) - x(0)) / 2
    handle = drags(f"Place in {name}", "place", place, PLACE.low, PLACE.high, PLACE.step)
    return svg(
        HALF,
        396,
        f"Some numbers of {name}, and how alike the places are",
        group(threads),
        group(
            axes(x, y, "place →", "", ticks, {-1: "−1", 0: "0", 1: "1"}),
            text(0, y.end - 17, f"likeness to place {place} ↑"),
            line(x, y, places, table.likeness),
            path(*marker, kind="line gold", thickness=1.5),
            dot(x(place), y(1), radius, "bar gold"),
            readings,
            rect(x(0) - half_stop, 18, x(PLACE.high) - x(0) + 2 * half_stop, 340, "ring", handle),
        ),
    )


def tables(result: Positions) -> list[Table]:
    both = {"the waves": result.waves, "GPT-2’s table": result.learned}
    places = {"place": range(len(result.waves.likeness))}
    likeness = {f"in {name}": rounded(its.likeness) for name, its in both.items()}
    found = [table(f"Each place’s likeness to place {result.place}", places | likeness)]
    for name, its in both.items():
        threads = {f"number {n}": row for n, row in zip(its.numbers, rounded(its.threads), strict=True)}
        found.append(table(f"{THREADS} of the {result.width} numbers in {name}", places | threads))
    return found


def draw(result: Positions) -> Figure:
    place, likeness = result.place, result.learned.likeness
    near, far = (place + gap if place + gap < len(likeness) else place - gap for gap in (NEAR, FAR))
    readout = say(
        "GPT-2’s code for place {} has a likeness of {} to place {}, and {} to place {}. The most is 1.",
        place,
        strong(signed(likeness[near], 2)),
        near,
        strong(signed(likeness[far], 2)),
        far,
    )
    panels = [
        panel(
            "Waves, from a formula",
            picture(result.waves, place, "the waves"),
            note(f"{THREADS} of the {result.width} numbers, fast to slow. Drag the gold line."),
        ),
        panel(
            "GPT-2’s table, learned",
            picture(result.learned, place, "the learned table"),
            note(f"The {THREADS} numbers that change most. Likeness uses all {result.width}."),
        ),
    ]
    return Figure(readout, panels, tables=tables(result))
