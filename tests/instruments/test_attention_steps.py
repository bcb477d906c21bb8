import numpy as np
import pytest

from glassloom.figures.results import load_model
from instruments.attention_steps import ROWS, attention_steps, draw
from instruments.model.arithmetic import linear

TEXT = "The boat was so heavy that it sank"


@pytest.mark.parametrize(("name", "layer"), [("gpt2", 4), ("pocket", 2), ("pocket", 5)])
def test_the_steps_give_the_models_own_row(name: str, layer: int) -> None:
    model = load_model(name)
    steps = attention_steps(model, TEXT, layer, 3, 7)
    run = model.run(steps.tokens, until=layer)
    np.testing.assert_allclose(steps.scores, run.scores(layer)[3, 7, :8], rtol=1e-4)
    np.testing.assert_allclose(steps.weights, run.attention(layer)[3, 7, :8], atol=1e-3)


def test_the_blends_of_all_heads_make_what_attention_adds() -> None:
    model = load_model("pocket")
    blends = [attention_steps(model, TEXT, 1, head, 5).blend for head in range(model.design.heads)]
    added = linear(np.concatenate(blends)[None], model.learned(1).join)[0]
    np.testing.assert_allclose(added, model.run(model.tokenize(TEXT)).layers[1].moved[5], atol=1e-4)


def test_the_start_token_takes_its_own_value() -> None:
    steps = attention_steps(load_model("pocket"), TEXT, 2, 2, 0)
    np.testing.assert_array_equal(steps.blend, steps.values[0])


def test_a_long_text_opens_on_its_best_key_and_counts_those_left_out() -> None:
    steps = attention_steps(load_model("pocket"), " ".join([TEXT] * 4), 2, 2, 30)
    figure = draw(steps)
    opening = figure.readout.partition("<template>")[0]
    assert f"{steps.scores.max():.2f}" in opening
    assert f"{31 - ROWS} lower scores" in "".join(figure.panels)
