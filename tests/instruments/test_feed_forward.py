import numpy as np
import pytest

from glassloom.figures.results import load_model
from instruments.feed_forward import LISTED, directions, feed_forward
from instruments.model import Edits

TEXT = "It is bigger"


@pytest.mark.parametrize("name", ["gpt2", "pocket"])
def test_the_drawn_steps_are_what_the_block_computed(name):
    model = load_model(name)
    _, widened, bent, added = feed_forward(model, TEXT, layer=4).inside.steps
    run = model.run(model.tokenize(TEXT))
    assert model.design.bend(widened) == pytest.approx(bent, abs=1e-4)
    assert added == pytest.approx((run.stream(4) - run.entering(4) - run.layers[4].moved)[-1], abs=1e-3)


def test_a_neuron_pushes_for_the_tokens_whose_logits_its_reply_raises_most():
    model = load_model("pocket")
    inside = feed_forward(model, TEXT, layer=4).inside
    for neuron in inside.neurons:
        reply = model.learned(4).narrow.weight.times(np.eye(inside.count, dtype="float32")[[neuron.number]])
        rise = model.logits(reply) - model.logits(0 * reply)
        assert [token.id for token in neuron.pushes] == np.argsort(-rise[0])[:3].tolist()


def test_the_lists_hold_the_hardest_pushers_and_then_the_loudest():
    model = load_model("pocket")
    result = feed_forward(model, TEXT, layer=4)
    firing = result.inside.steps[2]
    rises = model.weights.table(model.unembedding).times(directions(model, 4))[:, result.favourite.token.id]
    numbers = [neuron.number for neuron in result.inside.neurons]
    assert numbers[0] == np.argmax(firing.clip(0) * rises)
    assert len(set(numbers)) == 2 * LISTED
    assert firing[numbers[LISTED:]].min() >= np.delete(firing, numbers).max()


def test_silencing_upwards_takes_the_layer_and_all_above_it():
    model = load_model("pocket")
    result = feed_forward(model, TEXT, layer=3, experiment="silence upwards")
    forecast = model.forecast(result.tokens, Edits(silenced=(3, 4, 5)))
    assert result.favourite.after == pytest.approx(forecast[result.favourite.token.id])
    assert result.favourite.after != pytest.approx(result.favourite.before)


def test_the_sweep_agrees_with_silencing_each_layer():
    model = load_model("pocket")
    each = [feed_forward(model, TEXT, layer, "silence").favourite.after for layer in range(6)]
    assert feed_forward(model, TEXT, 0, "silence", sweep=True).alone == pytest.approx(each)
