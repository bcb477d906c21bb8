import numpy as np
import pytest

from glassloom.figures.results import load_model
from instruments.rephrase import draw, rephrase

A, B = "1, 2, 3,", "One, two, three,"


def test_each_side_is_the_forecast_for_its_own_wording() -> None:
    model = load_model("pocket")
    result = rephrase(model, A, B)
    a, b = (model.forecast(model.tokenize(text)) for text in (A, B))
    for shift in result.shifts:
        assert (shift.before, shift.after) == pytest.approx((a[shift.token.id], b[shift.token.id]))
    assert [shift.token.id for shift in result.shifts[:2]] == [a.argmax(), b.argmax()]
    assert result.overlap == pytest.approx(np.minimum(a, b).sum(), abs=1e-4)


def test_a_wording_agrees_with_itself() -> None:
    assert rephrase(load_model("pocket"), A, A).overlap == 1


def test_the_readout_opens_on_the_token_that_moved_most() -> None:
    readout = draw(rephrase(load_model("pocket"), A, B)).readout
    assert ">4</bdi>" in readout.partition("<template>")[0]
