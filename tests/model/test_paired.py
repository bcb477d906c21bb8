"""The browser's matrix product, run on the host against an exact one."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from instruments.model.paired import SLAB, ZERO, paired_dot


def exact(x, codes):
    return x.astype(float) @ (codes.astype(float) - ZERO).T


@given(st.integers(0, 2**32), st.sampled_from([2, 128, 768, 3072]), st.integers(1, 5), st.integers(-20, 20))
def test_it_is_right_to_four_digits_at_any_size(seed, inputs, tokens, power):
    dice = np.random.default_rng(seed)
    x = (dice.standard_t(2, (tokens, inputs)) * 10.0**power).astype(np.float32)
    codes = dice.integers(1, 256, (min(SLAB // inputs + 40, 2000), inputs), np.uint8)
    expected = exact(x, codes)
    errors = np.linalg.norm(paired_dot(x, codes) - expected, axis=1)
    assert (errors <= 1e-4 * np.linalg.norm(expected, axis=1)).all()


@pytest.mark.parametrize("inputs", [2, 3072])
def test_the_largest_possible_sums_do_not_overflow(inputs):
    x = np.array([[1], [-1], [0]], np.float32).repeat(inputs, axis=1)
    codes = np.array([[255], [1]], np.uint8).repeat(inputs, axis=1)
    assert paired_dot(x, codes) == pytest.approx(exact(x, codes), rel=1e-4)


@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_a_number_that_is_not_finite_spoils_its_own_token_only(bad):
    x = np.array([[bad, 1], [1, 2]], np.float32)
    with np.errstate(invalid="ignore"):
        y = paired_dot(x, np.array([[ZERO + 3, ZERO - 1]], np.uint8))
    assert not np.isfinite(y[0, 0])
    assert y[1, 0] == pytest.approx(1, abs=1e-4)
