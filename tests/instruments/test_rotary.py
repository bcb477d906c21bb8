import numpy as np
import pytest

from glassloom.figures.results import load_model
from instruments.rotary import rotary


@pytest.mark.parametrize(("layer", "head"), [(0, 1), (2, 2), (5, 3)])
def test_in_their_true_places_the_pair_gets_the_models_score(layer: int, head: int) -> None:
    model, text = load_model("pocket"), "the dog bit the man"
    scores = model.run(model.tokenize(text)).scores(layer)[head]
    assert rotary(model, text, layer, head).scores[5, 4] == pytest.approx(scores[5, 4], rel=1e-4)


def test_the_score_depends_on_the_gap_and_not_on_the_place() -> None:
    scores = rotary(load_model("pocket")).scores
    np.testing.assert_allclose(scores[1:, 1:], scores[:-1, :-1], atol=1e-9)
    assert np.ptp(scores[:, 0]) > 10


def test_each_hand_turns_a_tenth_as_fast_as_the_last() -> None:
    turns = np.diff(rotary(load_model("pocket")).query_angles, axis=0) % (2 * np.pi)
    np.testing.assert_allclose(turns, np.broadcast_to([1, 0.1, 0.01, 0.001], turns.shape), atol=1e-9)
