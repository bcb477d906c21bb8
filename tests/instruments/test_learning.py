"""The tiny transformer's arithmetic, and its lessons."""

import numpy as np
import pytest

from instruments.model import Design, learning
from instruments.model.arithmetic import Linear, Norm, layer_norm
from instruments.model.edits import BlockEdits
from instruments.model.learning import Batch, Tables, backward, descend, forward, noise, surprise, write
from instruments.model.matrices import Plain
from instruments.model.training_data import CONTEXT, MOST_KINDS, RARE, WORD, game, reading
from instruments.model.transformer import Block, block

VOCABULARY, PLACES, WIDTH = 5, 4, 6


@pytest.fixture
def model():
    """Large parameters, so that attention is uneven and no gradient is too small to check."""
    dice = np.random.default_rng(1)
    return Tables._make(dice.normal(0, 0.5, table.shape) for table in noise(VOCABULARY, PLACES, dice, WIDTH))


def batch_of(marked):
    rows = np.random.default_rng(2).integers(VOCABULARY, size=(3, PLACES + 1))
    return Batch(rows[:, :-1], rows[:, -marked:])


def loss(model, batch):
    return surprise(forward(model, batch.ids).logits, batch.answers).mean()


@pytest.mark.parametrize("marked", [PLACES, 2])
@pytest.mark.parametrize("name", Tables._fields)
def test_every_gradient_matches_finite_differences(model, name, marked):
    batch, table, nudge = batch_of(marked), getattr(model, name), 1e-6
    measured = np.empty_like(table)
    for index in np.ndindex(table.shape):
        change = np.zeros_like(table)
        change[index] = nudge
        up, down = (loss(model._replace(**{name: table + sign * change}), batch) for sign in (1, -1))
        measured[index] = (up - down) / (2 * nudge)
    derived = getattr(backward(model, batch, forward(model, batch.ids)), name)
    assert derived.dtype == np.float64
    assert np.abs(measured).max() > 1e-3
    np.testing.assert_allclose(derived, measured, rtol=0, atol=1e-8)


def test_the_forward_pass_is_the_block_that_runs_gpt2(model):
    norm = Norm(np.ones(WIDTH), np.zeros(WIDTH), learning.EPSILON)
    names = ("query", "key", "value", "join", "widen", "narrow")
    tables = {name: Linear(Plain(getattr(model, name)), np.zeros(1)) for name in names}
    learned = Block(attention_norm=norm, feed_norm=norm, **tables)
    design = Design("Tiny", layers=1, heads=1, width=WIDTH, bend=lambda x: np.maximum(x, 0))
    ids = batch_of(PLACES).ids
    for row, logits in zip(ids, forward(model, ids).logits, strict=True):
        stream = block(model.tokens[row] + model.places, learned, design, BlockEdits()).stream
        np.testing.assert_allclose(logits, layer_norm(stream, norm) @ model.scores.T, rtol=0, atol=1e-12)


def test_surprise_is_minus_the_log_of_the_chance_and_survives_certainty():
    logits = np.array([[np.log([0.5, 0.25, 0.25]), [2000, 0, 0]]])
    np.testing.assert_allclose(surprise(logits, np.array([[1, 2]])), [[np.log(4), 2000]])


def test_adams_first_step_moves_each_parameter_downhill_by_the_rate(model):
    batch = batch_of(PLACES)
    (after,) = descend(model, [batch], [0.01])
    for old, new, slope in zip(model, after, backward(model, batch, forward(model, batch.ids)), strict=True):
        steep = np.abs(slope) > 1e-3
        np.testing.assert_allclose((new - old)[steep], -0.01 * np.sign(slope[steep]), rtol=0.02)


def test_writing_draws_each_token_as_often_as_it_is_forecast(model):
    raised = np.exp(forward(model, np.array([[1, 2]])).logits[0, -1])
    drawn = [write(model, [1, 2], [roll])[0] for roll in np.linspace(0, 1, 200)]
    np.testing.assert_allclose(np.bincount(drawn) / 200, raised / raised.sum(), atol=0.01)
    assert write(model, [1, 2], [None]) == [raised.argmax()]


def test_the_end_of_a_text_is_tested_and_never_practised():
    lesson = reading("ab " * 40 + "xyz" * 6, np.random.default_rng(0))
    practised = {c for _ in range(50) for c in lesson.spell(lesson.deal().answers.ravel())}
    assert practised == set("ab ")
    assert set(lesson.spell(lesson.test.ids.ravel())) == set("xyz")


def test_rare_characters_share_one_token():
    lesson = reading("".join(map(chr, range(0x4E00, 0x4E00 + 500))) + "e" * 9, np.random.default_rng(0))
    assert len(set(lesson.alphabet)) == len(lesson.alphabet) == MOST_KINDS
    assert {"e", RARE} <= set(lesson.alphabet)


def test_a_game_never_deals_a_word_of_its_test():
    lesson = game("planet", True, np.random.default_rng(0))
    assert lesson.spell(lesson.test.ids[0]) == "planet→tenalp"[:CONTEXT]
    # Chance alone would deal about nine of them in this many batches.
    dealt = {tuple(row[:WORD]) for _ in range(4000) for row in lesson.deal().ids.tolist()}
    assert not dealt & {tuple(row[:WORD]) for row in lesson.test.ids.tolist()}
