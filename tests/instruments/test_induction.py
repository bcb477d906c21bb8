import pytest

from glassloom.figures.results import load_model
from instruments.induction import MOST_ROWS, find_team, induction
from instruments.model import Edits


@pytest.mark.parametrize(("name", "writer"), [("pocket", (2, 2)), ("gpt2", (4, 11))])
def test_the_team_is_the_known_previous_token_head_and_a_head_above_it(name, writer):
    found, reader = find_team(load_model(name))
    assert found == writer
    assert reader in {"pocket": [(3, 1), (3, 3)], "gpt2": [(5, 1), (5, 5), (6, 9), (7, 2), (7, 10)]}[name]


def test_the_induction_head_finds_what_followed_only_while_the_notes_are_written():
    model, text = load_model("pocket"), "red dog cup nine hill red dog cup"
    assert induction(model, text).reading[-1, 4] > 0.7
    assert induction(model, text, writer=False).reading[-1, 4] < 0.1


def test_each_forecast_is_that_of_the_text_cut_off_there():
    model = load_model("pocket")
    result = induction(model, reader=False)
    for place, (first, *_) in zip(result.places, result.guesses, strict=True):
        forecast = model.forecast(result.tokens[: place + 1], Edits(off=((3, 1),)))
        assert (first.id, first.probability) == (forecast.argmax(), pytest.approx(forecast.max(), abs=1e-3))


def test_a_long_text_keeps_the_earlier_copy_and_its_follower_in_the_picture():
    result = induction(load_model("pocket"), "a blue chair" + " and so on" * 10 + " blue")
    assert len(result.places) == MOST_ROWS
    assert result.places[:3] == [0, 2, 3]
    assert result.places[-1] == len(result.tokens) - 1
