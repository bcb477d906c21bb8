"""A figure's numbers, for a spreadsheet or for a reader who cannot see the picture."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from instruments.model import Token

from .words import label

Cell = str | float | None
NEXT = "next token (· is a space)"


class Table(NamedTuple):
    title: str
    columns: list[str]
    rows: list[list[Cell]]  # the first cell of a row names it


def _cell(value: object) -> Cell:
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Token):
        return label(value, space=True)
    return value if value is None or isinstance(value, int) else str(value)


def table(title: str, columns: Mapping[str, Any]) -> Table:
    """From each column's name and cells. A column that is None is left out, and NaN is an empty cell."""
    kept = {name: map(_cell, cells) for name, cells in columns.items() if cells is not None}
    return Table(title, list(kept), [list(row) for row in zip(*kept.values(), strict=True)])


def grid(title: str, corner: str, down: Iterable[object], across: Iterable[str], cells: list[Any]) -> Table:
    """From cells [row, column], with names `down` the side and `across` the top."""
    rows = [[_cell(cell) for cell in (name, *row)] for name, row in zip(down, cells, strict=True)]
    return Table(title, [corner, *across], rows)


def facts(title: str, values: Mapping[str, object]) -> Table:
    return table(title, {"what": values.keys(), "value": values.values()})


def rounded(numbers: ArrayLike, decimals: int = 2) -> Any:
    """As lists of the same shape, or one number."""
    return (np.round(np.asarray(numbers, dtype=float), decimals) + 0.0).tolist()  # adding 0 turns -0 into 0


def percents(shares: ArrayLike, decimals: int = 1) -> Any:
    return rounded(100 * np.asarray(shares, dtype=float), decimals)


def significant(numbers: Iterable[float], figures: int = 3) -> list[float]:
    """For numbers that can be tiny or huge."""
    return [float(f"{number:.{figures}g}") for number in numbers]


def placed(tokens: Sequence[Token]) -> list[str]:
    """Names such as "it (7)", which tell the repeats in a text apart."""
    return [f"{label(token)} ({place})" for place, token in enumerate(tokens)]
