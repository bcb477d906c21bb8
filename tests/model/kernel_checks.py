"""The half of `test_kernel.py` that runs inside Pyodide. The reference is NumPy's own `@`, in float64."""

import json
import math
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from instruments.model import kernel, make_model
from instruments.model.arithmetic import dot, softmax
from instruments.model.matrices import Packed
from instruments.model.primitives import weighted_sums
from instruments.model.weights import Weights
from instruments.positional_swap import positional_swap

MARGIN, FENCE = 256, 0xFF  # bytes. As a float of either size, the fence is NaN
np.seterr(all="ignore")


def fenced(shape, dtype, shift=0):
    """An array with a fence on each side, and the two fences."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory, start = np.full(size + 2 * MARGIN, FENCE, np.uint8), MARGIN + shift
    return np.ndarray(shape, dtype, memory, start), [memory[:start], memory[start + size :]]


def laid_out(values, layout):
    """The same values, lying differently in memory."""
    if layout == "repeated":  # the exception: every row is the first
        return np.broadcast_to(values[..., :1, :], values.shape) if values.ndim > 1 else values
    if layout == "columns":
        array = fenced(values.shape[::-1], values.dtype)[0].T
    elif layout == "gaps":
        array = fenced([2 * size for size in values.shape], values.dtype)[0][(np.s_[::2],) * values.ndim]
    elif layout == "backwards":
        array = np.flip(fenced(values.shape, values.dtype)[0])
    else:
        dtype = values.dtype.newbyteorder() if layout == "swapped" else values.dtype
        array = fenced(values.shape, dtype, shift=layout == "unaligned")[0]
    array[...] = values
    array.flags.writeable = False
    return array


@contextmanager
def writing_only_its_own(*given):
    """Fences in the arrays that the kernel's caller makes, and sees that nothing else has changed."""
    fences, before = [], [array.tobytes() for array in given]

    def empty(shape, dtype):
        array, around = fenced(shape, dtype)
        fences.extend(around)
        return array

    kernel.np = SimpleNamespace(**vars(np) | {"empty": empty})
    try:
        yield
    finally:
        kernel.np = np
    assert fences
    assert all((fence == FENCE).all() for fence in fences)
    assert [array.tobytes() for array in given] == before


def float_product(seed, batches, n, m, size, dtypes, layouts, power):
    dice = np.random.default_rng(seed)
    a = laid_out((dice.normal(size=(*batches[0], n, size)) * 10.0**power).astype(dtypes[0]), layouts[0])
    b = laid_out(dice.normal(size=(*batches[1], m, size)).astype(dtypes[1]), layouts[1])
    with writing_only_its_own(a, b):
        y = dot(a, b)
    expected, bound = a.astype(float) @ b.astype(float).mT, abs(a.astype(float)) @ abs(b.astype(float)).mT
    assert (y.shape, y.dtype) == (expected.shape, (a @ b.mT).dtype)
    assert (abs(y - expected) <= (size + 1) * np.finfo(y.dtype).eps * bound).all()


def byte_product(seed, tokens, outputs, inputs, layouts, power):
    dice = np.random.default_rng(seed)
    x = dice.standard_t(2, (*tokens, inputs)).clip(-1e3, 1e3) * 10.0**power
    codes = dice.integers(0, 256, (outputs, inputs), np.uint8)
    rows, columns = dice.uniform(1e-4, 1e-3, outputs), dice.uniform(0.5, 2, inputs)
    arrays = [x.astype(np.float32), codes, rows.astype(np.float32), columns.astype(np.float32)]
    x, codes, rows, columns = map(laid_out, arrays, layouts)
    with writing_only_its_own(x, codes, rows, columns):
        y = kernel.byte_dot(x, codes, rows, columns)
    scaled, weights = x.astype(float) * columns, (codes - 128.0) * rows[:, None]
    assert (y.shape, y.dtype) == ((*tokens, outputs), np.float32)
    # Each input is off by half a unit at most. Those errors are independent, so they add up as squares.
    unit = np.maximum(abs(scaled).max(axis=-1, initial=0) / 32767, abs(scaled).sum(axis=-1) / 16e6)
    bound = 2 * unit[..., None] * np.linalg.norm(weights, axis=1)
    assert (abs(y - scaled @ weights.T) <= bound + 1e-6 * abs(y)).all()


def largest_sums(inputs, value):
    x = np.array([[value], [-value], [0]], np.float32).repeat(inputs, axis=1)
    codes = np.array([[255], [128], [0]], np.uint8).repeat(inputs, axis=1)
    y = kernel.byte_dot(x, codes, np.full(3, 1e-8), np.ones(inputs))
    expected = x.astype(float) @ (codes - 128.0).T * 1e-8
    assert np.allclose(y, expected, rtol=3e-3, atol=0), (y, expected)


def not_finite(seed, tokens, outputs, inputs, bad):
    dice = np.random.default_rng(seed)
    x, token = dice.normal(size=(tokens, inputs)).astype(np.float32), dice.integers(tokens)
    codes = dice.integers(0, 256, (outputs, inputs), np.uint8)
    spoilt, weights = x.copy(), codes - np.float32(128)
    spoilt[token, dice.integers(inputs)] = float(bad)
    products = [
        lambda x: kernel.byte_dot(x, codes, np.ones(outputs), np.ones(inputs)),
        lambda x: dot(x, weights),
    ]
    for product in products:
        y = product(spoilt)
        assert not np.isfinite(y[token]).any()
        assert np.array_equal(np.delete(y, token, 0), np.delete(product(x), token, 0))
    assert np.array_equal(y[token], (spoilt @ weights.T)[token], equal_nan=True)


def alone_or_together(seed, tokens, outputs, inputs):
    dice = np.random.default_rng(seed)
    x = dice.normal(size=(tokens, inputs)).astype(np.float32)
    codes = dice.integers(0, 256, (outputs, inputs), np.uint8)
    products = [
        lambda x: kernel.byte_dot(x, codes, np.ones(outputs), np.ones(inputs)),
        lambda x: dot(x, codes),
    ]
    for product in products:
        assert np.array_equal(product(x), np.concatenate([product(row[None]) for row in x]))


def packed_table(seed, groups, few):
    dice = np.random.default_rng(seed)
    shapes = [(37, groups), (24,), (37, few), (few, 24), (5, 24)]
    *rest, x = (dice.uniform(-1, 1, shape).astype(np.float32) for shape in shapes)
    table = Packed(dice.integers(0, 256, (37, 24), np.uint8), *rest)
    whole = (table.codes - 128.0) * table.row_scales.repeat(24 // groups, axis=1) * table.column_scales
    whole += table.left @ table.right
    assert np.allclose(table.rows([3, 36, 3]), whole[[3, 36, 3]], atol=1e-4)
    assert np.allclose(table.times(x), x @ whole.T, atol=0.03)


def exponential(seed, shape, layout, spread):
    x = laid_out(np.random.default_rng(seed).uniform(-spread, spread, shape).astype(np.float32), layout)
    with writing_only_its_own(x):
        y = kernel.exp(x)
    assert (y.shape, y.dtype) == (x.shape, np.float32)
    assert np.allclose(y, np.exp(x.astype(float)).astype(np.float32), rtol=2.5e-7, atol=3e-38)


def exponential_at_the_edges():
    x = np.array([0, -0.0, 1e-45, -np.inf, -3e38, -200, np.inf, 3e38, 88.73, np.nan, -np.nan], np.float32)
    assert np.array_equal(kernel.exp(x), np.exp(x), equal_nan=True)
    assert np.isfinite(kernel.exp(np.float32(88.72)))


def refusal(call):
    """The name of the error, which must come before the kernel is reached."""
    names = {"f": lambda *shape: np.ones(shape, np.float32), "b": lambda *shape: np.ones(shape, np.uint8)}
    real, kernel._call = kernel._call, lambda *_: None
    try:
        eval(call, vars(kernel) | names)
    except Exception as error:
        return type(error).__name__
    finally:
        kernel._call = real


def any_order(seed, rows):
    dice = np.random.default_rng(seed)
    scores, values = (dice.normal(size=shape).astype(np.float32) for shape in [(2, 5, rows), (2, rows, 8)])
    order = dice.permutation(rows)
    mixed = weighted_sums(softmax(scores), values)
    assert mixed.dtype == np.float32
    assert np.allclose(mixed, softmax(scores.astype(float)) @ values, atol=1e-6)
    assert np.array_equal(mixed, weighted_sums(softmax(scores[..., order]), values[:, order]))


@cache
def model(name):
    """From the files that the test has put in a folder of that name."""
    files = json.loads(Path(f"/work/{name}.json").read_text())
    return make_model(Weights(name, files, lambda file: np.load(f"/work/{name}/{file}.npz")))


def swap_with_no_order(text, first, second, layer):
    return positional_swap(model("gpt2"), text, first, second, False, False, layer).difference
