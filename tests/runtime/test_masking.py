"""Figures star the rude words that a model produces. Cores do not."""

import json
from unittest.mock import patch

import pytest

from glassloom.figures.results import load_model, shown
from glassloom.figures.rude_words import rude_words
from instruments.model import Token
from instruments.runtime.catalogue import as_data, find, names
from instruments.runtime.masking import masked, words_in


def figure_and_result(name, **settings):
    instrument = find(name)
    reading = instrument.read(settings, load_model)
    return shown(instrument, reading), instrument.compute(reading)


def words_shown(figure):
    return words_in(json.dumps([figure["readout"], figure["drawing"], figure["tables"]], ensure_ascii=False))


@pytest.mark.parametrize(
    ("name", "settings"),
    [("head-ablation", {"text": "He swore: oh, holy"}), ("tokens", {"text": " crap", "place": "1"})],
)
def test_a_figure_masks_what_its_core_returns(name, settings):
    figure, result = figure_and_result(name, **settings)
    said = words_in(json.dumps(as_data(result))) & rude_words()
    assert said
    assert not words_shown(figure) & said
    assert "***" in figure["drawing"]
    assert words_shown(figure["unmasked"]) >= said


def test_a_word_spelt_in_harmless_pieces_is_masked(model):
    pieces = [id for text in (" wa", "n", "k", " off") for id in model.tokenizer.encode(text)]
    figure, result = figure_and_result("next-token", model=model.name, written=",".join(map(str, pieces)))
    assert result.continuation == " wank off"
    assert ">w*<" in figure["drawing"]
    assert ">wa<" not in figure["drawing"]
    assert ">off<" in figure["drawing"]


def test_the_readers_own_words_are_left_alone():
    figure, result = figure_and_result("attention-matrix", text="The cock crowed at Picasso")
    assert words_in(" ".join(result.tokens)) & rude_words() >= {"cock"}
    assert "unmasked" not in figure


def test_a_figure_with_nothing_to_star_is_drawn_once():
    instrument = find("attention-matrix")
    with patch.object(instrument, "draw", wraps=instrument.draw) as draw:
        figure_and_result("attention-matrix", model="pocket", text="The cock crowed at Picasso")
    assert draw.call_count == 1


def test_innocent_words_are_not_on_the_list():
    assert not {"butter", "spices", "class", "cockpit", "analyse", "assess", "title", "grape"} & rude_words()


def test_masking_keeps_a_tokens_number_and_leaves_the_original_whole():
    tokens = [Token.of(5, " Oh"), Token.of(7, " DRAT")]
    starred = masked(tokens, {"drat"})
    assert (starred, starred[1].id, tokens[1]) == ([" Oh", " D***"], 7, " DRAT")


@pytest.mark.parametrize("name", names())
def test_no_instrument_gets_a_word_past_the_mask(name):
    """With every word called rude, none of the model's may be drawn whole."""
    instrument = find(name)
    reading = instrument.read({"model": "pocket"}, load_model, firm=())
    result = instrument.compute(reading)
    typed = words_in(" ".join(reading.state.values()))
    tokens = {word for token in tokens_in(result) for word in words_in(token.whole) if len(word) > 1}
    rude = frozenset(tokens) - typed - {"endoftext", "end"}
    assert not {word for token in tokens_in(masked(result, rude)) for word in words_in(token.whole)} & rude
    assert instrument.show(reading, result, rude)["views"] == instrument.show(reading, result)["views"]


def tokens_in(value):
    if isinstance(value, Token):
        yield value
    elif isinstance(value, dict):
        yield from tokens_in([*value, *value.values()])
    elif isinstance(value, list | tuple | set):
        for item in value:
            yield from tokens_in(item)
    elif hasattr(value, "__dataclass_fields__"):
        yield from tokens_in(list(vars(value).values()))


def written_by_model(model, text):
    """`next-token`'s result with this text written, as a figure shows it."""
    ids = ",".join(map(str, model.tokenizer.encode(text)))
    return masked(figure_and_result("next-token", model=model.name, written=ids)[1], rude_words())


def test_everyday_words_are_not_starred(model):
    text = (
        " A police escort took Moby Dick to Picasso. He cocked his head, pricked his thumb and sucked it."
        " A blue tit snatched a cockroach from a raccoon in Mongolia."
        " Cumin is for both sexes, said the assassin."
    )
    result = written_by_model(model, text)
    assert result.continuation == "".join(guess.token for guess in result.added) == text


@pytest.mark.parametrize(
    "word", ["dick", "DICK", "cock", "Fucker", "asshole", "tits", "faggots", "gook", "Paki"]
)
def test_slurs_and_obscenities_are_starred(word):
    result, stars = written_by_model(load_model("pocket"), f" a {word}."), word[0].ljust(len(word), "*")
    assert result.continuation == "".join(guess.token for guess in result.added) == f" a {stars}."


def test_a_plain_obscenity_is_starred_inside_an_unlisted_word():
    assert "f***" in [guess.token.strip() for guess in written_by_model(load_model("gpt2"), " fuckery").added]


def test_guesses_are_not_spared_for_spelling_a_word_by_chance():
    assert masked([Token.of(1, " cock"), Token.of(2, "ed")], rude_words()) == [" c***", "ed"]
