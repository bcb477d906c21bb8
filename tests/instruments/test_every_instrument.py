"""What holds for every instrument in the catalogue."""

import inspect
import json
import re
from unittest.mock import patch
from xml.etree import ElementTree

import pytest
from hypothesis import given, reject
from hypothesis import strategies as st

from glassloom.figures.checks import check_result
from glassloom.figures.results import load_model
from instruments import training
from instruments.kit.parameters import BadInputError, Models, OnRequest, Slider, Whole, Words
from instruments.runtime.catalogue import as_data, find, names
from tests.support.generated import cases, valid_settings

HOSTILE = '<img src=x onerror=alert(1)></script>{{ 7*7 }}"&{}\x00'
ODD_TEXTS = [HOSTILE, "a", " ", "猫が好き 🧶 שלום", "one  two\tthree\n", " a b c" * 84]
WITH_TEXT = [
    name for name in names() if any(isinstance(p.kind, Words) for p in find(name).parameters.values())
]


def cheap(instrument):
    """The default settings, on Pocket where it will do."""
    kinds = {name: parameter.kind for name, parameter in instrument.parameters.items()}
    return {
        name: "pocket"
        for name, kind in kinds.items()
        if isinstance(kind, Models) and "pocket" in kind.options
    }


def texts(instrument, text):
    kinds = {name: p.kind for name, p in instrument.parameters.items() if isinstance(p.kind, Words)}
    readers = [kind.only_with for kind in kinds.values() if kind.only_with]
    return dict.fromkeys(kinds, text) | ({"model": readers[0]} if readers else {})


def drawn(instrument, settings):
    """The result as data and the markup as a tree, having checked that both are sound."""
    reading = instrument.read(settings, load_model, firm=())
    result = instrument.compute(reading)
    check_result(instrument, result, "these settings")
    shown = instrument.show(reading, result)
    tree = ElementTree.fromstring(f"<figure><p>{shown['readout']}</p>{shown['drawing']}</figure>")
    assert "".join(tree[0].itertext()).strip()
    for element in tree.iter():
        assert not re.search(r"(nan|inf)[%×]|[−+](nan|inf)\b", element.text or "")
        assert element.tag not in ("img", "script")
        for name, value in element.attrib.items():
            assert not name.startswith("on")
            if name in ("x", "y", "cx", "cy", "r", "width", "height", "d", "style", "viewBox"):
                assert not re.search("nan|inf", value)
            assert name not in ("width", "height", "r") or float(value) >= 0
    for table in shown["tables"]:
        assert table["title"]
        assert {len(row) for row in table["rows"]} <= {len(table["columns"])}
        assert all(isinstance(cell, str | int | float | None) for row in table["rows"] for cell in row)
    assert all(0 <= view["chosen"] < view["count"] for view in shown["views"].values())
    json.dumps(shown, allow_nan=False, ensure_ascii=False).encode()
    return json.dumps(as_data(result), allow_nan=False), shown


@pytest.mark.parametrize("name", names())
def test_the_same_settings_give_the_same_figure(name):
    instrument = find(name)
    assert drawn(instrument, cheap(instrument)) == drawn(instrument, cheap(instrument))


@pytest.mark.parametrize("name", names())
def test_a_state_reads_back_as_itself(name):
    instrument = find(name)
    for preset in instrument.presets.values():
        state = instrument.read(preset, load_model).state
        assert instrument.read(state, load_model).state == state


@pytest.mark.parametrize("text", ODD_TEXTS, ids=["hostile", "letter", "space", "scripts", "blanks", "long"])
@pytest.mark.parametrize("name", WITH_TEXT)
def test_odd_text_gives_a_sound_figure_or_a_message(name, text):
    instrument = find(name)
    try:
        drawn(instrument, cheap(instrument) | texts(instrument, text))
    except BadInputError as error:
        message = str(error)
        assert name not in (
            "attention-matrix",
            "causal-mask",
            "positional-swap",
            "head-ablation",
            "residual-cut",
        )
        assert message.endswith(".")


@pytest.mark.parametrize("name", WITH_TEXT)
def test_odd_spaces_show_if_they_count_and_are_said_to_be_left_out_if_not(name):
    instrument, odd = find(name), " “It’s”  a\tb\nc d e f g h i j k l m n o p q r s t u v "
    tidy = cheap(instrument) | texts(instrument, " ".join(odd.split()))
    remarks = ["ends in a space", "reads the spacing", Words.tidied]

    def seen(settings):
        result, shown = drawn(instrument, settings)
        return result, "".join(ElementTree.fromstring(f"<div>{shown['drawing']}</div>").itertext())

    usual, words = seen(tidy)
    assert not any(remark in words for remark in remarks)
    for key in texts(instrument, odd).keys() - {"model"}:
        result, words = seen(tidy | {key: odd})
        counts = result != usual
        assert [words.count(remark) for remark in remarks] == [counts, counts, not counts]
        assert ("·“It’s”··a⇥b↵c" in words) == counts


@pytest.mark.parametrize("name", names())
def test_the_ends_of_every_range_give_a_sound_figure(name):
    instrument = find(name)
    ranges = [key for key, p in instrument.parameters.items() if isinstance(p.kind, Whole | Slider)]
    extras = {key: "false" for key, p in instrument.parameters.items() if isinstance(p.kind, OnRequest)}
    for beyond in ["-999999999", "999999999"]:
        _, shown = drawn(instrument, cheap(instrument) | extras | dict.fromkeys(ranges, beyond))
        assert len(shown["notes"]) == len(ranges)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", names())
@cases(3)
@given(st.data())
def test_any_valid_settings_give_a_sound_figure(name, data):
    instrument = find(name)
    settings = data.draw(valid_settings(instrument))
    try:
        with patch.multiple(training, STEPS=10, SAVED=[0, 10]):
            notes = drawn(instrument, settings)[1]["notes"]
    except BadInputError:
        assert "raise BadInputError" in inspect.getsource(inspect.getmodule(instrument.core))
        reject()  # the core has a rule of its own, so try other settings
    assert notes == []
