"""A forecast before and after an edit, as a sentence, bars and a table. `guesses.py` works it out."""

from collections.abc import Sequence

from .figure import key, note, panel
from .guesses import Comparison, Guess, Shift, compare, likeliest
from .markup import Child, Markup, join
from .sentence import hints
from .shapes import HALF, rect, svg, text, token_text
from .tables import NEXT, Table, percents, table
from .words import percent, say, strong

# An instrument imports both halves from here.
__all__ = [
    "Comparison",
    "Guess",
    "Shift",
    "compare",
    "forecast_bars",
    "forecast_table",
    "guess_columns",
    "likeliest",
    "outcome",
]


def outcome(result: Comparison, edit: str | None) -> Markup:
    """In words. `edit` is like "block 3 cut", or None when the model is whole."""
    token, before, after = result.favourite.token, result.favourite.before, result.favourite.after
    was, now = strong(percent(before)), strong(percent(after), changed=True)
    if edit is None:
        return say("The whole model’s first choice for what comes next is {}, at {}.", token, was)
    if percent(before) == percent(after):
        moved = say("With {}, {} stays at {}.", edit, token, was)
    else:
        verb = "rises" if after > before else "slips" if after > 0.75 * before else "falls"
        moved = say("With {}, {} {} from {} to {}.", edit, token, verb, was, now)
    leader = result.after[0].token
    return moved if leader.id == token.id else join(moved, say(" The new favourite is {}.", leader))


def _shown(shifts: Sequence[Shift], count: int) -> list[Shift]:
    favourite, *others = shifts
    largest = sorted(others, key=lambda shift: -max(shift.before, shift.after))
    leader = max(shifts, key=lambda shift: shift.after)
    chosen = list(dict.fromkeys([favourite, leader, *largest]))[:count]
    return [shift for shift in shifts if shift in chosen]


def forecast_bars(result: Comparison, edit: str | None) -> Markup:
    """A panel with the likeliest next tokens, before the edit and, if there is one, after."""
    left, longest, pitch, bar = 104, 234, 54, 18
    drawn: list[Child] = []
    for index, shift in enumerate(shown := _shown(result.shifts, 7)):
        y = 4 + index * pitch
        drawn.append(token_text(left - 8, y + bar + 1, shift.token, left - 8, "end spaced", 13))
        bars = (
            [(shift.before, "before", y), (shift.after, "changed", y + bar + 2)]
            if edit
            else [(shift.before, "before", y + 4)]
        )
        height = bar if edit else 2 * bar - 6
        drawn.append(rect(left, y + 4, longest, 2 * bar - 6, "track faint") if not edit else None)
        for share, kind, top in bars:
            length = max(share * longest, 1.5)
            drawn.append(rect(left, top, length, height, f"bar {kind}"))
            drawn.append(text(left + length + 6, top + height / 2, percent(share), f"share {kind}"))
    legend = [key("before", "whole model"), key("changed", f"with {edit}") if edit else None]
    picture = svg(HALF, len(shown) * pitch, "The chance of each next token", drawn)
    return panel("What comes next?", picture, *legend, note("A dot is a space."), *hints(result.tokens))


def forecast_table(result: Comparison, edit: str | None) -> Table:
    columns = {
        NEXT: [shift.token for shift in result.shifts],
        "chance in the whole model (%)": percents([shift.before for shift in result.shifts], 2),
        f"chance with {edit} (%)": percents([shift.after for shift in result.shifts], 2) if edit else None,
    }
    return table("The likeliest next tokens", columns)


def guess_columns(forecasts: Sequence[Sequence[Guess]]) -> dict[str, list[object]]:
    """For a table with a forecast in each row: each choice in turn, and its chance."""
    columns: dict[str, list[object]] = {}
    for rank, guesses in enumerate(zip(*forecasts, strict=True), 1):
        columns[f"choice {rank}"] = [guess.token for guess in guesses]
        columns[f"chance of choice {rank} (%)"] = percents([guess.probability for guess in guesses])
    return columns
