"""The browser's kernel, in Pyodide. The cases are chosen here, and `kernel_checks.py` tries them there."""

import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from glassloom.assets.kernel import SLAB
from glassloom.downloads import read_file, read_index
from glassloom.models import packed_folder
from instruments.model.kernel import MOST_INPUTS
from instruments.positional_swap import ROUNDING
from tests.support.generated import cases
from tests.support.pyodide import pyodide

SEEDS = st.integers(0, 2**32)
LAYOUTS = st.sampled_from(["rows", "columns", "gaps", "backwards", "repeated", "unaligned", "swapped"])
TOKENS = st.integers(0, 11)
OUTPUTS = st.integers(0, 9) | st.integers(SLAB - 2, SLAB + 5) | st.just(2 * SLAB + 3)
INPUTS = st.integers(0, 70) | st.sampled_from([128, 257, 768])
BATCHES = st.sampled_from(
    [((), ()), ((3,), (3,)), ((2, 3), ()), ((), (2,)), ((2, 1), (3,)), ((3,), (1,)), ((0,), (0,)), ((0,), ())]
)
FLOATS = st.sampled_from(["float32", "float32", "float64"])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("pyodide")


@pytest.fixture(scope="module")
def check(folder):
    shutil.copy(Path(__file__).with_name("kernel_checks.py"), folder)
    with pyodide(folder) as run:
        run("import kernel_checks")
        yield lambda name, *arguments: run(f"kernel_checks.{name}(*{arguments!r})")


@cases(250)
@given(st.tuples(SEEDS, BATCHES, TOKENS, OUTPUTS, INPUTS, st.tuples(FLOATS, FLOATS)), st.data())
def test_the_float_product_is_numpys(check, case, data):
    check("float_product", *case, data.draw(st.tuples(LAYOUTS, LAYOUTS)), data.draw(st.integers(-25, 33)))


@cases(250)
@given(SEEDS, st.tuples(TOKENS) | st.sampled_from([(), (2, 3)]), OUTPUTS, INPUTS, st.data())
def test_the_byte_product_is_right_but_for_its_rounding(check, seed, tokens, outputs, inputs, data):
    layouts, power = data.draw(st.tuples(*[LAYOUTS] * 4)), data.draw(st.integers(-28, 34))
    check("byte_product", seed, tokens, outputs, inputs, layouts, power)


@pytest.mark.parametrize("inputs", [1, 488, 489, 3072, MOST_INPUTS])
@pytest.mark.parametrize("value", [1e-25, 1, 3e38])
def test_the_largest_possible_sums_do_not_overflow(check, inputs, value):
    check("largest_sums", inputs, value)


@cases(60)
@given(SEEDS, TOKENS.filter(bool), OUTPUTS, INPUTS.filter(bool), st.sampled_from(["nan", "inf", "-inf"]))
def test_a_number_that_is_not_finite_spoils_its_own_token_only(check, seed, tokens, outputs, inputs, bad):
    check("not_finite", seed, tokens, outputs, inputs, bad)


@given(SEEDS, TOKENS.filter(bool), OUTPUTS, INPUTS)
def test_a_token_gets_the_same_bits_alone_as_with_others(check, seed, tokens, outputs, inputs):
    check("alone_or_together", seed, tokens, outputs, inputs)


@given(SEEDS, st.sampled_from([1, 4]), st.sampled_from([0, 1, 9]))
def test_a_packed_table_multiplies_as_the_numbers_that_it_stands_for(check, seed, groups, few):
    check("packed_table", seed, groups, few)


@cases(80)
@given(SEEDS, st.lists(st.integers(0, 23), min_size=1, max_size=3), LAYOUTS, st.sampled_from([0.01, 3, 100]))
def test_exp_is_numpys(check, seed, shape, layout, spread):
    check("exponential", seed, shape, layout, spread)


def test_exp_is_exact_at_zero_and_at_the_ends(check):
    check("exponential_at_the_edges")


@given(SEEDS, st.integers(1, 300))
def test_the_order_of_the_tokens_changes_no_bit_of_a_blend(check, seed, rows):
    check("any_order", seed, rows)


def test_rounded_inputs_do_not_give_away_a_swap_to_gpt2(check, folder):
    packed, blocks = packed_folder("gpt2"), 3
    unused = [f"block-{layer}" for layer in range(blocks, 12)]
    files = [file for file in read_index(packed) if file not in unused]
    (folder / "gpt2.json").write_text(json.dumps(files))
    (folder / "gpt2").mkdir()
    for file in files:
        (folder / "gpt2" / f"{file}.npz").write_bytes(read_file(packed, file))
    text = "When the ferry stopped running in November, the island had to manage with what it had."
    assert check("swap_with_no_order", text, 3, 11, blocks - 1) < ROUNDING


@pytest.mark.parametrize(
    ("call", "error"),
    [
        ("dot(f(2, 8), f(3, 8))", None),
        ("dot(f(2, 8), f(3, 9))", "ValueError"),
        ("dot(f(8), f(3, 8))", "ValueError"),
        ("dot(f(2, 8), f())", "ValueError"),
        ("dot(f(2, 2, 8), f(3, 2, 8))", "ValueError"),
        ("dot(b(2, 8), b(3, 8))", "TypeError"),
        ("dot(f(2, 8) * 1j, f(3, 8))", "TypeError"),
        ("dot(f(2, 8).astype(object), f(3, 8))", "TypeError"),
        ("dot(f(2**16, 0), f(2**16, 0))", "ValueError"),  # a result too large for 32-bit addresses
        ("byte_dot(f(2, 8), b(3, 8), f(3), f(8))", None),
        ("byte_dot(f(2, 9), b(3, 8), f(3), f(8))", "ValueError"),
        ("byte_dot(f(), b(3, 1), f(3), f(1))", "ValueError"),
        ("byte_dot(f(2, 8), b(3, 8), f(2), f(8))", "ValueError"),
        ("byte_dot(f(2, 8), b(3, 8), f(3), f(7))", "ValueError"),
        ("byte_dot(f(2, 8), b(3, 8), f(3, 2), f(8))", "ValueError"),
        ("byte_dot(f(2, 8), b(8), f(8), f())", "ValueError"),
        ("byte_dot(f(2, 8), b(3, 2, 8), f(3), f(2, 8))", "ValueError"),
        ("byte_dot(f(2, 8), f(3, 8), f(3), f(8))", "TypeError"),
        ("byte_dot(f(2, 8) * 1j, b(3, 8), f(3), f(8))", "TypeError"),
        ("byte_dot(None, b(3, 8), f(3), f(8))", "TypeError"),
        ("byte_dot(f(1, 2**16 + 1), b(1, 2**16 + 1), f(1), f(2**16 + 1))", "ValueError"),
        ("exp('one')", "TypeError"),
    ],
)
def test_a_wrong_call_raises(check, call, error):
    assert check("refusal", call) == error
