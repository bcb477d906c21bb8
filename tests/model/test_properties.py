"""What must hold of the language models on any text."""

import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from glassloom.figures.results import load_model
from instruments.model import Edits, Model, stack
from instruments.model.cache import Cache
from instruments.model.weights import MissingFilesError, Weights
from instruments.positional_swap import positional_swap
from tests.support.generated import cases

WORDS = st.sampled_from(["the", " cat", " sat", " on", " a", " river", ",", ".", " 7", "猫", " blue", "\n"])
TEXTS = st.lists(WORDS, min_size=2, max_size=8).map("".join)
EDITS = st.builds(
    Edits,
    off=st.lists(st.tuples(st.integers(0, 5), st.integers(0, 3)), max_size=2).map(tuple),
    cut=st.lists(st.integers(0, 5), max_size=2).map(tuple),
    mask=st.booleans(),
    positions=st.booleans(),
    silenced=st.lists(st.integers(0, 5), max_size=1).map(tuple),
    window=st.sampled_from([0, 0, 3]),
    keep_first=st.booleans(),
)
few = cases(10)


def uncached(model):
    return Model(model.weights, Cache(limit=0))


def distance(a, b):
    return (np.linalg.norm(a - b, axis=-1) / np.linalg.norm(a, axis=-1)).max()


@few
@given(TEXTS, EDITS)
def test_rows_sum_to_one(model, text, edits):
    run = model.run(model.tokenize(text), edits, until=5)
    for layer in set(range(6)) - set(edits.cut):
        weights = run.attention(layer)
        assert weights.min() >= 0
        np.testing.assert_allclose(weights.sum(axis=-1), 1, atol=1e-5)


@few
@given(TEXTS, TEXTS)
def test_the_future_has_an_effect_only_without_the_mask(model, text, more):
    model, tokens = uncached(model), model.tokenize(text)
    longer = tokens + model.tokenize(more)[1:]

    def effect(edits):
        return distance(model.run(tokens, edits).stream(), model.run(longer, edits).stream()[: len(tokens)])

    assert effect(Edits()) < 1e-4
    assert effect(Edits(mask=False)) > 1e-3


@few
@given(TEXTS, st.data())
def test_a_swap_changes_nothing_without_positions_and_mask(model, text, data):
    places = st.integers(1, len(model.tokenize(text)) - 1)
    first, second = data.draw(places), data.draw(places)
    layer = model.design.layers - 1
    assert positional_swap(model, text, first, second, False, False, layer).difference < 1e-4


@pytest.mark.parametrize(("positions", "mask"), [(True, True), (True, False), (False, True)])
def test_either_positions_or_the_mask_gives_a_swap_away(model, positions, mask):
    assert positional_swap(model, "the dog bit the man", 2, 5, positions, mask).difference > 0.01


@few
@given(TEXTS, st.lists(st.tuples(st.text(" abc", max_size=6), EDITS), min_size=2, max_size=3))
def test_the_cache_changes_no_result(model, start, requests):
    cached = Model(model.weights)
    for ending, edits in requests:
        for text, some_edits in [(start + ending, Edits()), (start + ending, edits), (start, edits)]:
            tokens = model.tokenize(text)
            a, b = cached.run(tokens, some_edits, until=5), uncached(model).run(tokens, some_edits, until=5)
            assert distance(b.stream(), a.stream()) < 1e-4
            np.testing.assert_allclose(a.attention(5), b.attention(5), atol=2e-3)


def test_the_cache_spares_the_shared_start_and_the_layers_below_an_edit(monkeypatch):
    model, rows, block = Model(load_model("pocket").weights), [], stack.block
    model.run(model.tokenize("one two three four"))
    monkeypatch.setattr(stack, "block", lambda x, *rest: rows.append(len(x)) or block(x, *rest))
    model.run(model.tokenize("one two three five"))
    model.run(model.tokenize("one two three five"), Edits(off=((4, 0),)))
    assert rows == [1] * 6 + [5] * 2


def test_a_cache_with_room_for_one_run_still_spares_the_shared_start(monkeypatch):
    cache, rows, block = Cache(), [], stack.block
    model = Model(load_model("pocket").weights, cache)
    model.run(model.tokenize("one two three four"))
    cache.limit = cache.size
    monkeypatch.setattr(stack, "block", lambda x, *rest: rows.append(len(x)) or block(x, *rest))
    model.run(model.tokenize("one two three five"))
    assert rows == [1] * 6


def test_the_cache_stays_within_its_limit():
    cache = Cache(limit=100_000)
    model = Model(load_model("pocket").weights, cache)
    for count in range(20):
        model.run(model.tokenize(f"{count} bottles on the wall"))
    assert 0 < cache.size <= 100_000


def test_a_run_asks_only_for_the_blocks_it_uses(model):
    bare = Model(Weights(model.name, model.weights.files))
    with pytest.raises(MissingFilesError) as missing:
        bare.run(model.tokenize("Hello"), until=2)
    assert [file for file in missing.value.files if "block" in file] == ["block-0", "block-1", "block-2"]


def test_no_property_sets_a_count_that_the_thorough_profile_cannot_raise():
    files = Path(__file__).parents[1].rglob("test_*.py")
    assert [file.name for file in files if re.search(rb"max_examples\s*=", file.read_bytes())] == []
