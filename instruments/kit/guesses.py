"""The likeliest next tokens, before and after an edit. `forecasts.py` draws them."""

from dataclasses import dataclass

import numpy as np

from instruments.model import Array, Edits, Model, Token


@dataclass(frozen=True)
class Guess:
    id: int
    token: Token
    probability: float


@dataclass(frozen=True)
class Shift:
    token: Token
    before: float
    after: float


@dataclass(frozen=True)
class Comparison:
    tokens: list[Token]
    before: list[Guess]  # the ten likeliest next tokens, from the whole model
    after: list[Guess]  # and from the edited one
    shifts: list[Shift]  # every token in either list, with both its chances

    @property
    def favourite(self) -> Shift:
        """What happened to the whole model's first choice."""
        return self.shifts[0]


def likeliest(model: Model, forecast: Array, count: int = 10) -> list[Guess]:
    """The tokens with the highest chances in a forecast [vocabulary], highest first."""
    ids = sorted(np.argpartition(-forecast, count)[:count].tolist(), key=lambda id: (-forecast[id], id))
    return [Guess(id, model.tokenizer.token(id), float(forecast[id])) for id in ids]


def compare(model: Model, tokens: list[Token], edits: Edits) -> Comparison:
    """Forecast the next token twice: with the whole model, and with the edited one."""
    whole, edited = model.forecast(tokens), model.forecast(tokens, edits)  # [vocabulary]
    before, after = likeliest(model, whole), likeliest(model, edited)
    either = {guess.id: guess.token for guess in before + after}
    shifts = [Shift(token, float(whole[id]), float(edited[id])) for id, token in either.items()]
    return Comparison(tokens, before, after, shifts)
