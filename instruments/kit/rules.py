"""What a value must be, and what a reader is told if it is not.

Rules are plain data. The build writes them into each page, and `site/js/figure/rules.js` applies them there,
so that a mistake costs no download.
"""

import math
import re
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

WHOLE = "[-+]?[0-9]{1,18}"
DECIMAL = r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)"
UNKNOWN = "There is no setting called {text}."
REPLACED = "It is now {value}."


def quoted(text: str) -> str:
    return f"“{text[:40]}{'…' if len(text) > 40 else ''}”"


class Verdict(NamedTuple):
    value: Any  # with a complaint, the nearest good value or None
    complaint: str = ""


@dataclass(frozen=True)
class OneOf:
    options: tuple[str, ...]
    message: str
    special: dict[str, str] = field(default_factory=dict)  # wrong values with a message of their own

    def judge(self, text: str) -> Verdict:
        if (option := text.strip().lower()) in self.options:
            return Verdict(option)
        return Verdict(None, self.special.get(option, self.message).replace("{text}", quoted(text)))


@dataclass(frozen=True)
class Steps:
    pattern: str
    low: float
    high: float | None  # None if it depends on other settings
    step: float
    message: str

    def judge(self, text: str, high: float) -> Verdict:
        complaint = self.message.replace("{high}", f"{high:.15g}")
        if not re.fullmatch(self.pattern, text.strip()):
            return Verdict(None, complaint)
        steps = (max(self.low, min(float(text.strip()), high)) - self.low) / self.step
        nearest = round(self.low + math.ceil(steps - 0.5) * self.step, 6)
        return Verdict(nearest, "" if nearest == float(text.strip()) else complaint)


@dataclass(frozen=True)
class Length:
    unit: Literal["characters", "tokens"]
    low: int
    high: int | None
    message: str

    def judge(self, count: int) -> Verdict:
        fits = count >= self.low and (self.high is None or count <= self.high)
        return Verdict(None, "" if fits else self.message.replace("{}", f"{count:,}"))


Rule = OneOf | Steps | Length
