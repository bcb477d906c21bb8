import numpy as np
import pytest

from glassloom.figures.results import load_model, result_of
from instruments.cost_calculator import BYTES, PRESETS, cost_calculator, in_bytes, short
from instruments.model.transformer import hide_distant, hide_future
from instruments.runtime.catalogue import find


def test_presets_have_their_published_sizes() -> None:
    calculator = find("cost-calculator")
    counts = {name: result_of(calculator, calculator.presets[name]).parameters for name in PRESETS}
    assert counts["GPT-2"] == 124_439_808
    assert counts["GPT-2 XL"] == 1_557_611_200
    assert round(counts["GPT-3"] / 1e6, -2) == 174_600  # Brown et al. 2020, table D.1


@pytest.mark.parametrize("context", [1, 2, 16, 17, 31, 32, 100])
@pytest.mark.parametrize("window", ["none", "16"])
def test_cells_and_hops_match_the_models_own_mask(context: int, window: str) -> None:
    scores = hide_future(np.zeros((context, context)))
    if window != "none":
        scores = hide_distant(scores, int(window), keep_first=False)
    allowed = np.isfinite(scores)
    reached, hops = np.arange(context) == 0, 0
    while not reached[-1]:
        reached, hops = allowed @ reached, hops + 1
    cost = cost_calculator(context=context, window=window)
    assert (cost.cells, cost.hops) == (allowed.sum(), hops)


def test_the_cache_is_the_keys_and_values_of_a_real_run() -> None:
    model = load_model("pocket")
    tokens, design = model.tokenize("one two three four"), model.design
    numbers = sum(layer.keys.size + layer.values.size for layer in model.run(tokens).layers)
    cost = cost_calculator(design.layers, design.width, design.heads, len(tokens))
    assert cost.cache_bytes == numbers * BYTES


def test_arithmetic_agrees_with_gpt3s_published_training_cost() -> None:
    cost = cost_calculator(96, 12288, 96, 2048, places="2048")
    # Brown et al. count 300 billion tokens, three times the forward work, and no pairs.
    assert 3 * 300e9 * cost.token_work / cost.context == pytest.approx(3.14e23, rel=0.005)


def test_pair_work_is_two_products_for_each_cell_of_each_head() -> None:
    cost = cost_calculator(layers=3, width=8, heads=2, context=4)
    assert cost.pair_work == 3 * 2 * 10 * (2 * 4 + 2 * 4)


def test_numbers_are_rounded_before_they_are_named() -> None:
    assert [short(n) for n in (1, 999, 999_999, 124_439_808)] == ["1", "999", "1 million", "124 million"]
    assert short(46_400 * 10**12) == "46,400 trillion"
    assert in_bytes(37_748_736) == "37.7 MB"
