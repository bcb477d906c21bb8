"""The browser's fast arithmetic. NumPy there works on one number at a time, and this on up to eight.

The work is done by WebAssembly, which `glassloom/assets/kernel.py` writes. That is given bare addresses and
trusts them. So every array is checked here, and it writes only to arrays that are made here.
"""

import ctypes
import math
import sys
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating]
IN_BROWSER = sys.platform == "emscripten"

FILE = "kernel.wasm"
ZERO = 128  # the byte that stands for a weight of zero
HEADER = 16  # bytes that the kernel keeps before each token's rounded inputs
MOST_INPUTS = 2**16  # with more, a sum of bytes might outgrow 32 bits
FLOATS = {np.dtype(np.float32): "dot_float32", np.dtype(np.float64): "dot_float64"}


@cache
def _library() -> ctypes.CDLL:
    return ctypes.CDLL(str(Path(__file__).with_name(FILE)))


def _call(name: str, arrays: list[NDArray[Any]], *sizes: int) -> None:
    function = getattr(_library(), name)
    function.restype = None
    function(*[array.ctypes.data for array in arrays], *sizes)


def dot(a: NDArray[Any], b: NDArray[Any]) -> Array:
    """`a @ b.mT`, in float32 or float64: [..., n, size], [..., m, size] -> [..., n, m]."""
    if (kind := np.result_type(a, b)) not in FLOATS:
        raise TypeError(f"This product is for float32 and float64, not {kind}.")
    a, b = np.asarray(a, kind, order="C"), np.asarray(b, kind, order="C")
    if min(a.ndim, b.ndim) < 2 or a.shape[-1] != b.shape[-1]:
        raise ValueError(f"The rows of {a.shape} cannot be multiplied by the rows of {b.shape}.")
    if b.ndim > 2 and a.shape[:-2] != b.shape[:-2]:
        batch = np.broadcast_shapes(a.shape[:-2], b.shape[:-2])
        a, b = (np.broadcast_to(each, batch + each.shape[-2:]).copy() for each in (a, b))
    y = np.empty((*a.shape[:-1], b.shape[-2]), kind)
    if y.size:
        tables = math.prod(b.shape[:-2])  # if there is only one, all the rows of a meet it together
        _call(FLOATS[kind], [a, b, y], tables, math.prod(a.shape[:-1]) // tables, *b.shape[-2:])
    return y


def byte_dot(
    x: NDArray[Any], codes: NDArray[np.uint8], row_scales: NDArray[Any], column_scales: NDArray[Any]
) -> Array:
    """`dot(x * column_scales, codes - ZERO) * row_scales`: [..., inputs] -> [..., outputs].

    Each token's inputs are rounded to 16 bits. One that is not finite spoils all that token's results.
    """
    x, row_scales, column_scales = map(_float32, (x, row_scales, column_scales))
    codes = np.asarray(codes, order="C")
    if codes.dtype != np.uint8:
        raise TypeError(f"Packed weights are uint8, not {codes.dtype}.")
    if codes.ndim != 2 or (row_scales.shape, column_scales.shape) != (codes.shape[:1], codes.shape[1:]):
        raise ValueError(f"Scales {row_scales.shape} and {column_scales.shape} do not fit {codes.shape}.")
    outputs, inputs = codes.shape
    if x.shape[-1:] != (inputs,):
        raise ValueError(f"The rows of {x.shape} cannot be multiplied by the rows of {codes.shape}.")
    if inputs > MOST_INPUTS:
        raise ValueError(f"A row of packed weights holds {MOST_INPUTS} at most, not {inputs}.")
    tokens = math.prod(x.shape[:-1])
    rounded = np.empty((tokens, HEADER + 2 * inputs), np.uint8)
    y = np.empty((*x.shape[:-1], outputs), np.float32)
    _call("dot_bytes", [x, codes, row_scales, column_scales, rounded, y], tokens, outputs, inputs)
    return y


def exp(x: NDArray[Any]) -> Array:
    """`np.exp` in float32. A result under 3e-38 becomes zero."""
    x = _float32(x)
    y = np.empty(x.shape, np.float32)
    _call("exp", [x, y], x.size)
    return y


def _float32(array: NDArray[Any]) -> NDArray[np.float32]:
    return np.asarray(array).astype(np.float32, order="C", casting="same_kind", copy=False)
