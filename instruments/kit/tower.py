"""The tower of blocks beside its stream, and the parts in it that a reader can take out."""

from collections.abc import Callable, Collection, Sequence

from instruments.model import Token

from .figure import key, sweep_button
from .markup import Attributes, Child, Markup
from .shapes import HALF, group, path, rect, svg, text
from .tables import Table, percents, table
from .words import in_quotes, percent, say

TOP, BOTTOM = 26, 362
TALLEST = 38  # of one block
BARS, BAR_LENGTH, BAR_HEIGHT = 206, 134, 12  # beside the blocks


def part(
    x: float, y: float, width: float, height: float, name: Child, off: bool, action: Attributes
) -> Markup:
    """A labelled button with its middle height at y."""
    return group(
        rect(x, y - height / 2, width, height),
        text(x + width / 2, y, name, "middle", 12.5),
        action,
        class_="cell part off" if off else "cell part",
    )


def tower(
    layers: int,
    floor: Callable[[int, float, float, float], Child],
    gone: Collection[int],
    stream: float = 30,
    alone: Sequence[float] | None = None,
    heading: str = "",
) -> Markup:
    """`floor(layer, x, y, height)` draws one block. Those in `gone` are unplugged from the stream.

    `alone` is a chance for each block, drawn as bars under `heading`.
    """
    pitch, wire = (BOTTOM - TOP) / layers, 28
    drawn: list[Child] = [
        path("M", stream, BOTTOM + 10, "V", 16, kind="stream"),
        path("M", stream - 10, 18, "l", 10, -16, "l", 10, 16, "Z", kind="arrow"),
        text(stream + 16, 10, "forecast"),
        text(stream + 16, BOTTOM + 9, "your words"),
        text(stream - 20, (TOP + BOTTOM) / 2, "the residual stream", "middle", turn=-90),
    ]
    for layer in range(layers):
        y, height = BOTTOM - (layer + 0.5) * pitch, min(pitch - 4, TALLEST)
        wires = ("M", stream, y + height / 5, "h", wire, "m", 0, -height * 2 / 5, "h", -wire)
        drawn.insert(0, path(*wires, kind="wire gone" if layer in gone else "wire"))
        drawn.append(floor(layer, stream + (1.5 * wire if layer in gone else wire), y, height))
        if alone:
            drawn += [
                rect(BARS, y - BAR_HEIGHT / 2, BAR_LENGTH, BAR_HEIGHT, "track"),
                rect(BARS, y - BAR_HEIGHT / 2, BAR_LENGTH * alone[layer], BAR_HEIGHT, "bar"),
                text(HALF - 1, y, percent(alone[layer]), "end"),
            ]
    return svg(HALF, BOTTOM + 18, "The tower of blocks", drawn, text(BARS, 10, heading) if alone else None)


def sweep_legend(alone: Sequence[float] | None, followed: Child, offer: str) -> Markup:
    """What the bars mean or, until they are worked out, a button that asks for them."""
    if alone:
        return key("bar", say("the chance of {}", followed))
    return sweep_button(offer)


def tower_table(
    noun: str, verb: str, layers: int, gone: Collection[int], alone: Sequence[float] | None, followed: Token
) -> Table:
    """`noun` and `verb` are like "block" and "cut"."""
    columns = {
        noun: range(layers),
        verb: [layer in gone for layer in range(layers)],
        f"chance of {in_quotes(followed)} with only this one {verb} (%)": percents(alone, 2)
        if alone
        else None,
    }
    return table(f"Each {noun}", columns)
