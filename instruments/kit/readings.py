"""The logit lens: a forecast read from the stream part of the way up the tower. `lens.py` draws it."""

from dataclasses import dataclass

import numpy as np

from instruments.model import Model, Run, Token
from instruments.model.arithmetic import softmax

from .guesses import Guess, likeliest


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
