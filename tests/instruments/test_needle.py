import math

import pytest

from glassloom.figures.results import load_model, result_of
from instruments.kit.parameters import BadInputError
from instruments.model.arithmetic import softmax
from instruments.needle import HAYSTACKS, PLACES, needle, recall
from instruments.runtime.catalogue import find


def test_only_the_fact_moves() -> None:
    for place in (1, 4, PLACES):
        passage = needle(load_model("pocket"), place=place).passage
        assert passage.pop(place - 1) == "The key is under the pillow."
        assert tuple(passage) == HAYSTACKS["story"]


def test_the_curve_passes_through_each_single_reading() -> None:
    model = load_model("pocket")
    swept = needle(model, sweep=True)
    assert swept.by_place == pytest.approx([needle(model, place=n + 1).chance for n in range(PLACES)])
    assert swept.chance > 10 * swept.untold


def test_a_long_answer_multiplies_the_chances_of_its_tokens() -> None:
    model = load_model("pocket")
    cue = "I saw a zorblat. You saw a"
    tokens, asked = model.tokenize(cue + " zorblat"), len(model.tokenize(cue))
    chances = softmax(model.logits(model.run(tokens).stream()))
    steps = [chances[place - 1, tokens[place].id] for place in range(asked, len(tokens))]
    assert len(steps) > 1
    assert recall(model, [cue], "zorblat") == pytest.approx(math.prod(steps), rel=1e-2)


def test_a_full_stop_is_no_part_of_the_answer() -> None:
    result = needle(load_model("pocket"), "My cat is grey. ")
    assert (result.cue, result.answer, result.fact) == ("My cat is", "grey", "My cat is grey.")


def test_a_long_fact_is_refused() -> None:
    with pytest.raises(BadInputError, match="limit is 60"):
        result_of(find("needle"), {"model": "pocket", "text": "word " * 13})
