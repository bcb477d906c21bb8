"""The ways in which a table of weights is stored."""

from collections.abc import Sequence
from functools import reduce
from operator import add
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .arithmetic import Array, Matrix, dot
from .kernel import IN_BROWSER, ZERO, byte_dot


def _widened(codes: NDArray[np.uint8]) -> Array:
    return np.subtract(codes, ZERO, dtype=np.float32)


def _widened_dot(x: Array, codes: NDArray[np.uint8], row_scales: Array, column_scales: Array) -> Array:
    return dot(x * column_scales, _widened(codes)) * row_scales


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
        product = byte_dot if IN_BROWSER else _widened_dot
        if (groups := self.row_scales.shape[1]) == 1:
            y = product(x, self.codes, self.row_scales[:, 0], self.column_scales)
        else:
            xs, codes = np.split(x, groups, axis=-1), np.split(self.codes, groups, axis=-1)
            y = reduce(add, map(product, xs, codes, self.row_scales.T, np.split(self.column_scales, groups)))
        return y + dot(dot(x, self.right), self.left) if len(self.right) else y

    def rows(self, index: list[int] | slice) -> Array:
        codes, scales = _widened(self.codes[index]), self.row_scales[index]
        rows = (codes.reshape(*scales.shape, -1) * scales[..., None]).reshape(codes.shape)
        rows *= self.column_scales
        return rows + dot(self.left[index], self.right.T) if len(self.right) else rows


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
        parts, rows = np.divmod(index, self.height)
        by_part = [self.parts[part].rows(rows[parts == part].tolist()) for part in sorted(set(parts))]
        return np.concatenate(by_part)[parts.argsort(kind="stable").argsort()]  # back in the order asked for
