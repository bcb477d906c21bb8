"""Follow one real query through its dot products, softmax and the blend."""

import math
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from instruments.kit.actions import View, sets
from instruments.kit.charts import Scale, axes, line, strip
from instruments.kit.figure import Figure, both_widths, key, note, panel
from instruments.kit.markup import Child, Markup
from instruments.kit.parameters import Head, LanguageModel, Layer, Text, Whole, last_place
from instruments.kit.sentence import hints, lay_out, token_chip
from instruments.kit.shapes import HALF, WIDE, dot, group, path, rect, shade, svg, text, token_text
from instruments.kit.tables import Table, percents, placed, rounded, table
from instruments.kit.words import counted, label, percent, say, signed, strong
from instruments.model import Array, Token
from instruments.model.arithmetic import softmax

TITLE = "Score, share, blend"
PRESETS = {
    "The boat": {},
    "One step back": {"head": 11},
    "On Pocket": {"model": "pocket", "layer": 2, "head": 2},
}


@dataclass(frozen=True)
class Steps:
    tokens: list[Token]
    place: int  # of the token that looks. The mask leaves it the keys from 0 to here
    query: Array  # [size]
    keys: Array  # [key, size]
    dots: Array  # [key]
    scores: Array  # [key]
    weights: Array  # [key]
    values: Array  # [key, size]
    blend: Array  # [size]


def attention_steps(
    model: LanguageModel,
    text: Text = "The boat was so heavy that it sank",
    layer: Layer = 4,
    head: Head = 3,
    place: Annotated[int, Whole("Token that looks", 0, last_place)] = 7,
) -> Steps:
    """One token's attention in one head, a step at a time: score, share, blend."""
    tokens = model.tokenize(text)
    made = model.run(tokens, until=layer).layers[layer]
    query = made.queries[place, head].astype(float)  # [size]
    keys = made.keys[: place + 1, head]  # [key, size]: none from the future
    values = made.values[: place + 1, head]  # [key, size]

    dots = (query * keys).sum(axis=1)  # [key]
    scores = dots / math.sqrt(len(query))  # 1. score
    weights = softmax(scores)  # 2. share
    blend = (weights[:, None] * values).sum(axis=0)  # 3. blend
    return Steps(tokens, place, query, keys, dots, scores, weights, values, blend)


ROWS, HEIGHT = 9, 262  # the most keys that are drawn, and the height of a picture
RIGHT, HEADINGS = HALF - 4, 8  # where pictures end, and the height of the words above a list
PITCH, DOT = 40, 4.5  # the most room for one key, and the radius of its dot


def number(value: float) -> str:
    return signed(value, 2 if abs(value) < 100 else 0)


def row_name(y: float, token: Token) -> Markup:
    return token_text(68, y, token, 64, "end", 13)


def chooser(result: Steps, width: float) -> Markup:
    size = 16 if width == WIDE and len(result.tokens) <= ROWS else 11.5
    spots = lay_out(result.tokens, width, size, top=3, line=32)
    chips = [
        token_chip(
            place,
            token,
            spots[place],
            sets(f"The query of {label(token)}, place {place}", place == result.place, place=place),
            shade(result.weights[place] if place <= result.place else -0.01),
        )
        for place, token in enumerate(result.tokens)
    ]
    return svg(width, spots[-1].y + 36, "The text", chips)


def working(result: Steps, shown: list[int], rows: View) -> Markup:
    """One dot product, written out."""
    products, size = result.query * result.keys, len(result.query)  # [key, size]
    room, left, tall = 66, 72, 52
    width, words, added, divided = RIGHT - left, 290, 218, 244
    drawn: list[Child] = [
        text(0, 19, "query of", "query"),
        token_text(0, 35, result.tokens[result.place], room, "query", 13),
        strip(left, 2, width, tall, result.query, "query"),
        text(0, 75, "× key of", "key"),
        text(0, 142, "= products"),
    ]
    for row, place in enumerate(shown):
        pairs = zip(result.query[:2], result.keys[place], strict=False)
        start = " + ".join(f"{number(a)} × {number(b)}" for a, b in pairs)
        parts = [
            token_text(0, 91, result.tokens[place], room, "key", 13),
            strip(left, 58, width, tall, result.keys[place], "key", np.abs(result.keys).max()),
            strip(left, 108, width, 68, products[place], "neutral"),
            text(0, 194, f"{start} + {size - 2} more", "ink", 13),
            text(words, added, "all added up: the dot product", "end"),
            text(RIGHT, added, number(result.dots[place]), "end ink bold", 15),
            text(words, divided, f"divided by {math.sqrt(size):.3g}: the score", "end"),
            text(RIGHT, divided, number(result.scores[place]), "end share", 15),
        ]
        drawn.append(group(parts, rows.only(row)))
    return svg(HALF, HEIGHT, "A query times a key, number by number", drawn)


def scored(result: Steps, shown: list[int], rows: View) -> Markup:
    pitch, scores = min(PITCH, (HEIGHT - 22) / len(shown)), result.scores[shown]
    x = Scale(min(scores.min(), scores.max() - 1), scores.max(), 250, 318)
    left, width, tall = 76, 156, 24
    drawn: list[Child] = [
        text(left + width / 2, HEADINGS, "its key", "key middle"),
        text((x.start + x.end) / 2, HEADINGS, "low → high", "middle"),
        text(RIGHT - 2, HEADINGS, "score", "end"),
    ]
    for row, place in enumerate(shown):
        token, y = result.tokens[place], 20 + (row + 0.5) * pitch
        drawn += [
            row_name(y, token),
            strip(left, y - tall / 2, width, tall, result.keys[place], "key", np.abs(result.keys).max()),
            rect(x.start - 6, y - 2, x.end - x.start + 12, 4, "track"),
            dot(x(scores[row]), y, DOT),
            text(RIGHT - 2, y, number(scores[row]), "end share"),
            rect(1, y - pitch / 2, HALF - 2, pitch, "ring", rows.picks(row, f"The key of {label(token)}")),
        ]
    below = 26 + pitch * len(shown)
    if result.place < len(result.tokens) - 1 and below < HEIGHT - 30:
        drawn += [
            rect(1, below, HALF - 2, HEIGHT - below, "hatch"),
            text(HALF / 2, (below + HEIGHT) / 2, "later tokens are hidden by the mask", "middle"),
        ]
    return svg(HALF, HEIGHT, "The score of each key", drawn)


def shared(result: Steps, shown: list[int], rows: View) -> Markup:
    """Every key sits on one curve, which is what softmax does to this row of scores."""
    best, most = result.scores.max(), result.weights.max()
    low = best - max(1, 1.06 * (best - result.scores[shown].min()))
    x, y = Scale(low, best, 48, 352), Scale(0, 1, HEIGHT - 40, 28)
    curve = best - (best - low) * np.linspace(0, 1, 40) ** 3  # closer together where it is steep
    step, ring = math.ceil((best - low) / 5), 16
    ticks: dict[float, str] = {at: signed(at) for at in range(math.ceil(low), math.floor(best) + 1, step)}
    drawn: list[Child] = [
        axes(x, y, "score →", "share ↑", ticks, {share: percent(share) for share in (0, 0.5, 1)}),
        line(x, y, curve, most * np.exp(curve - best), "faint"),
    ]
    for row, place in enumerate(shown):
        token, across, up = result.tokens[place], x(result.scores[place]), y(result.weights[place])
        side, anchor = (across - 12, "end") if across > 200 else (across + 6, "")
        marks = [
            path("M", across, y.start, "V", up, "H", x.start, kind="line dashed gold", thickness=1.2),
            token_text(side, up - 26, token, 120, anchor, 13),
            text(side, up - 11, percent(result.weights[place]), f"share {anchor}", 13),
        ]
        drawn += [
            group(marks, rows.only(row)),
            dot(across, up, DOT),
            rect(
                across - ring / 2,
                up - ring / 2,
                ring,
                ring,
                "ring",
                rows.picks(row, f"The share of {label(token)}"),
            ),
        ]
    return svg(HALF, HEIGHT, "Shares against scores", drawn)


def blended(result: Steps, shown: list[int], rows: View) -> Markup:
    pitch = min(PITCH, (HEIGHT - 62) / len(shown))
    top = max(np.abs(result.values[shown]).max(), np.abs(result.blend).max())
    first, shares, left, tall = 18, 112, 130, 30
    width = RIGHT - 2 - left
    drawn: list[Child] = [
        text(shares, HEADINGS, "share", "end"),
        text(left + width / 2, HEADINGS, "its value", "middle"),
    ]
    for row, place in enumerate(shown):
        token, value, y = result.tokens[place], result.values[place], first + (row + 0.5) * pitch
        drawn += [
            row_name(y, token),
            text(shares, y, percent(result.weights[place]), "end share"),
            text(121, y, "×", "middle"),
            strip(left, y - tall / 2, width, tall, value, "neutral pale", top),
            strip(left, y - tall / 2, width, tall, result.weights[place] * value, "", top),
            rect(1, y - pitch / 2, HALF - 2, pitch, "ring", rows.picks(row, f"The value of {label(token)}")),
        ]
    y = first + pitch * len(shown) + 25
    total = [
        path("M", 4, y - 19, "H", RIGHT, kind="line neutral", thickness=1),
        text(120, y, "added up: the mix", "end ink bold"),
        strip(left, y - tall / 2, width, tall, result.blend, "", top),
    ]
    return svg(HALF, HEIGHT, "Each value times its share, and their sum", drawn, total)


def describe(result: Steps, place: int) -> Markup:
    return say(
        "The query of {} scores {} with the key of {}, and takes {} of that token’s value.",
        result.tokens[result.place],
        strong(number(result.scores[place])),
        result.tokens[place],
        strong(percent(result.weights[place])),
    )


def tables(result: Steps, shown: list[int]) -> list[Table]:
    names, size = placed(result.tokens[: result.place + 1]), range(1, len(result.query) + 1)
    steps = {
        "key (place)": names,
        "dot product": rounded(result.dots),
        "score": rounded(result.scores),
        "share (%)": percents(result.weights),
    }
    keys = {f"key of {names[place]}": rounded(result.keys[place]) for place in shown}
    values = {f"value of {names[place]}": rounded(result.values[place]) for place in shown}
    return [
        table(f"The query of {names[-1]} against each key", steps),
        table(
            "The query and the keys that are drawn", {"number": size, "query": rounded(result.query), **keys}
        ),
        table(
            "The mix and the values that are drawn", {"number": size, "mix": rounded(result.blend), **values}
        ),
    ]


def draw(result: Steps, row: int = -1) -> Figure:
    shown = sorted(np.argsort(-result.scores)[:ROWS].tolist())
    rows = View("row", len(shown), row if 0 <= row < len(shown) else int(result.scores[shown].argmax()))
    left_out = len(result.keys) - len(shown)
    rest = percent(float(np.delete(result.weights, shown).sum()))
    panels = [
        panel(
            "Tap the token that looks",
            both_widths(lambda width: chooser(result, width)),
            *hints(result.tokens),
            full=True,
        ),
        panel(
            "1 · Score one key",
            working(result, shown, rows),
            note(f"Each thin bar is one of {len(result.query)} numbers: up for plus, down for minus."),
        ),
        panel(
            "… then all the keys",
            scored(result, shown, rows),
            note(
                f"Not drawn: {counted(left_out, 'lower score')}, with {rest} of the mix."
                if left_out
                else "Tap a key to see its working."
            ),
        ),
        panel(
            "2 · Share",
            shared(result, shown, rows),
            note("Each dot is a key. Softmax puts them on this curve."),
        ),
        panel(
            "3 · Blend",
            blended(result, shown, rows),
            note("Faint: the whole value."),
            key("bar", "the part that is taken"),
        ),
    ]
    return Figure(
        rows.says([describe(result, place) for place in shown]), panels, [rows], tables(result, shown)
    )
