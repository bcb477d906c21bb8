"""Results, as Markdown on standard output."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Target(NamedTuple):
    what: str
    figure: str
    target: str
    met: bool


def amount(value: float, unit: str = "") -> str:
    """Whole from 100 up. Below that, three digits at most."""
    number = f"{value:,.0f}" if value >= 100 or (unit == "ms" and value >= 20) else f"{value:.3g}"
    return number + unit if unit in ("", "×") else f"{number} {unit}"


def _beside(value: float, limit: float, unit: str) -> str:
    """With more digits, if rounding would hide a difference from the limit."""
    rounded = amount(value, unit)
    return rounded.replace(amount(limit), f"{value:.5g}") if rounded == amount(limit, unit) else rounded


def at_most(what: str, value: float, limit: float, unit: str = "") -> Target:
    return Target(
        what, _beside(value, limit, unit), f"≤ {amount(limit, unit)}" if limit else "0", value <= limit
    )


def at_least(what: str, value: float, limit: float, unit: str = "") -> Target:
    return Target(what, _beside(value, limit, unit), f"≥ {amount(limit, unit)}", value >= limit)


def paragraph(text: str) -> None:
    print(text, end="\n\n", flush=True)


def table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    lines = [f"| {' | '.join(map(str, row))} |" for row in [columns, *rows]]
    paragraph("\n".join([lines[0], "|---" * len(columns) + "|", *lines[1:]]))


def verdicts(targets: Iterable[Target]) -> None:
    rows = [(what, figure, target, "met" if met else "**missed**") for what, figure, target, met in targets]
    table(["what", "figure", "target", "result"], rows)
