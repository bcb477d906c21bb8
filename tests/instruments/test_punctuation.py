"""A punctuation mark in a sentence is named, or it would pass for the sentence's own."""

import re

import pytest

from glassloom.book.prose import EXPRESSIONS
from glassloom.figures.results import load_model
from instruments.kit.words import in_quotes, mark_name
from instruments.model import Token
from instruments.runtime.catalogue import find, names

NAMED = {
    ".": "full stop",
    " ,": "comma",
    '."': "full stop and quote mark",
    " ...": "3 dots",
    "…": "3 dots",
    "\n\n": "2 new lines",
    "//": "2 slashes",
    " ": "space",
    "。": "punctuation",
    '?").': "punctuation",
    **dict.fromkeys([" cat", "'s", "7", "**", "[end]", "\\xe7", "🧶"], ""),
}


@pytest.mark.parametrize(("text", "name"), NAMED.items())
def test_names(text, name):
    assert mark_name(Token.of(0, text)) == name


def test_titles_and_chapters_name_a_mark():
    stop = Token.of(13, ".")
    assert in_quotes(stop) == "“.” (full stop)"
    assert EXPRESSIONS.compile_expression("stop | token")(stop=stop).endswith(".</bdi> (full stop)")


def test_no_instrument_leaves_a_mark_unnamed():
    named = 0
    for instrument in map(find, names()):
        if "text" not in instrument.parameters or instrument.name == "training":  # which quotes no token
            continue
        model = "minilm" if instrument.name == "three-senses" else "pocket"
        reading = instrument.read({"model": model, "text": "One, two, three, four"}, load_model, firm=())
        shown = instrument.show(reading, instrument.compute(reading))
        titles = [words for table in shown["tables"] for words in (table["title"], *table["columns"])]
        words = " ".join([shown["readout"], shown["drawing"], *titles])
        following = re.findall(r"(?:>,</bdi>|“,”)(.{0,8})", words)
        assert set(following) <= {" (comma)"}, instrument.name
        named += bool(following)
    assert named >= 12
