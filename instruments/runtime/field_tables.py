"""Tables made from a result's fields, for an instrument that gives none of its own."""

import dataclasses
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

import numpy as np

from instruments.kit.tables import Table, facts, grid, significant, table

MOST_ROWS, MOST_COLUMNS = 256, 32


def _parts(value: Any) -> dict[str, Any] | None:
    """What a dataclass, a named tuple or a dict holds, by name."""
    if dataclasses.is_dataclass(value):
        return {f.name.replace("_", " "): getattr(value, f.name) for f in dataclasses.fields(value) if f.repr}
    if isinstance(value, Mapping):
        return {str(name): part for name, part in islice(value.items(), MOST_ROWS)}
    return value._asdict() if hasattr(value, "_asdict") else None


def _is_list(value: Any) -> bool:
    return isinstance(value, list | tuple | range) or (isinstance(value, np.ndarray) and value.ndim > 0)


def _leaves(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    """Single values, lists and lists of lists. A list of records becomes a list for each of their fields."""
    if (parts := _parts(value)) is not None:
        for key, part in parts.items():
            yield from _leaves(f"{name} {key}".strip(), part)
    elif not _is_list(value) or not len(value):
        yield name or "result", None if _is_list(value) else value
    elif keys := _parts(value[0]):
        records = [_parts(item) or {} for item in value]
        yield from _leaves(name, {key: [record.get(key) for record in records] for key in keys})
    elif _is_list(value[0]) and len(value[0]) and (_is_list(value[0][0]) or _parts(value[0][0])):
        yield from _leaves(f"{name} (the first of {len(value)})", value[0])
    else:
        yield name or "result", value


def _short(value: Any) -> Any:
    if isinstance(value, float | np.floating):
        return significant([float(value)], 4)[0] if abs(float(value)) < 1000 else np.rint(value)
    return value


def _first(count: int, most: int, noun: str) -> str:
    return f", the first {most} of {count:,} {noun}" if count > most else ""


def _columns(lists: Mapping[str, Any], length: int) -> Table:
    columns = {name: map(_short, cells[:MOST_ROWS]) for name, cells in lists.items()}
    title = ", ".join(lists) + _first(length, MOST_ROWS, "rows")
    return table(title, {"no.": range(length)[:MOST_ROWS], **columns})


def _rows(name: str, value: Any) -> Table:
    rows = [row if _is_list(row) else [row] for row in value[: 2 * MOST_COLUMNS]]
    width = max(map(len, rows))
    kept = range(width)[:MOST_COLUMNS]
    cells = [[_short(row[column]) if column < len(row) else None for column in kept] for row in rows]
    title = name + _first(len(value), len(rows), "rows") + _first(width, MOST_COLUMNS, "columns")
    return grid(title, "row", range(len(rows)), [f"column {column}" for column in kept], cells)


def field_tables(result: object) -> list[Table]:
    """One table for the single values, one for the lists of each length, and one for each grid."""
    single: dict[str, object] = {}
    by_length: dict[int, dict[str, Any]] = {}
    grids = []
    for name, value in _leaves("", result):
        if not _is_list(value):
            single[name] = _short(value)
        elif _is_list(value[0]):
            grids.append(_rows(name, value))
        else:
            by_length.setdefault(len(value), {})[name] = value
    lists = [_columns(columns, length) for length, columns in by_length.items()]
    return ([facts("The result", single)] if single else []) + lists + grids
