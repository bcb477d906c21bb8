"""Slide a real query and key along the row, and see that their score depends only on the gap."""

import math
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from instruments.kit.actions import View, drags
from instruments.kit.charts import Scale, axes, line
from instruments.kit.figure import Figure, both_widths, key, note, panel
from instruments.kit.markup import Child, Markup
from instruments.kit.parameters import Head, Layer, Models, Slider, Text
from instruments.kit.shapes import HALF, LETTER, dot, group, path, rect, svg, text, token_text
from instruments.kit.tables import Table, rounded, table
from instruments.kit.words import columns, counted, in_quotes, label, say, signed, strong
from instruments.model import Array, Model, Token
from instruments.model.arithmetic import layer_norm, linear, rotate

TITLE = "Turn the query and the key"
PRESETS = {"Three apart": {"model": "pocket", "gap": 3}, "One apart": {"gap": 1}, "Another head": {"head": 0}}
PLACES, WIDEST = 16, 10


@dataclass(frozen=True)
class Turning:
    query: Token
    key: Token
    gap: int
    scores: Array  # [query's place, key's place]
    query_angles: Array  # [place, pair], in radians
    key_angles: Array  # [place, pair]


def everywhere(vector: Array, turned: int) -> Array:
    """One vector as the model would turn it in each place: [size] -> [place, size]."""
    return rotate(np.tile(vector.astype(float), (PLACES, 1, 1)), 0, turned)[:, 0]


def angles(vectors: Array, turned: int) -> Array:
    return np.arctan2(vectors[:, turned // 2 : turned], vectors[:, : turned // 2])


def rotary(
    model: Annotated[Model, Models("Model", ("pocket",))],  # GPT-2 turns nothing
    text: Text = "the dog bit",
    layer: Layer = 2,
    head: Head = 2,
    gap: Annotated[int, Slider("Gap", 0, WIDEST)] = 3,
) -> Turning:
    """The last token's query and the key of the token before it, each tried in every place."""
    tokens, design = model.tokenize(text), model.design
    stream = model.run(tokens, until=layer).entering(layer)  # [token, width]
    learned = model.learned(layer)
    read = layer_norm(stream[-2:], learned.attention_norm)
    query = linear(read, learned.query)[1].reshape(design.heads, -1)[head]  # [size], not yet turned
    key = linear(read, learned.key)[0].reshape(design.heads, -1)[head]

    queries, keys = everywhere(query, design.rotary), everywhere(key, design.rotary)  # [place, size]
    scores = queries @ keys.T / math.sqrt(len(query))
    return Turning(
        tokens[-1], tokens[-2], gap, scores, angles(queries, design.rotary), angles(keys, design.rotary)
    )


HEIGHT = 290


def seats(result: Turning, view: View, width: float) -> Markup:
    pitch, drawn = (width - 4) / PLACES, list[Child]()
    top, height, widest = 28, 28, 80
    for place in range(PLACES):
        x = 2 + place * pitch
        drawn += [
            rect(x + 1, top, pitch - 2, height, "track"),
            text(x + pitch / 2, top + height / 2, place, "middle ink", 11),
        ]
    for place in range(view.count):
        marks = []
        for at, token, role, y in (
            (place, result.key, "key", 9),
            (place + result.gap, result.query, "query", 76),
        ):
            x = 2 + (at + 0.5) * pitch
            room = min(widest, columns(label(token)) * LETTER * 13)
            middle = min(max(x, 40), width - 4 - room)  # keeps the label inside the picture
            marks += [
                rect(x - pitch / 2 + 1, 21 if role == "key" else 58, pitch - 2, 5, f"bar {role}"),
                text(middle - 3, y, role, f"end {role}"),
                token_text(middle + 3, y, token, widest, role, 13),
            ]
        drawn.append(group(marks, view.only(place)))
    for place in range(view.count):
        picks = view.picks(place, f"Put the key in place {place}")
        drawn.append(rect(3 + place * pitch, top, pitch - 2, height, "ring", picks))
    return svg(width, 88, "A row of places, with the key and the query", drawn)


def hands(x: float, y: float, query: float, key: float) -> list[Markup]:
    """A long hand for the query, a short one for the key, and the wedge between. Only directions show."""

    def tip(angle: float, length: float) -> tuple[float, float]:
        return x + length * math.cos(angle), y - length * math.sin(angle)

    between, short, long = math.remainder(query - key, math.tau), 34, 48
    arc = ("A", short, short, 0, 0, int(between < 0), *tip(query, short))
    return [
        path("M", x, y, "L", *tip(key, short), *arc, "Z", kind="bar pale"),
        path("M", x, y, "L", *tip(query, long), kind="line query", thickness=3),
        path("M", x, y, "L", *tip(key, short), kind="line key", thickness=5),
        text(x + 58, y, f"{abs(math.degrees(between)):.0f}°", "share", 13),
    ]


def dials(result: Turning, view: View) -> Markup:
    speeds = np.degrees(result.key_angles[1] - result.key_angles[0]) % 360  # [pair]
    centres = [(80 + pair % 2 * 190, 62 + pair // 2 * 144) for pair in range(len(speeds))]
    faces = [
        [dot(x, y, 53, "track"), text(x, y + 68, f"turns {speed:.2g}° for each place", "middle")]
        for (x, y), speed in zip(centres, speeds, strict=True)
    ]
    frames = []
    for place in range(view.count):
        pairs = zip(centres, result.query_angles[place + result.gap], result.key_angles[place], strict=True)
        frames.append(group([hands(*centre, query, key) for centre, query, key in pairs], view.only(place)))
    pins = [dot(x, y, 4, "bar neutral") for x, y in centres]
    return svg(HALF, HEIGHT, "Each pair of numbers as a clock hand", faces, frames, pins)


def by_gap(result: Turning) -> Markup:
    gaps, scores = range(WIDEST + 1), result.scores[: WIDEST + 1, 0]
    low, high = math.floor(scores.min()), math.floor(scores.max()) + 1
    x, y = Scale(0, WIDEST, 66, HALF - 18), Scale(low, high, HEIGHT - 42, 30)
    pitch, ring, margin = x(1) - x(0), 18, 20
    levels: dict[float, str] = {level: signed(level, 1) for level in (low, (low + high) / 2, high)}
    return svg(
        HALF,
        HEIGHT,
        "The score against the gap",
        axes(x, y, "gap between key and query →", "score ↑", {gap: str(gap) for gap in gaps}, levels),
        line(x, y, gaps, scores),
        [dot(x(gap), y(scores[gap]), 4) for gap in gaps],
        rect(x(result.gap) - ring / 2, y(scores[result.gap]) - ring / 2, ring, ring, "ring chosen"),
        rect(
            x(0) - pitch / 2,
            margin,
            pitch * len(gaps),
            HEIGHT - 2 * margin,
            "ring",
            drags("Gap", "gap", result.gap, 0, WIDEST),
        ),
    )


def describe(result: Turning, place: int) -> Markup:
    return say(
        "With {} in place {} and {} in place {}, the gap is {} and the score is {}.",
        result.key,
        place,
        result.query,
        place + result.gap,
        result.gap,
        strong(signed(result.scores[place + result.gap, place], 1)),
    )


def tables(result: Turning) -> list[Table]:
    keys, gaps = np.arange(PLACES - result.gap), range(WIDEST + 1)
    query, key = np.degrees([result.query_angles[result.gap :], result.key_angles[keys]])  # [place, pair]
    slid = {
        "key’s place": keys,
        "query’s place": keys + result.gap,
        "score": rounded(result.scores[keys + result.gap, keys]),
    }
    for pair, (a, b) in enumerate(zip(query.T, key.T, strict=True), 1):
        angles = {"query": a % 360, "key": b % 360, "between": abs((a - b + 180) % 360 - 180)}
        slid |= {f"pair {pair}, {name} (°)": rounded(angle, 1) for name, angle in angles.items()}
    return [
        table(
            f"The key of {in_quotes(result.key)} and the query of {in_quotes(result.query)}, slid along", slid
        ),
        table("The score at each gap", {"gap": gaps, "score": rounded(result.scores[gaps, 0])}),
    ]


def draw(result: Turning, place: int = 2) -> Figure:
    view = View("place", PLACES - result.gap, place)
    panels = [
        panel(
            "Slide the pair along",
            both_widths(lambda width: seats(result, view, width)),
            full=True,
            tools=view.player("place"),
        ),
        panel(
            f"{counted(result.key_angles.shape[1], 'pair')} of numbers, as clock hands",
            dials(result, view),
            key("bar query", "query (long)"),
            key("bar key", "key (short)"),
            key("before", "the angle between"),
        ),
        panel(
            "Drag to change the gap",
            by_gap(result),
            note("The last two tokens of the text, tried at every gap."),
        ),
    ]
    return Figure(
        view.says([describe(result, each) for each in range(view.count)]), panels, [view], tables(result)
    )
