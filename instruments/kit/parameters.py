"""The kinds of parameter that a core can have.

An annotation such as `layer: Layer` gives a parameter its control, its checks and its form in a link.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Annotated, Any, ClassVar

from instruments.model import Model

from .markup import plain
from .rules import DECIMAL, WHOLE, Length, OneOf, Rule, Steps, Verdict
from .rules import quoted as quoted

MOST_TOKENS = 256
MOST_CHARACTERS = 5000


class BadInputError(ValueError):
    """Its message is for the reader. `nearest` is a valid value close to theirs, if there is one."""

    def __init__(self, message: str, nearest: object = None, hint: str = "") -> None:
        super().__init__(f"{message} {hint}" if hint else message)
        self.complaint, self.nearest = message, nearest


class Known(dict[str, Any]):
    """The parameters read so far. A layer's limits, say, depend on the model."""

    def __init__(self, load_model: Callable[[str], Model]) -> None:
        self.load_model = load_model
        self.notes: list[str] = []  # for the reader: what had to be changed


def _accepted(verdict: Verdict) -> Any:
    if verdict.complaint:
        raise BadInputError(verdict.complaint, verdict.value)
    return verdict.value


def suggestion(name: str, valid: list[str]) -> str:
    close = get_close_matches(name, valid, 1)
    return f"Did you mean “{close[0]}”?" if close else f"Choose from: {', '.join(valid) or 'nothing yet'}."


@dataclass(frozen=True)
class Kind:
    label: str
    only_with: str = field(default="", kw_only=True)  # a model: with any other, the control is hidden
    control: ClassVar[str]  # the macro in templates/controls.html that draws it

    def rules(self) -> Sequence[Rule]:
        """As much of `read` as a page can check without Python."""
        return []

    def read(self, text: str, known: Known) -> Any:
        raise NotImplementedError

    def write(self, value: Any) -> str:
        return plain(value)

    def limits(self, known: Known) -> tuple[float, float] | None:
        return None


@dataclass(frozen=True)
class Choice(Kind):
    options: tuple[str, ...]
    control = "choice"

    def rules(self) -> list[OneOf]:
        return [OneOf(self.options, f"{self.label} cannot be {{text}}.")]

    def read(self, text: str, known: Known) -> Any:
        option, complaint = self.rules()[0].judge(text)
        if complaint:
            raise BadInputError(complaint, hint=suggestion(text, list(self.options)))
        return option


@dataclass(frozen=True)
class Models(Choice):
    """The first option is the default."""

    control = "models"

    def read(self, text: str, known: Known) -> Model:
        return known.load_model(super().read(text, known))

    def write(self, value: Model) -> str:
        return value.name


@dataclass(frozen=True)
class Words(Kind):
    control = "words"
    most = MOST_CHARACTERS
    lines = False  # whether Enter starts a new line
    too_long = f"That text has {{}} characters, and the limit is {MOST_CHARACTERS:,}."
    tidied = "Here spaces, tabs and line breaks only separate the words. Any extra ones are left out."

    def rules(self) -> list[Length]:
        too_many = f"That text makes {{}} tokens, counting the start token, and the limit is {MOST_TOKENS}."
        return [
            Length("characters", 1, None, "Type a few words first."),
            Length("characters", 0, self.most, self.too_long),
            Length("tokens", 0, MOST_TOKENS, too_many),
        ]

    def is_read(self, known: Known) -> bool:
        return not self.only_with or self.only_with == known["model"].name

    def limits(self, known: Known) -> tuple[int, int] | None:
        """In tokens, if there is a model to make them."""
        return (1, MOST_TOKENS) if "model" in known else None

    def dropped(self, text: str, known: Known) -> str | None:
        """If the model is not given a text's spaces as they stand, a sentence that says so."""
        tokenize = getattr(known.get("model"), "tokenize", list)
        return self.tidied if tokenize("a ") == tokenize("a") else None

    def read(self, text: str, known: Known) -> str:
        if not self.is_read(known):
            return text[: self.most]  # kept for later, and not read
        shortest, longest, in_tokens = self.rules()
        _accepted(shortest.judge(len(text)))
        _accepted(longest.judge(len(text)))
        if re.search("[\ud800-\udfff]", text):
            raise BadInputError("That text has a broken character in it. Try typing it again.")
        if "model" in known:
            _accepted(in_tokens.judge(len(known["model"].tokenize(text))))
        return text


@dataclass(frozen=True)
class Whole(Kind):
    low: int
    high: int | Callable[[Known], int]
    control = "whole"

    def rules(self) -> list[Steps]:
        message = f"{self.label} must be a whole number from {self.low} to {{high}}."
        return [Steps(WHOLE, self.low, None if callable(self.high) else self.high, 1, message)]

    def limits(self, known: Known) -> tuple[int, int]:
        return self.low, self.high(known) if callable(self.high) else self.high

    def read(self, text: str, known: Known) -> int:
        return _accepted(self.rules()[0].judge(text, self.limits(known)[1]))


@dataclass(frozen=True)
class Slider(Kind):
    """A number in even steps. It is an int if `step` is."""

    low: float
    high: float
    step: float = 1
    control = "slider"

    def rules(self) -> list[Steps]:
        low, high, step = map(self.write, (self.low, self.high, self.step))
        message = f"{self.label} must be a number from {low} to {high}, in steps of {step}."
        return [Steps(DECIMAL, self.low, self.stops()[-1], self.step, message)]

    def read(self, text: str, known: Known) -> float:
        return _accepted(self.rules()[0].judge(text, self.stops()[-1]))

    def write(self, value: float) -> str:
        return f"{value:.10g}"

    def stops(self) -> list[float]:
        count = round((self.high - self.low) / self.step) + 1
        return [round(self.low + index * self.step, 6) for index in range(count)]


@dataclass(frozen=True)
class Switch(Kind):
    control = "switch"

    def rules(self) -> list[OneOf]:
        return [OneOf(("true", "false"), f"{self.label} must be true or false, not {{text}}.")]

    def read(self, text: str, known: Known) -> bool:
        return _accepted(self.rules()[0].judge(text)) == "true"


@dataclass(frozen=True)
class OnRequest(Switch):
    """Slow extra work. The page does it on a reader's device only when they ask for it."""

    control = "on_request"


@dataclass(frozen=True)
class Members(Kind):
    """Some of a model's parts, such as `1,4`."""

    every: Callable[[Known], dict[str, Any]]  # each part by its name, in order
    control = "members"

    def read(self, text: str, known: Known) -> tuple[Any, ...]:
        every, named = self.every(known), set(text.replace(",", " ").split())
        valid = tuple(part for name, part in every.items() if name in named)
        if unknown := sorted(named - set(every)):
            first, *_, last = every
            raise BadInputError(
                f"{self.label}: {known['model'].design.title} has no {quoted(unknown[0])}. "
                f"They run from {first} to {last}, with commas between.",
                valid,
            )
        return valid

    def write(self, value: tuple[Any, ...]) -> str:
        return ",".join(".".join(map(str, part)) if isinstance(part, tuple) else str(part) for part in value)


def _every_head(known: Known) -> dict[str, tuple[int, int]]:
    design = known["model"].design
    return {
        f"{layer}.{head}": (layer, head) for layer in range(design.layers) for head in range(design.heads)
    }


def every_block(known: Known) -> dict[str, int]:
    return {str(layer): layer for layer in range(known["model"].design.layers)}


def last_layer(known: Known) -> int:
    return known["model"].design.layers - 1


def last_place(known: Known) -> int:
    return len(known["model"].tokenize(known["text"])) - 1


LanguageModel = Annotated[Model, Models("Model", ("gpt2", "pocket"))]
Text = Annotated[str, Words("Your text")]
Layer = Annotated[int, Whole("Layer", 0, last_layer)]
Head = Annotated[int, Whole("Head", 0, lambda known: known["model"].design.heads - 1)]
Heads = Annotated[tuple[tuple[int, int], ...], Members("Heads off", _every_head)]
Blocks = Annotated[tuple[int, ...], Members("Blocks cut", every_block)]
Mask = Annotated[bool, Switch("Mask")]
Seed = Annotated[int, Whole("Dice", 0, 999)]
Sweep = Annotated[bool, OnRequest("Take out each in turn")]
