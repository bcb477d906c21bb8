"""The square that crosses every token with every other."""

from collections.abc import Callable, Sequence

import numpy as np

from instruments.model import Array, Token

from .actions import View
from .markup import Child, Markup
from .shapes import HALF, group, path, pixels, rect, shade, svg, text, token_text
from .tables import Cell, Table, grid, placed, rounded, table
from .vectors import highest_in_rows
from .words import label

LEFT, TOP, SIDE = 76, 74, 292
NUMBERED, LABELLED = 12, 26  # the most tokens that leave room for numbers in cells, and for labels
TABLED, HIGHEST = 32, 3  # the most tokens in a table of every cell, and the cells a row keeps beyond that


def _axes(tokens: Sequence[Token], cell: float) -> list[Child]:
    drawn: list[Child] = [
        text(LEFT, 7, "is looked at (key) →", "key"),
        text(6, TOP + SIDE, "← looks (query)", "query", turn=-90),
    ]
    if len(tokens) > LABELLED:
        for place in range(0, len(tokens), 10 if len(tokens) <= 80 else 50):
            middle = (place + 0.5) * cell
            drawn += [
                text(LEFT + middle, TOP - 10, place, "key middle"),
                text(LEFT - 6, TOP + middle, place, "query end"),
            ]
        return [*drawn, text(LEFT, 24, "tokens are numbered by place")]
    size, turn = min(11.5, cell * 0.85), -60 if len(tokens) <= NUMBERED else -90
    for place, token in enumerate(tokens):
        middle = (place + 0.5) * cell
        drawn.append(
            token_text(LEFT + middle - (3 if turn == -60 else 0), TOP - 6, token, 54, "key", size, turn)
        )
        drawn.append(token_text(LEFT - 6, TOP + middle, token, 56, "query end", size))
    return drawn


def square(
    tokens: Sequence[Token],
    shares: Array,
    number: Callable[[int, int], str],
    rows: View,
    masked: bool,
    hidden: str = "",
    kind: str = "",
) -> Markup:
    """Cells [query, key] shaded by `shares`, each showing `number(query, key)` where there is room.

    With `masked`, the future is hatched and shows `hidden`. Without, it is outlined as a change.
    """
    count = len(tokens)
    cell = SIDE / count
    gap = min(2.0, cell / 10)
    cells: list[Child] = []
    if count > LABELLED:
        cells.append(path("M", LEFT, TOP, "h", SIDE, "v", SIDE, "Z", kind="hatch") if masked else None)
        floor = np.maximum(shares, 0.04)
        cells.append(pixels(LEFT, TOP, SIDE, SIDE, np.tril(floor) if masked else floor))
    else:
        for query, key in np.ndindex(count, count):
            x, y, covered = LEFT + key * cell, TOP + query * cell, masked and key > query
            words = "" if count > NUMBERED else hidden if covered else number(query, key)
            size = min(13, cell * 0.42, cell * 1.45 / max(len(words), 1))
            box = rect(x + gap / 2, y + gap / 2, cell - gap, cell - gap, "hatch" if covered else None)
            inside = text(x + cell / 2, y + cell / 2, words, "middle", size) if words else None
            future = "cell changed" if key > query else f"cell {kind}"
            cells.append(
                group(box, inside)
                if covered
                else group(box, inside, shade(float(shares[query, key])), class_=future)
            )
    choices = [
        rect(
            LEFT - 1,
            TOP + place * cell - 0.5,
            SIDE + 2,
            cell + 1,
            "ring",
            rows.picks(place, f"Row of {label(token)}"),
        )
        for place, token in enumerate(tokens)
    ]
    return svg(HALF, HALF - 8, "Queries by keys", _axes(tokens, cell), cells, choices)


def weight_square(
    tokens: Sequence[Token], weights: Array, rows: View, masked: bool = True, hidden: str = ""
) -> Markup:
    """Attention weights, as points out of 100."""
    masked = masked and not np.triu(weights, 1).any()  # edited code may let the future through
    return square(
        tokens, weights, lambda query, key: f"{100 * weights[query, key]:.0f}", rows, masked, hidden
    )


def square_table(
    title: str, tokens: Sequence[Token], values: Array, masked: bool, unit: str = "score", decimals: int = 2
) -> Table:
    """Cells [query, key], with the masked ones empty. Of a long text, only each row's highest."""
    names, corner = placed(tokens), "token that looks (place)"
    seen = np.where(np.tri(len(tokens), dtype=bool), values, -np.inf) if masked else values
    if len(tokens) <= TABLED:
        empty = "; a masked cell is empty" if masked else ""
        return grid(
            f"{title}: each row’s {unit} for each column{empty}",
            corner,
            names,
            names,
            rounded(seen, decimals),
        )
    columns: dict[str, list[Cell]] = {corner: list(names)}
    for rank, (keys, highest) in enumerate(highest_in_rows(seen, HIGHEST), 1):
        columns[f"key {rank}"] = [
            names[key] if there else None for key, there in zip(keys, highest > -np.inf, strict=True)
        ]
        columns[f"key {rank}’s {unit}"] = rounded(highest, decimals)
    return table(f"{title}: only the {HIGHEST} highest in each row of {len(tokens)}", columns)


def weight_table(title: str, tokens: Sequence[Token], weights: Array, masked: bool = True) -> Table:
    return square_table(title, tokens, 100 * weights, masked, "share (%)", decimals=1)
