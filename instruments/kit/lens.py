"""The logit lens: a forecast read from the stream part of the way up the tower."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from instruments.model import Model, Run, Token
from instruments.model.arithmetic import softmax

from .actions import View
from .forecasts import Guess, guess_columns, likeliest
from .markup import Child, Markup
from .shapes import HALF, group, path, rect, shade, svg, text, token_text
from .tables import Table, rounded, table
from .tower import BOTTOM, TOP
from .words import percent


@dataclass(frozen=True)
class Reading:
    guesses: list[Guess]  # the likeliest next tokens, if the tower ended here
    chance: float  # of the token that is being followed
    size: float  # the length of the last token's vector


def read_stream(model: Model, run: Run, followed: Token) -> list[Reading]:
    """The last token's vector after each block, scored as if it had reached the top."""
    vectors = np.stack([layer.stream[-1] for layer in run.layers])  # [layer, width]
    forecasts = softmax(model.logits(vectors))  # [layer, vocabulary]
    return [
        Reading(likeliest(model, forecast, 6), float(forecast[followed.id]), float(np.linalg.norm(vector)))
        for vector, forecast in zip(vectors, forecasts, strict=True)
    ]


def ladder(readings: Sequence[Reading], cut: Collection[int], blocks: View | None = None) -> Markup:
    """The two best guesses after each block, level with the floors of a tower. `blocks` picks a row."""
    pitch = (BOTTOM - TOP) / len(readings)
    height, left, width = min(pitch - 4, 38), 66, 154
    middles = [BOTTOM - (layer + 0.5) * pitch for layer in range(len(readings))]
    largest = max(reading.size for reading in readings)
    edge = [(1 + 15 * reading.size / largest, y) for reading, y in zip(readings, middles, strict=True)]
    edge = [(1, BOTTOM), *edge, (edge[-1][0], TOP)]
    outline = [*((18 - half, y) for half, y in edge), *((18 + half, y) for half, y in reversed(edge))]
    drawn: list[Child] = [
        path("M", *(number for point in outline for number in point), "Z", kind="bar neutral faint"),
        text(left - 6, 10, "after block", "end"),
        text(left + width / 2, 10, "first choice", "middle"),
        text(left + width * 1.5 + 4, 10, "second choice", "middle"),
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
            drawn.append(rect(38, y - height / 2 - 2, HALF - 38, height + 4, "ring", choice))
    return svg(HALF, BOTTOM + 18, "The best guesses after each block", drawn)


def lens_table(readings: Sequence[Reading], cut: Collection[int], choices: int = 2) -> Table:
    columns = {
        "after block": range(len(readings)),
        "cut": [layer in cut for layer in range(len(readings))] if cut else None,
        **guess_columns([reading.guesses[:choices] for reading in readings]),
        "length of the last token’s vector": rounded([reading.size for reading in readings], 1),
    }
    return table("The best guesses after each block (· is a space)", columns)
