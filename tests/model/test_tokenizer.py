import re
import unicodedata
from functools import cache

import pytest
import tokenizers
from hypothesis import given
from hypothesis import strategies as st

from glassloom.figures.results import load_model
from glassloom.models.checkpoints import CHECKPOINTS
from instruments.kit.words import label
from instruments.kit.written import spelt
from instruments.model.wordpiece import LONGEST_WORD, words
from tests.support.generated import cases

# Python and `tokenizers` know different editions of Unicode, so characters unassigned here are left out.
ANY = st.characters(exclude_categories=["Cs", "Cn"])
AWKWARD = st.sampled_from(
    [" ", "  ", " " * 25, "\n", "\t", "\x1f", "\x85", "\xa0", "'", "'s", "'LL", "'ll", "9", "e\u0301"]
)
TEXTS = st.lists(ANY | AWKWARD | st.text("aeinst", max_size=9), max_size=30).map("".join)


@cache
def reference(name):
    tokenizer = tokenizers.Tokenizer.from_file(str(CHECKPOINTS[name].download("tokenizer.json"))).compile()
    # A typed <|endoftext|> is ordinary text.
    return lambda text: list(tokenizer.encode(text, encode_special_tokens=True).ids)


@cases(400)
@given(TEXTS)
def test_ids_equal_the_reference(model, text):
    assert model.tokenizer.encode(text) == reference(model.name)(text)


@pytest.mark.parametrize(
    "text",
    [
        "猫が好き 🧶",
        "שלום עולם",
        "cafe\u0301",
        " two  spaces ",
        "“It’s”\r\n",
        "<|endoftext|>",
        "<|padding|>",
        "a" * 999,
    ],
)
def test_ids_equal_the_reference_on_what_readers_type(model, text):
    assert [token.id for token in model.tokenize(text)[1:]] == reference(model.name)(text)


@given(TEXTS)
def test_tokens_spell_the_text(model, text):
    decoded = b"".join(model.tokenizer.spell(token.id) for token in model.tokenize(text)[1:]).decode()
    assert decoded == (unicodedata.normalize("NFC", text) if model.name == "pocket" else text)


@given(TEXTS)
def test_whispers_tokens_spell_the_text(text):
    tokenizer = load_model("whisper").tokenizer
    assert b"".join(map(tokenizer.spell, tokenizer.encode(text))).decode() == text


@given(st.lists(st.sampled_from([*"ÉİΣßǅ猫한🧶#$, \t\n\x00\u0301"]) | st.text("aeinstU") | ANY, max_size=12))
def test_word_pieces_spell_the_normalised_words(parts):
    """The ids are compared with the reference's in `test_encoders.py`."""
    first, *pieces, last = load_model("minilm").tokenize("".join(parts))
    assert (first, last) == ("[CLS]", "[SEP]")
    decoded = " ".join(pieces).replace(" ##", "").split()
    for found, word in zip(decoded, words("".join(parts)), strict=True):
        assert found == word or (found == "[UNK]" and not (word.isascii() and len(word) <= LONGEST_WORD))


@given(TEXTS)
def test_written_tokens_show_every_character_of_the_text(model, text):
    shown = spelt(model, model.tokenizer.encode(text := text.replace("\ufffd", "")))
    joined = "".join(token.whole for token in shown if token.piece <= 1)
    assert joined == (unicodedata.normalize("NFC", text) if model.name == "pocket" else text)


@given(TEXTS)
def test_every_token_has_a_visible_label(model, text):
    for token in model.tokenize(text):
        assert label(token).strip()
        assert "\ufffd" not in label(token)


def test_the_pieces_of_a_character_are_shown_under_it(model):
    start, *pieces = model.tokenize("🧶")
    assert start == "<|endoftext|>"
    assert len(pieces) > 1
    assert [(token.whole, token.piece) for token in pieces] == [("🧶", i + 1) for i in range(len(pieces))]


def makes_a_word(character):
    """As `WORD` in `site/js/figure/controls.js` has it, which refuses a text by its count of words."""
    return unicodedata.category(character)[0] in "LNP"


def test_wordpiece_drops_no_letter_number_or_punctuation():
    assert all(map(words, filter(makes_a_word, map(chr, range(0x110000)))))


@pytest.mark.parametrize("name", ["gpt2", "pocket", "minilm"])
@given(TEXTS)
def test_a_text_has_more_tokens_than_words(name, text):
    found = [word for word in re.split("[ \t\n\r]", text) if any(map(makes_a_word, word))]
    assert len(load_model(name).tokenize(text)) > len(found)
