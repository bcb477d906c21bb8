import html
import re
from typing import Any
from urllib.parse import parse_qsl

import numpy as np
import pytest

from glassloom.figures.recordings import one_click
from glassloom.figures.results import load_model
from instruments.kit.parameters import MOST_TOKENS, BadInputError
from instruments.model.arithmetic import softmax
from instruments.next_token import draw, reshape, roll
from instruments.runtime.catalogue import find

CHANCES = np.array([0.5, 0.3, 0.15, 0.05])
Clicks = dict[str, dict[str, str]]


def opened(**settings: str) -> tuple[Any, Clicks]:
    """A result on Pocket, and the state that each of its buttons leads to."""
    instrument = find("next-token")
    reading = instrument.read({"model": "pocket", "text": "One, two, three,", **settings}, load_model)
    result = instrument.compute(reading)
    found = re.findall(
        r'aria-label="([^"]*)" data-set="([^"]*)"', instrument.show(reading, result)["drawing"]
    )
    changes = {name: dict(parse_qsl(html.unescape(query), keep_blank_values=True)) for name, query in found}
    return result, {name: reading.state | change for name, change in changes.items()}


def numbers(ids: list[int]) -> str:
    return ",".join(map(str, ids))


@pytest.mark.parametrize("temperature", [0.1, 0.7, 1, 2])
def test_temperature_divides_the_logits(temperature: float) -> None:
    logits = np.array([3, 1, 0.5, -4])
    assert reshape(softmax(logits), temperature, 4, 1) == pytest.approx(softmax(logits / temperature))


@pytest.mark.parametrize(
    ("temperature", "top_k", "top_p", "kept"),
    [(0, 4, 1, 1), (1, 2, 1, 2), (1, 4, 0.9, 3), (1, 4, 0.5, 1), (1, 4, 0.1, 1), (1, 2, 0.6, 1)],
)
def test_cuts_keep_the_leaders_in_proportion(temperature: float, top_k: int, top_p: float, kept: int) -> None:
    expected, mixed = np.array([*CHANCES[:kept] / CHANCES[:kept].sum(), *[0] * (4 - kept)]), [2, 0, 3, 1]
    assert reshape(CHANCES[mixed], temperature, top_k, top_p) == pytest.approx(expected[mixed])


def test_tokens_are_rolled_as_often_as_their_odds_say() -> None:
    dice, odds = np.random.default_rng(0), np.array([0.3, 0, 0.6, 0.1])
    shares = np.bincount([roll(odds, dice) for _ in range(10_000)], minlength=4) / 10_000
    assert shares == pytest.approx(odds, abs=0.015)
    assert shares[1] == 0


@pytest.mark.parametrize(("model", "tokens"), [("gpt2", 50_257), ("pocket", 50_276)])
def test_spare_rows_are_neither_counted_nor_in_play(model: str, tokens: int) -> None:
    result, _ = opened(model=model, temperature="2")
    assert result.vocabulary == result.in_play == tokens


def test_a_tap_writes_that_token() -> None:
    before, clicks = opened()
    guess = before.candidates[2]
    after, _ = opened(**clicks[f"Write {guess.token.strip()}"])
    assert after.continuation == guess.token
    assert after.added[0].probability == pytest.approx(guess.probability)


def test_single_rolls_add_up_to_one_long_roll() -> None:
    result, clicks = opened(seed="7")
    for _ in range(3):
        result, clicks = opened(**clicks["Roll once"])
    assert len(result.added) == 3
    assert result.continuation == opened(seed="7", rolls="3")[0].continuation
    assert result.continuation != opened(seed="8", rolls="3")[0].continuation
    assert opened(**clicks["Undo"])[0].written.ids == result.written.ids[:2]


def test_part_of_a_character_waits_for_the_rest() -> None:
    model = load_model("pocket")
    ids = model.tokenizer.encode("🧶")
    part, clicks = opened(written=numbers(ids[:-1]))
    assert "\\x" in part.added[0].token
    assert opened(**clicks["Roll once"])[0].written.ids[:-1] == tuple(ids[:-1])
    whole, _ = opened(written=numbers(ids))
    typed = model.tokenize("One, two, three,🧶")
    assert whole.continuation == "🧶"
    assert [guess.token for guess in whole.added] == typed[-len(ids) :]
    assert whole.candidates[0].probability == pytest.approx(model.forecast(typed).max())


def test_written_tokens_are_not_split_afresh() -> None:
    letters = [load_model("pocket").tokenizer.encode(letter)[0] for letter in "the"]
    assert [guess.token for guess in opened(written=numbers(letters))[0].added] == ["t", "h", "e"]


def test_nothing_follows_the_end_token() -> None:
    end = load_model("pocket").tokenize("")[0].id
    result, clicks = opened(written=str(end), rolls="5")
    assert (result.stopped, result.continuation, len(result.added)) == ("end", "", 1)
    assert set(clicks) == {"Undo", "Clear"}
    with pytest.raises(BadInputError, match="stops at its end token"):
        opened(written=f"{end},500")


def test_writing_stops_at_the_token_limit() -> None:
    text = " a" * (MOST_TOKENS - 3)
    result, clicks = opened(text=text, rolls="12", temperature="0")
    assert (result.stopped, len(result.added)) == ("limit", 2)
    assert set(clicks) == {"Undo", "Clear"}
    with pytest.raises(BadInputError, match="256 tokens"):
        opened(text=text, written="500,500,500")


@pytest.mark.parametrize("change", [{"text": "Something else"}, {"model": "gpt2"}])
def test_a_new_text_or_model_starts_afresh_and_says_so(change: dict[str, str]) -> None:
    state = opened(written="500")[1]["Roll once"] | {"rolls": "0"}
    assert opened(**state)[0].added
    assert not opened(**state | change)[0].added
    assert not find("next-token").read(state, load_model).notes
    assert "they return" in find("next-token").read(state | change, load_model).notes[0]


@pytest.mark.parametrize("written", ["cake", "-1", "999999", "1.5"])
def test_only_token_numbers_can_be_written(written: str) -> None:
    with pytest.raises(BadInputError, match="token numbers"):
        opened(written=written)


def after(*presses, **settings):
    """The result, its buttons and its state. A number taps the candidate of that rank."""
    state = {"model": "pocket", "text": "One, two, three,", **settings}
    result, clicks = opened(**state)
    for press in presses:
        state = clicks[press if isinstance(press, str) else [c for c in clicks if "Write" in c][press]]
        result, clicks = opened(**state)
    return result, clicks, find("next-token").read(state, load_model).state


@pytest.mark.parametrize(
    ("presses", "settings", "opening"),
    [
        (["Roll 12", "Undo"], {}, "The dice chose"),
        (["Roll once", 0, "Undo"], {}, "The dice chose"),
        ([0, "Roll once", "Undo"], {}, "You chose"),
        (["Roll once", "Undo", 1], {}, "You chose"),
        (["Roll once"], {"temperature": "0"}, "Your settings left only"),
        (["Roll 12", "Undo"], {"top_k": "1"}, "Your settings left only"),
        ([0], {"temperature": "0"}, "You chose"),
        ([], {"written": "1740,13@2b630b6c"}, "You chose"),
    ],
)
def test_the_sentence_says_who_chose_the_last_token(presses, settings, opening):
    assert draw(after(*presses, **settings)[0]).readout.startswith(opening)


def test_a_later_change_of_settings_does_not_change_who_chose():
    state = after("Roll 12", "Undo")[2] | {"temperature": "0"}
    assert draw(opened(**state)[0]).readout.startswith("The dice chose")


@pytest.mark.parametrize("detour", [["Roll once", "Undo"], ["Roll 12", "Clear"], [1, "Undo"]])
def test_a_tap_after_a_detour_is_one_click_from_the_start(detour):
    instrument, start = find("next-token"), after(seed="5")[2]
    reading = instrument.read(start, load_model)
    recorded = list(one_click(instrument, instrument.show(reading, instrument.compute(reading))))
    assert after(*detour, seed="5")[2] == start
    assert after(*detour, 0, seed="5")[2] in recorded


def test_reroll_keeps_what_came_before_and_tries_other_dice():
    first, again = (after(0, "Roll 12", *more)[0] for more in ([], ["Reroll"]))
    assert (again.added[0], len(again.added)) == (first.added[0], 13)
    assert again.continuation != first.continuation
    assert "Reroll" not in after("Roll once", temperature="0")[1] | after("Roll once", 0)[1]


def test_a_punctuation_mark_on_the_ring_has_a_chip():
    result = opened(text="One, two, three")[0]
    assert result.candidates[0].token == ","
    assert re.search(r'class="cell part"><rect[^>]*></rect><text[^>]*>,<', draw(result).panels[2])
