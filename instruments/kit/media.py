"""Pictures and sounds as parameters.

A value is the name of a sample, or what `site/js/figure/media.js` made of a reader's file: `own:` and the
RGBA bytes of a 224-pixel square, or `own:SECONDS:` and 16-bit mono samples, both in base 64. A link
holds only the word `own`.
"""

import base64
import re
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from instruments.model import Array, Stack
from instruments.model.encoders import SIDE
from instruments.model.spectrogram import RATE
from instruments.model.speech import MOST_SECONDS

from .parameters import BadInputError, Choice, Known
from .rules import OneOf

BASE_64 = "((?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?)"


class Picture(str):
    def pixels(self, dino: Stack) -> NDArray[np.uint8]:
        """[224, 224, RGB]"""
        if not self.startswith("own:"):
            return dino.weights.arrays("samples")[self]
        return np.frombuffer(base64.b64decode(self[4:]), np.uint8).reshape(SIDE, SIDE, 4)[..., :3]


class Sound(str):
    def samples(self, whisper: Stack) -> Array:
        """Its first ten seconds at most, from -1 to 1, at 16,000 a second."""
        if not self.startswith("own:"):
            return whisper.weights.arrays("samples")[self]
        return np.frombuffer(base64.b64decode(self.split(":")[2]), "<i2").astype(np.float32) / 32768

    def heard(self, whisper: Stack) -> str:
        """Which seconds of it the model gets, in words."""
        seconds = len(self.samples(whisper)) / RATE
        whole = float(self.split(":")[1]) if self.startswith("own:") else seconds
        return (
            f"the first {seconds:.0f} of {whole:.1f} seconds"
            if whole > seconds + 0.05
            else f"all {seconds:.1f} seconds"
        )


@dataclass(frozen=True)
class Media(Choice):
    """`options` are the samples."""

    def rules(self) -> list[OneOf]:
        left_behind = f"The {self.control} in this link stayed on the device of whoever made it."
        return [replace(super().rules()[0], special={"own": left_behind})]

    def own(self, text: str, start: str) -> bytes | None:
        """The bytes of a reader's file, or None for a sample."""
        if not text.startswith("own:"):
            return None
        if not (found := re.fullmatch(start + BASE_64, text)):
            raise BadInputError(f"That is not a {self.control} that can be read.")
        return base64.b64decode(found[1])


@dataclass(frozen=True)
class Pictures(Media):
    options: tuple[str, ...] = ("cat", "coffee")
    control = "picture"
    most = SIDE

    def read(self, text: str, known: Known) -> Picture:
        data = self.own(text, "own:")
        if data is not None and len(data) != SIDE * SIDE * 4:
            raise BadInputError(f"A picture must be {SIDE} pixels square.")
        return Picture(super().read(text, known) if data is None else text)


@dataclass(frozen=True)
class Sounds(Media):
    options: tuple[str, ...] = ("bread", "hat", "moon")
    control = "sound"
    most = MOST_SECONDS

    def read(self, text: str, known: Known) -> Sound:
        data = self.own(text, r"own:[0-9]{1,6}\.[0-9]+:")
        if data is not None and (len(data) % 2 or not RATE / 10 <= len(data) / 2 <= RATE * MOST_SECONDS):
            raise BadInputError(
                f"The model hears from a tenth of a second to {MOST_SECONDS} seconds of sound."
            )
        return Sound(super().read(text, known) if data is None else text)
