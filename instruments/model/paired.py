"""The browser's matrix product, which gets two multiplications out of each one.

NumPy there has no BLAS and no vector instructions, and a 64-bit product costs no more than a 32-bit one.
So put two weights in one integer, and two inputs in another, the other way round. With B = 2 ** 32,

    (w0 + w1 B) (x1 + x0 B) = w0 x1 + (w0 x0 + w1 x1) B + w1 x0 B²

The last term overflows and is gone. The top half of what is left is the sum that we want.
"""

import numpy as np
from numpy.typing import NDArray

from .arithmetic import Array

ZERO = 128  # the byte that stands for a weight of zero
SLAB = 384 * 1024  # how many weights are widened at a time: few enough to stay in the processor's cache


def paired_dot(x: Array, codes: NDArray[np.uint8]) -> Array:
    """`dot(x, codes - ZERO)`, to four digits: [token, inputs], [output, inputs] -> [token, output]."""
    outputs, inputs = codes.shape
    # The finest unit in which no sum can outgrow 32 bits. An input that is not finite spoils its unit too.
    unit = np.abs(x).sum(axis=1, keepdims=True, dtype=float) * (ZERO / 2**31) + 1e-300  # [token, 1]
    whole = np.rint(x / unit).astype(np.int64)  # [token, inputs]
    pairs = whole[:, 1::2] + (whole[:, 0::2] << 32)  # [token, inputs / 2]
    surplus = whole.sum(axis=1, keepdims=True) * (ZERO << 32)  # [token, 1]: what ZERO adds to each sum

    y, step = np.empty((len(x), outputs), np.float32), SLAB // inputs
    for top in range(0, outputs, step):
        weights = codes[top : top + step].astype(np.uint32).view(np.int64)  # [output, inputs / 2]
        y[:, top : top + step] = (np.einsum("ti,oi->to", pairs, weights) - surplus) >> 32
    y *= unit.astype(np.float32)
    return y
