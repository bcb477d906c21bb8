"""Three steps that the browser takes in a way of its own. The last line of each says what it works out.

Adding numbers in another order can change the last digit, and the kernel's rounding would magnify that.
So there, sums over tokens are made with extra digits (float64), and the tokens' order leaves no trace.
"""

import numpy as np

from . import kernel
from .kernel import IN_BROWSER, Array


def _for_kernel(*arrays: Array) -> bool:
    return IN_BROWSER and np.result_type(*arrays) == np.float32


def exp(x: Array) -> Array:
    """The number e, about 2.718, to the power of each x."""
    return kernel.exp(x) if _for_kernel(x) else np.exp(x)


def total(x: Array) -> Array:
    """The sum of each row: [..., size] -> [..., 1]."""
    if _for_kernel(x):
        return x.sum(axis=-1, keepdims=True, dtype=np.float64).astype(np.float32)
    return x.sum(axis=-1, keepdims=True)


def weighted_sums(weights: Array, rows: Array) -> Array:
    """Mix the rows, once for each set of weights: [n, row], [row, size] -> [n, size]."""
    if _for_kernel(weights, rows):
        return kernel.dot(weights, rows.mT.astype(np.float64, order="C")).astype(np.float32)
    return weights @ rows
