"""The few kinds of arithmetic that a transformer is made of."""

import math
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from . import kernel
from .kernel import IN_BROWSER
from .primitives import exp, total

Array = NDArray[np.floating]


class Matrix(Protocol):
    """A table of learned numbers [outputs, inputs], however it is stored."""

    @property
    def outputs(self) -> int: ...
    def times(self, x: Array) -> Array: ...
    def rows(self, index: list[int]) -> Array: ...


class Linear(NamedTuple):
    weight: Matrix  # [outputs, inputs]
    bias: Array  # [outputs]


class Norm(NamedTuple):
    gain: Array  # [width]
    bias: Array  # [width]
    epsilon: float


def dot(a: Array, b: Array) -> Array:
    """The dot product of every row of `a` with every row of `b`: [n, size], [m, size] -> [n, m]."""
    if IN_BROWSER and np.result_type(a, b) in kernel.FLOATS:
        return kernel.dot(a, b)  # the same sums as below, several at a time
    return a @ b.swapaxes(-1, -2)


def linear(x: Array, layer: Linear) -> Array:
    """Each output is a weighted sum of the inputs: [token, inputs] -> [token, outputs]."""
    return layer.weight.times(x) + layer.bias


def layer_norm(x: Array, norm: Norm) -> Array:
    """Bring each token's vector to a standard size, then apply a learned gain and bias."""
    centred = x - x.mean(axis=-1, keepdims=True)  # [token, width]
    spread = np.sqrt((centred * centred).mean(axis=-1, keepdims=True) + norm.epsilon)  # [token, 1]
    return centred / spread * norm.gain + norm.bias


def softmax(scores: Array) -> Array:
    """Turn each row of scores into shares that are never negative and add up to one."""
    raised = exp(scores - scores.max(axis=-1, keepdims=True))  # the shift avoids overflow
    return raised / total(raised)


def gelu(x: Array) -> Array:
    """The bend: x times the chance that a bell-curve value falls below x."""
    # NumPy has no erf. This is formula 7.1.26 of Abramowitz and Stegun, good to 1.5e-7.
    size = np.abs(x)
    t = 1 / (1 + 0.3275911 / math.sqrt(2) * size)
    series = t * (0.254829592 + t * (-0.284496736 + t * (1.421413741 + t * (-1.453152027 + t * 1.061405429))))
    return np.maximum(x, 0) - 0.5 * size * series * exp(-0.5 * x * x)


def gelu_tanh(x: Array) -> Array:
    """GPT-2's approximation of `gelu`: x (1 + tanh u) / 2, written with the cheaper exp."""
    u = math.sqrt(2 / math.pi) * x * (1 + 0.044715 * x * x)
    return x / (1 + exp(np.minimum(-2 * u, 80)))


def rotate(x: Array, first_place: int, turned: int) -> Array:
    """Rotary positions: turn pairs of numbers by an angle that grows with the token's place.

    x is [token, head, size]. Only the first `turned` numbers of each head take part.
    """
    half = turned // 2
    speeds = 10000.0 ** (-np.arange(half) / half)  # [pair], radians per place
    angles = np.outer(first_place + np.arange(len(x)), speeds)[:, None, :]  # [token, 1, pair]
    cos, sin = np.cos(angles).astype(x.dtype), np.sin(angles).astype(x.dtype)
    a, b, rest = x[..., :half], x[..., half:turned], x[..., turned:]
    return np.concatenate([a * cos - b * sin, b * cos + a * sin, rest], axis=-1)
