"""A text as a row of tokens: on one line with arcs when it fits, otherwise wrapped and shaded."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from instruments.model import Array, Token

from .actions import View
from .figure import both_widths, note, panel
from .markup import Attributes, Child, Markup
from .shapes import LETTER, group, path, rect, svg, text, token_text
from .words import columns, label, percent

SMALLEST, LARGEST = 10.5, 16  # type sizes for a text on one line
LOFT = 92  # room above the line for arcs


class Spot(NamedTuple):
    """Where one token goes."""

    x: float
    y: float
    width: float
    size: float

    @property
    def middle(self) -> float:
        return self.x + self.width / 2

    @property
    def height(self) -> float:
        return self.size + 13


def lay_out(tokens: Sequence[Token], width: float, size: float, top: float, line: float) -> list[Spot]:
    """Left to right, wrapping. A token that carries on a word sits close against the one before."""
    spots, x, y = [], 2.0, top
    for place, token in enumerate(tokens):
        room = max(columns(label(token, place == 1)) * LETTER * size + size * 0.55, size * 1.9)
        room = min(room, width - 4)
        if place:
            x += size * (0.36 if place == 1 or token.whole[0] == " " else 0.12)
        if x + room > width - 2:
            x, y = 2, y + line
        spots.append(Spot(x, y, room, size))
        x += room
    return spots


def token_chip(place: int, token: Token, spot: Spot, *attributes: Attributes) -> Markup:
    kind = "middle spaced" if place == 1 else "middle"  # a text's first word has no space as a rule
    words = token_text(spot.middle, spot.y + spot.height / 2, token, spot.width, kind, spot.size)
    return group(rect(spot.x, spot.y, spot.width, spot.height), words, *attributes, class_="cell")


def _on_one_line(tokens: Sequence[Token], width: float) -> list[Spot] | None:
    if lay_out(tokens, width, SMALLEST, LOFT, line=1)[-1].y > LOFT:
        return None
    sizes = np.arange(LARGEST, SMALLEST - 0.1, -0.5).tolist()
    tries = (lay_out(tokens, width, size, LOFT, line=1) for size in sizes)
    spots = next(spots for spots in tries if spots[-1].y == LOFT)
    spare = width - 2 - spots[-1].x - spots[-1].width
    gap = min(spare / len(spots), 34)
    first = (spare - gap * (len(spots) - 1)) / 2
    return [spot._replace(x=spot.x + first + gap * i) for i, spot in enumerate(spots)]


def _arc(query: Spot, key: Spot, weight: float, span: float, kind: str) -> Markup:
    a, b, y = query.middle, key.middle, query.y
    rise = (LOFT - 12) * 4 / 3 * (0.25 + 0.75 * (abs(a - b) / span) ** 0.7)  # a curve reaches 3/4 of this
    thickness = 0.6 + weight * query.size * 0.8
    if a == b:
        return path(
            "M", a - 4, y, "C", a - 20, y - 38, a + 20, y - 38, a + 4, y, kind=kind, thickness=thickness / 2
        )
    return path("M", a, y, "C", a, y - rise, b, y - rise, b, y, kind=kind, thickness=thickness)


def _looking(tokens: Sequence[Token], weights: Array, rows: View, masked: bool, width: float) -> Markup:
    line = _on_one_line(tokens, width)
    spots = line or lay_out(tokens, width, 13, top=3, line=44)
    shares = np.where(np.tri(len(tokens), dtype=bool) | (not masked), weights, -0.01)
    drawn: list[Child] = []
    for query, row in enumerate(weights):
        marks = []
        for key in np.argsort(row)[np.sort(row) >= (0.005 if line else 0.02)]:
            spot, peeks = spots[key], " changed" if key > query else ""
            if line:
                kind = f"arc{' faint' if row[key] < 0.15 else ''}{peeks}"
                marks.append(_arc(spots[query], spot, row[key], spots[-1].middle - spots[0].middle, kind))
            below = spot.y + spot.height + 10
            marks.append(text(spot.middle, below, percent(row[key]), f"middle share{peeks}", spot.size * 0.8))
        drawn.append(group(marks, rows.only(query)))
    for place, (token, spot) in enumerate(zip(tokens, spots, strict=True)):
        picks = rows.picks(place, f"{label(token)}, place {place}")
        drawn.append(token_chip(place, token, spot, picks, rows.shades(shares[:, place].tolist())))
    return svg(
        width, spots[-1].y + spots[-1].height + 20, "The text, and where the chosen token looks", drawn
    )


def looking(
    tokens: Sequence[Token], weights: Array, rows: View, masked: bool = True, tools: Child = None
) -> Markup:
    """A panel that shows the chosen row of `weights` [query, key] over the text."""
    masked = masked and not np.triu(weights, 1).any()  # edited code may let the future through
    picture = both_widths(lambda width: _looking(tokens, weights, rows, masked, width))
    return panel("Tap a token", picture, *hints(tokens), full=True, tools=tools)


def hints(tokens: Sequence[Token]) -> list[Markup]:
    """A legend entry for the pieces of characters, if a text has any."""
    hint = "Small numbers mark the pieces of a character that takes several tokens."
    return [note(hint)] if any(token.piece for token in tokens) else []
