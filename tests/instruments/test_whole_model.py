"""The values in the picture of the whole model are the model's own."""

import numpy as np
import pytest

from glassloom.figures.results import load_model
from instruments.kit.flow import LANES, shape
from instruments.kit.markup import join
from instruments.model.arithmetic import linear
from instruments.whole_model import draw, trace, whole_model

TEXT = "I live in the United"
LONG = "one two three four five six seven eight nine ten eleven twelve"


def test_forecast_matches_the_published_value() -> None:
    text = "After John and Mary went to the store, John gave a bottle of milk to"
    result = whole_model(load_model("gpt2"), text)
    for best in (result.after[0], result.guesses[-1]):
        assert best.token == " Mary"
        assert best.probability == pytest.approx(0.7007, abs=0.03)


@pytest.mark.parametrize("name", ["gpt2", "pocket"])
def test_the_neurons_shown_make_the_addition_shown(name: str) -> None:
    model = load_model(name)
    result = whole_model(model, TEXT, layer=2)
    narrowed = linear(result.neurons[None], model.learned(2).narrow)[0]
    np.testing.assert_allclose(result.worked, narrowed, atol=1e-3)


def test_a_vector_is_its_token_plus_its_place() -> None:
    model = load_model("gpt2")
    result = whole_model(model, TEXT, layer=0)
    place = model.weights.vector("ends", "positions")[len(result.tokens) - 1]
    np.testing.assert_allclose(result.embedded - result.looked_up, place, atol=1e-6)


def test_threads_cross_a_cut_block_unchanged() -> None:
    kept, cut = (trace(whole_model(load_model("pocket"), TEXT, 2, keep)).threads for keep in (True, False))
    np.testing.assert_array_equal(cut[:5], kept[:5])
    np.testing.assert_array_equal(cut[6], cut[4])
    assert np.abs(kept[6] - kept[4]).max() > 0.05


def test_a_long_text_gathers_its_earlier_tokens_and_says_so() -> None:
    result = whole_model(load_model("pocket"), LONG, layer=1)
    flow, hidden = trace(result), len(result.tokens) - LANES + 1
    assert flow.lanes == [None, *result.tokens[hidden:]]
    np.testing.assert_allclose(flow.weights[:, -1, 0], result.looks[:, :hidden].sum(axis=1), atol=1e-6)
    np.testing.assert_allclose(flow.weights[:, 1:].sum(axis=-1), 1, atol=1e-5)
    assert not np.triu(flow.weights, 1).any()
    assert f"also reads {hidden} earlier" in join(draw(result).panels)


@pytest.mark.parametrize("text", ["a", "猫が好き 🧶", LONG * 15])
def test_any_text_draws_within_the_budget(text: str) -> None:
    drawing = join(draw(whole_model(load_model("pocket"), text, layer=5)).panels)
    assert "nan" not in drawing
    assert len(drawing) < 160_000


def test_short_paths_keep_their_numbers_apart() -> None:
    assert shape(["M", 10.04, 0.5, "l", -0.26, -0.01, 100.5, 0]) == '<path d="M10 .5l-.3 0 100.5 0"></path>'
