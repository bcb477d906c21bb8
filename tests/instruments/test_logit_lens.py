import pytest

from glassloom.figures.results import load_model
from instruments.logit_lens import logit_lens
from instruments.model import Edits

TEXT = "Thank you very"


def test_each_row_is_the_forecast_with_every_later_block_cut():
    model = load_model("pocket")
    result = logit_lens(model, TEXT)
    assert len(result.readings) == 6
    for layer, reading in enumerate(result.readings):
        forecast = model.forecast(result.tokens, Edits(cut=tuple(range(layer + 1, 6))))
        assert reading.guesses[0].id == forecast.argmax()
        assert reading.chance == pytest.approx(forecast[result.favourite.id], rel=1e-3)


def test_a_cut_block_repeats_the_row_below_and_changes_only_those_above():
    result = logit_lens(load_model("pocket"), TEXT, cut=(3,))
    chances = [reading.chance for reading in result.readings]
    assert chances[:3] == pytest.approx(result.whole[:3], rel=1e-3)
    assert chances[3] == pytest.approx(chances[2], rel=1e-3)
    assert chances[5] != pytest.approx(result.whole[5], rel=0.05)


def test_the_top_row_matches_the_published_chance_of_mary():
    text = "After John and Mary went to the store, John gave a bottle of milk to"
    result = logit_lens(load_model("gpt2"), text)
    assert result.favourite == " Mary"
    assert result.readings[-1].chance == pytest.approx(0.7007, abs=0.02)  # from the TransformerLens demos
