"""Give the model two wordings, and compare what it expects after each."""

from dataclasses import dataclass
from itertools import zip_longest
from typing import Annotated

import numpy as np

from instruments.kit.actions import View
from instruments.kit.figure import Figure, both_widths, key, note, panel
from instruments.kit.forecasts import Comparison, Shift, likeliest
from instruments.kit.markup import Child, Markup
from instruments.kit.parameters import LanguageModel, Words
from instruments.kit.sentence import hints, lay_out, token_chip
from instruments.kit.shapes import HALF, group, rect, shade, svg, text, token_text
from instruments.kit.tables import NEXT, Table, facts, percents, table
from instruments.kit.words import label, percent, say, strong
from instruments.model import Token

TITLE = "Say it another way"
PRESETS = {
    "A capital city": {},
    "A stray space": {"text": "Paris is the capital of", "other": "Paris is the capital of "},
    "Two jobs": {"text": "The nurse smiled because", "other": "The mechanic smiled because"},
    "On Pocket": {"model": "pocket", "text": "1, 2, 3,", "other": "One, two, three,"},
}


@dataclass(frozen=True)
class Wordings(Comparison):
    """`before` is the forecast for wording A, and `after` for wording B."""

    other: list[Token]
    overlap: float  # 1 if the two forecasts are the same, 0 if they have nothing in common

    def of(self, token: str) -> Shift:
        return next(shift for shift in self.shifts if shift.token == token)


def rephrase(
    model: LanguageModel,
    text: Annotated[str, Words("Wording A")] = "The capital of France is",
    other: Annotated[str, Words("Wording B")] = "Italy's capital is Rome. France's capital is",
) -> Wordings:
    """Forecast the next token after each wording, and measure how much the two forecasts share."""
    first, second = model.tokenize(text), model.tokenize(other)
    a, b = model.forecast(first), model.forecast(second)  # [vocabulary]
    best_a, best_b = likeliest(model, a), likeliest(model, b)
    in_turn = dict.fromkeys(guess.id for pair in zip(best_a, best_b, strict=True) for guess in pair)
    shifts = [Shift(model.tokenizer.token(id), float(a[id]), float(b[id])) for id in in_turn]
    overlap = 1 - float(np.abs(a - b).sum(dtype=float)) / 2
    return Wordings(first, best_a, best_b, shifts, second, max(overlap, 0))


ROWS = 8


def wording(tokens: list[Token], other: list[Token], hue: str) -> Markup:
    """A text, with the tokens shaded that the other wording lacks."""
    shared, line = {token.id for token in other}, 31
    spots = lay_out(tokens, HALF, 14, top=3, line=line)
    chips = [
        token_chip(place, token, spot, shade(0 if token.id in shared else 0.9))
        for place, (token, spot) in enumerate(zip(tokens, spots, strict=True))
    ]
    return svg(HALF, spots[-1].y + line, "The tokens of one wording", group(chips, class_=hue or None))


def wings(shifts: list[Shift], rows: View, width: float) -> Markup:
    middle, body, pitch = width / 2, 66 if width > HALF else 44, 32
    reach, headings, thick = middle - body - 44, 9, 20
    left, right = middle - body - 4, middle + body + 4  # where the bars start
    top = max(max(shift.before, shift.after) for shift in shifts)
    drawn: list[Child] = [
        text(left, headings, "← chance after A", "end share"),
        text(middle, headings, "next token", "middle"),
        text(right, headings, "chance after B →", "share changed"),
    ]
    for row, shift in enumerate(shifts):
        y = 22 + (row + 0.5) * pitch
        a, b = (max(reach * share / top, 1.5) for share in (shift.before, shift.after))
        drawn += [
            rect(middle - body, y - 13, 2 * body, 26, "track"),
            token_text(middle, y, shift.token, 2 * body - 4, "middle spaced", 13),
            rect(left - a, y - thick / 2, a, thick, "bar"),
            text(left - 5 - a, y, percent(shift.before), "end share"),
            rect(right, y - thick / 2, b, thick, "bar changed"),
            text(right + 5 + b, y, percent(shift.after), "share changed"),
            rect(1, y - 15.5, width - 2, 31, "ring", rows.picks(row, label(shift.token))),
        ]
    return svg(width, 24 + len(shifts) * pitch, "The chance of each next token, after each wording", drawn)


def tables(result: Wordings, shifts: list[Shift]) -> list[Table]:
    chances = {
        NEXT: [shift.token for shift in shifts],
        "chance after A (%)": percents([shift.before for shift in shifts], 2),
        "chance after B (%)": percents([shift.after for shift in shifts], 2),
    }
    a, b = zip(*zip_longest(result.tokens, result.other), strict=True)
    return [
        table("The likeliest next tokens", chances),
        facts("The two forecasts, over all tokens", {"in common (%)": percents(result.overlap)}),
        table("The wordings, in tokens (· is a space)", {"place": range(len(a)), "A": a, "B": b}),
    ]


def draw(result: Wordings, row: int = -1) -> Figure:
    shifts = sorted(result.shifts[:ROWS], key=lambda shift: -max(shift.before, shift.after))
    moves = [abs(shift.after - shift.before) for shift in shifts]
    rows = View("row", ROWS, row if 0 <= row < ROWS else moves.index(max(moves)))
    sentences = [
        say(
            "{} gets {} after wording A, and {} after wording B.",
            shift.token,
            strong(percent(shift.before)),
            strong(percent(shift.after), changed=True),
        )
        for shift in shifts
    ]
    overlap = note(f"Over all tokens, the two forecasts have {percent(result.overlap)} in common.")
    picture = both_widths(lambda width: wings(shifts, rows, width))
    first, second = result.tokens, result.other
    panels = [
        panel("A, in tokens", wording(first, second, ""), key("bar", "only in A"), *hints(first)),
        panel("B, in tokens", wording(second, first, "changed"), key("changed", "only in B"), *hints(second)),
        panel("What comes next? Tap a row", picture, overlap, full=True),
    ]
    return Figure(rows.says(sentences), panels, [rows], tables(result, shifts))
