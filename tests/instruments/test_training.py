"""Whole training runs."""

import json
import math

import numpy as np
import pytest

from instruments.kit.markup import join
from instruments.model import learning
from instruments.runtime.catalogue import as_data
from instruments.training import draw, training


def test_a_model_starts_by_guessing_and_learns_a_short_text_by_heart():
    result = training("abcdefg")
    first, *_, last = result.checkpoints
    assert first.practice.loss == pytest.approx(math.log(8), abs=0.1)
    assert last.practice.right == 1
    assert last.samples[0].startswith("bcdefg abcdefg")


@pytest.mark.parametrize(
    ("task", "answer", "places"),
    [("copy", "planet", [0, 1, 2, 3, 4, 5]), ("reverse", "tenalp", [5, 4, 3, 2, 1, 0])],
)
def test_a_game_teaches_attention_where_to_look(task, answer, places):
    last = training("planet", task, seed=3).checkpoints[-1]
    assert last.samples[0] == answer
    assert last.test.right == 1
    assert last.attention[6:].argmax(axis=-1).tolist() == places


def test_the_order_of_adding_does_not_change_even_a_wild_run(monkeypatch):
    def losses():
        return [saved.practice.loss for saved in training(rate="huge").checkpoints]

    usual = losses()
    monkeypatch.setattr(
        learning, "dot", lambda a, b: np.einsum("...ns,...ms->...nm", a[..., ::-1], b[..., ::-1])
    )
    assert losses() == pytest.approx(usual, abs=1e-9)


@pytest.mark.parametrize("task", ["text", "reverse"])
@pytest.mark.parametrize(
    "text",
    [" ", "→<b>\n\u0301\0猫🧶", "".join(map(chr, range(0x4E00, 0x4E00 + 5000)))],
    ids=["space", "odd", "long"],
)
def test_any_text_gives_finite_numbers_and_a_drawing(text, task):
    result = training(text, task, "huge")
    json.dumps(as_data(result), allow_nan=False)
    drawing = join(draw(result).panels)
    assert "<b>" not in drawing
