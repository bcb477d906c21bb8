import numpy as np
import pytest

from glassloom.figures.results import load_model, result_of
from instruments.attention_sink import LONGEST, PASSAGE, attention_sink
from instruments.model import Model, stack
from instruments.model.language import CHUNK
from instruments.runtime.catalogue import find


def test_surprise_scored_in_chunks_equals_one_forecast_at_a_time():
    model = load_model("pocket")
    result = attention_sink(model, PASSAGE + " The boats were on their way home.")
    tokens = result.tokens
    assert len(tokens) > CHUNK + 1
    chances = np.array([model.chance(tokens[:place], tokens[place]) for place in range(1, len(tokens))])
    assert result.whole.surprise == pytest.approx(-np.log(chances), abs=0.01)
    assert result.whole.perplexity == pytest.approx(chances.prod() ** (-1 / len(chances)), rel=0.01)


def test_both_windows_hold_the_same_number_of_tokens():
    result = attention_sink(load_model("pocket"), window=4)
    assert np.flatnonzero(result.trimmed.attention[10]).tolist() == [7, 8, 9, 10]
    assert np.flatnonzero(result.kept.attention[10]).tolist() == [0, 8, 9, 10]


def test_nothing_changes_until_the_window_is_full():
    result = attention_sink(load_model("pocket"), window=12)
    for trial in (result.trimmed, result.kept):
        assert trial.surprise[:12] == pytest.approx(result.whole.surprise[:12], abs=0.01)
    assert result.trimmed.surprise[12] != pytest.approx(result.whole.surprise[12], abs=0.01)


def test_the_start_token_rescues_gpt2():
    result = result_of(find("attention-sink"), {})
    assert result.trimmed.perplexity > 20 * result.kept.perplexity


def test_a_long_text_is_cut_short_and_says_by_how_much():
    result = attention_sink(load_model("pocket"), " word" * 99)
    assert (len(result.tokens), result.left_out) == (LONGEST, 100 - LONGEST)


def test_no_token_is_run_or_scored_twice(monkeypatch):
    model, run, scored = Model(load_model("pocket").weights), [], []
    block, logits = stack.block, model.logits
    monkeypatch.setattr(stack, "block", lambda x, *rest: run.append(len(x)) or block(x, *rest))
    monkeypatch.setattr(model, "logits", lambda stream: scored.append(len(stream)) or logits(stream))
    attention_sink(model, "one two three four five six", window=4)
    attention_sink(model, "one two three four five ten", window=4)
    assert run[::6] == [7, 3, 3, 1, 1, 1]
    assert scored == [6, 2, 2, 1, 1, 1]
