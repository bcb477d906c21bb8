"""The notes on a text's odd spaces. `test_every_instrument.py` checks that each instrument has them."""

from xml.etree import ElementTree

import pytest

from glassloom.figures.results import load_model
from instruments.kit.figure import note, panel, with_notes
from instruments.kit.markup import tag
from instruments.kit.parameters import Known, Words
from instruments.runtime.catalogue import find
from instruments.runtime.space_notes import TRAILING, space_notes


def panels(name, **settings):
    instrument = find(name)
    reading = instrument.read(settings, load_model)
    drawing = instrument.show(reading, instrument.compute(reading))["drawing"]
    return ["".join(part.itertext()) for part in ElementTree.fromstring(f"<div>{drawing}</div>")]


@pytest.mark.parametrize(
    ("text", "marks"),
    [
        (" a", "·a (· is a space)"),
        ("a\xa0b", "aU+00A0b"),
        ("<b>\n", "<b>↵ (↵ is a line break)"),
        ("0123456789\t0123456789", "…456789⇥012345… (⇥ is a tab)"),
        ("a" + " " * 99 + "b", "a" + "·" * 27 + "… (· is a space)"),
        (("x" * 30 + "\t") * 9, "…xxxxxx⇥xxxxxx… " * 3 + "and more (⇥ is a tab)"),
    ],
)
def test_odd_spaces_are_marked_among_their_neighbours(text, marks):
    (said,) = space_notes(Words("Your text"), text, Known(load_model))
    assert "".join(ElementTree.fromstring(said).itertext()) == f"The model reads the spacing too: {marks}."


def test_the_hint_stands_by_the_text_that_it_is_about():
    drawn = panels("rephrase", model="pocket", text="a cat", other="a cat ")
    assert [TRAILING in words for words in drawn] == [False, True, False]


def test_a_space_that_the_model_wrote_is_not_called_the_readers():
    (space,) = load_model("pocket").tokenizer.encode(" ")
    assert TRAILING not in "".join(panels("next-token", model="pocket", text="a cat", written=str(space)))


def test_a_text_that_is_not_read_gets_no_note():
    assert panels("three-senses", model="whisper", text=" a\tb ") == panels("three-senses", model="whisper")


def test_a_game_says_that_it_leaves_most_of_a_text_out():
    words = "".join(panels("training", task="copy", text="a\tcat sat "))
    assert "only the first 6 characters" in words
    assert "⇥" in words
    assert TRAILING not in words


def test_notes_find_a_place_in_any_drawing():
    first, second = note("first"), note("second")
    assert with_notes([panel("A", iter("bc"))], [[first], [second]]) == [panel("A", "bc", first, second)]
    assert with_notes([tag("p")], [[first]]) == [f"<p></p>{first}"]
