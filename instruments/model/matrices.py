"""The ways in which a table of weights is stored."""

from collections.abc import Sequence
from functools import reduce
from operator import add
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .arithmetic import IN_BROWSER, Array, Matrix, dot
from .paired import ZERO, paired_dot


def _widened(codes: NDArray[np.uint8]) -> Array:
    return np.subtract(codes, ZERO, dtype=np.float32)


def _widened_dot(x: Array, codes: NDArray[np.uint8]) -> Array:
    return dot(x, _widened(codes))


class Plain(NamedTuple):
    """Ordinary float32 numbers."""

    weights: Array  # [outputs, inputs]

    @property
    def outputs(self) -> int:
        return len(self.weights)

    def times(self, x: Array) -> Array:
        return dot(x, self.weights)

    def rows(self, index: list[int]) -> Array:
        return self.weights[index]


class Packed(NamedTuple):
    """One byte a weight. The table is `(codes - ZERO) * row_scales * column_scales + left @ right`."""

    codes: NDArray[np.uint8]  # [outputs, inputs]
    row_scales: Array  # [outputs, groups]: each row is cut into equal groups, usually one
    column_scales: Array  # [inputs]
    left: Array  # [outputs, few]: with `right`, the few directions that a byte would spoil
    right: Array  # [few, inputs]

    @property
    def outputs(self) -> int:
        return len(self.codes)

    def times(self, x: Array) -> Array:
        product = paired_dot if IN_BROWSER else _widened_dot
        scaled, size = x * self.column_scales, x.shape[-1] // self.row_scales.shape[1]
        groups = [slice(start, start + size) for start in range(0, x.shape[-1], size)]
        parts = zip(groups, self.row_scales.T, strict=True)
        y: Array = reduce(add, (product(scaled[:, g], self.codes[:, g]) * scales for g, scales in parts))
        return y + dot(dot(x, self.right), self.left) if len(self.right) else y

    def rows(self, index: list[int] | slice) -> Array:
        codes, scales = _widened(self.codes[index]), self.row_scales[index]
        rows = (codes.reshape(*scales.shape, -1) * scales[..., None]).reshape(codes.shape)
        rows *= self.column_scales
        return rows + self.left[index] @ self.right if len(self.right) else rows


class Stacked(NamedTuple):
    """A table too large for one file, as parts of `height` rows. The last may be shorter."""

    parts: Sequence[Matrix]
    height: int

    @property
    def outputs(self) -> int:
        return sum(part.outputs for part in self.parts)

    def times(self, x: Array) -> Array:
        return np.concatenate([part.times(x) for part in self.parts], axis=-1)

    def rows(self, index: list[int]) -> Array:
        return np.concatenate([self.parts[row // self.height].rows([row % self.height]) for row in index])
