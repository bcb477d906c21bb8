"""Split a text into tokens, and see each one's number, its vector and the tokens most like it."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Annotated

import numpy as np

from instruments.kit.actions import sets
from instruments.kit.charts import strip
from instruments.kit.figure import Figure, both_widths, key, note, panel
from instruments.kit.markup import Child, Markup
from instruments.kit.parameters import LanguageModel, Text, Whole, last_place
from instruments.kit.sentence import hints, lay_out, token_chip
from instruments.kit.shapes import HALF, rect, svg, text, token_text
from instruments.kit.tables import Table, rounded, table
from instruments.kit.vectors import highest_in_rows
from instruments.kit.words import chip, counted, in_quotes, label, say, signed, strong
from instruments.model import Array, Model, Token
from instruments.model.arithmetic import Matrix

TITLE = "From text to numbers"
SENTENCE = "On Tuesday the purple hedgehog ate seven strawberries"
PRESETS = {
    "A hedgehog": {},
    "Rare words": {"text": "The axolotl is unbelievably cheerful", "place": 7},
    "Numbers": {"text": "In 1969 they flew 384400 kilometres", "place": 2},
    "On Pocket": {"model": "pocket", "place": 4},
}
NEIGHBOURS = 8
SLAB = 256  # rows of the table unpacked at a time

Place = Annotated[int, Whole("Token", 0, last_place)]


@dataclass(frozen=True)
class Neighbour:
    id: int
    token: Token
    cosine: float
    vector: Array = field(repr=False)  # [width]


@dataclass(frozen=True)
class Split:
    tokens: list[Token]  # the start token, then the text's
    ids: list[int]
    place: int
    vocabulary: int  # the rows in the table
    vector: Array  # [width]: the chosen token's row
    neighbours: list[Neighbour]  # nearest first


@lru_cache(2)
def row_lengths(model: Model) -> Array:
    """The length of every vector in the embedding table: [vocabulary]."""
    table = model.weights.table("embed")
    ids = range(table.outputs)
    slabs = (table.rows(list(ids[top : top + SLAB])) for top in ids[::SLAB])  # [row, width]
    return np.sqrt(np.concatenate([np.einsum("rw,rw->r", rows, rows) for rows in slabs]))


def cosines(vector: Array, table: Matrix, lengths: Array) -> Array:
    """1 for a row that points the same way as the vector, 0 at right angles, -1 for the opposite way."""
    products = table.times(vector[None])[0]  # [row]
    return np.asarray(products / np.maximum(lengths * np.linalg.norm(vector), 1e-12))


def tokens(model: LanguageModel, text: Text = SENTENCE, place: Place = 2) -> Split:
    """Cut the text into tokens, look up the chosen one's vector, and find the vectors most like it."""
    pieces = model.tokenize(text)
    ids, table = [token.id for token in pieces], model.weights.table("embed")
    vector = table.rows([ids[place]])[0]  # [width]
    alike = cosines(vector, table, row_lengths(model))  # [vocabulary]
    best = [id for [id], _ in highest_in_rows(alike[None], NEIGHBOURS + 1)]  # one will be the token itself
    neighbours = [
        Neighbour(id, model.tokenizer.token(id), float(alike[id]), table.rows([id])[0])
        for id in best
        if id != ids[place]
    ]
    return Split(pieces, ids, place, len(alike), vector, neighbours[:NEIGHBOURS])


GLIMPSE = 32  # how many numbers of each neighbour's vector are drawn


def chips(result: Split, width: float) -> Markup:
    size = 18 if width > HALF and len(result.tokens) <= 16 else 16  # the narrowest chip must span an id
    spots = lay_out(result.tokens, width, size, top=3, line=size + 36)
    drawn: list[Child] = []
    for place, (token, spot) in enumerate(zip(result.tokens, spots, strict=True)):
        chosen = place == result.place
        drawn += [
            token_chip(place, token, spot, sets(f"{label(token)}, place {place}", chosen, place=place)),
            text(spot.middle, spot.y + size + 23, token.id, "middle ink bold" if chosen else "middle", 10),
        ]
    return svg(width, spots[-1].y + size + 32, "The text as tokens, each above its id", drawn)


def vector_picture(vector: Array) -> Markup:
    """Every number as a bar, in lines that read like a page."""
    lines = 8 if len(vector) > 256 else 4
    left, top, pitch, tallest = 30, 40, 288 / lines, float(np.abs(vector).max())
    first = ", ".join(signed(float(number), 3) for number in vector[:5])
    drawn: list[Child] = [text(0, 14, f"{first}, …", "mono", 13)]
    for line, numbers in enumerate(np.array_split(vector, lines)):
        y = top + line * pitch
        drawn.append(text(left - 6, y + pitch / 2, line * len(numbers) + 1, "end", 11))
        drawn.append(strip(left, y - 4, HALF - left, pitch + 8, numbers, "gold", tallest))
    return svg(HALF, top + lines * pitch + 4, "The chosen token’s vector, one bar for each number", drawn)


def neighbours_picture(result: Split) -> Markup:
    token, headings, top, pitch = result.tokens[result.place], 10, 22, 34
    names, strips, bars, full, thick = 118, 126, 250, 94, 14
    rows = [Neighbour(token.id, token, 1, result.vector), *result.neighbours]
    tallest = max(float(np.abs(row.vector[:GLIMPSE]).max()) for row in rows)
    drawn: list[Child] = [
        text(strips, headings, f"first {GLIMPSE} numbers"),
        text(bars, headings, "likeness, 0 to 1"),
    ]
    for index, row in enumerate(rows):
        y, hue = top + index * pitch, "" if index else "gold"
        drawn += [
            token_text(names, y + pitch / 2, row.token, names, "end spaced", 13),
            strip(strips, y + 1, 112, pitch - 2, row.vector[:GLIMPSE], hue or "neutral", tallest),
            rect(bars, y + (pitch - thick) / 2, full, thick, "track"),
            rect(bars, y + (pitch - thick) / 2, full * max(row.cosine, 0), thick, f"bar {hue}"),
            text(HALF - 1, y + pitch / 2, f"{row.cosine:.2f}", "end ink"),
        ]
    return svg(HALF, top + len(rows) * pitch + 4, "The tokens whose vectors are most alike", drawn)


def tables(result: Split) -> list[Table]:
    name, near = in_quotes(result.tokens[result.place]), result.neighbours
    split = {"place": range(len(result.ids)), "token (· is a space)": result.tokens, "id": result.ids}
    alike = {
        "token (· is a space)": [each.token for each in near],
        "id": [each.id for each in near],
        "likeness (1 is a perfect match)": rounded([each.cosine for each in near], 3),
    }
    vector = {"number": range(1, len(result.vector) + 1), "value": rounded(result.vector, 3)}
    return [
        table("The text as tokens", split),
        table(f"The tokens most like {name}", alike),
        table(f"The vector of {name}", vector),
    ]


def draw(result: Split) -> Figure:
    token, nearest = result.tokens[result.place], result.neighbours[0].token
    twins = label(token) == label(nearest)  # they differ only by a space, so it has to show
    readout = say(
        "The text makes {}. {} is number {}, and the token most like it is {}.",
        strong(counted(len(result.tokens) - 1, "token")),
        chip(token, space=twins),
        strong(str(token.id)),
        chip(nearest, space=twins),
    )
    notes = [note(f"Under each token is its id: its place on a list of {result.vocabulary:,}.")]
    scraps = any("\\x" in neighbour.token for neighbour in result.neighbours)
    notes += [note("Every text gets a start token. We do not count it."), *hints(result.tokens)]
    panels = [
        panel("Tap a token", both_widths(lambda width: chips(result, width)), *notes, full=True),
        panel(
            "The tokens most like it",
            neighbours_picture(result),
            key("bar", f"how well all {len(result.vector)} numbers match: 1 is a perfect match"),
            note("A dot (·) marks a space before the word."),
            note("\\x marks a piece of a character") if scraps else None,
        ),
        panel(
            f"Its vector: {len(result.vector)} numbers",
            vector_picture(result.vector),
            key("bar gold", "one bar for each number: up is plus, down is minus"),
        ),
    ]
    return Figure(readout, panels, tables=tables(result))
