"""The guess after each block, as a ladder and a table. `readings.py` works it out."""

from collections.abc import Collection, Sequence

from .actions import View
from .forecasts import guess_columns
from .markup import Child, Markup
from .readings import Reading, read_stream
from .shapes import HALF, group, path, rect, shade, svg, text, token_text
from .tables import Table, rounded, table
from .tower import BOTTOM, TALLEST, TOP
from .words import percent

# An instrument imports both halves from here.
__all__ = ["Reading", "ladder", "lens_table", "read_stream"]


def ladder(readings: Sequence[Reading], cut: Collection[int], blocks: View | None = None) -> Markup:
    """The two best guesses after each block, level with the floors of a tower. `blocks` picks a row."""
    pitch = (BOTTOM - TOP) / len(readings)
    height, left, width = min(pitch - 4, TALLEST), 66, 154
    stream, headings, ring_left = 18, 10, 38
    middles = [BOTTOM - (layer + 0.5) * pitch for layer in range(len(readings))]
    largest = max(reading.size for reading in readings)
    edge = [(1 + 15 * reading.size / largest, y) for reading, y in zip(readings, middles, strict=True)]
    edge = [(1, BOTTOM), *edge, (edge[-1][0], TOP)]
    outline = [*((stream - half, y) for half, y in edge), *((stream + half, y) for half, y in reversed(edge))]
    drawn: list[Child] = [
        path("M", *(number for point in outline for number in point), "Z", kind="bar neutral faint"),
        text(left - 6, headings, "after block", "end"),
        text(left + width / 2, headings, "first choice", "middle"),
        text(left + width * 1.5 + 4, headings, "second choice", "middle"),
        text(0, BOTTOM + 9, "↑ the stream, drawn wider as its numbers grow"),
    ]
    for layer, (reading, y) in enumerate(zip(readings, middles, strict=True)):
        drawn.append(text(left - 8, y, layer, "end share changed" if layer in cut else "end"))
        for x, guess in zip((left, left + width + 4), reading.guesses, strict=False):
            box = rect(x, y - height / 2, width, height, "hatch" if layer in cut else None)
            word = token_text(x + 8, y, guess.token, width - 52, "spaced", 12.5)
            share = text(x + width - 6, y, percent(guess.probability), "end")
            drawn.append(
                box if layer in cut else group(box, word, share, shade(guess.probability), class_="cell")
            )
        if blocks:
            choice = blocks.picks(layer, f"After block {layer}")
            drawn.append(rect(ring_left, y - height / 2 - 2, HALF - ring_left, height + 4, "ring", choice))
    return svg(HALF, BOTTOM + 18, "The best guesses after each block", drawn)


def lens_table(readings: Sequence[Reading], cut: Collection[int], choices: int = 2) -> Table:
    columns = {
        "after block": range(len(readings)),
        "cut": [layer in cut for layer in range(len(readings))] if cut else None,
        **guess_columns([reading.guesses[:choices] for reading in readings]),
        "length of the last token’s vector": rounded([reading.size for reading in readings], 1),
    }
    return table("The best guesses after each block (· is a space)", columns)
