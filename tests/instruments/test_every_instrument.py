"""What holds for every instrument in the catalogue."""

import os
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from importlib.util import find_spec
from multiprocessing import get_context
from unittest.mock import patch
from xml.etree import ElementTree

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from glassloom.figures.results import load_model
from instruments import training
from instruments.kit.parameters import BadInputError, Models, OnRequest, Slider, Whole, Words
from instruments.runtime.catalogue import find, names
from tests.support.figures import drawn, drawn_anew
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


def refusal_due(instrument, settings):
    """The message that these settings must be refused with, if any.

    A core with a rule of its own states it again in its test file, as `refusal(**arguments)`.
    """
    for key, (kind, _) in instrument.parameters.items():
        if isinstance(kind, Words) and len(settings.get(key, "")) > kind.most:
            return kind.too_long.format(len(settings[key]))
    tests = f"tests.instruments.test_{instrument.core.__name__}"
    rule = getattr(import_module(tests), "refusal", None) if find_spec(tests) else None
    return rule and rule(**instrument.read(settings, load_model, firm=()).arguments)


def drawn_unless_refused(instrument, settings):
    if not (message := refusal_due(instrument, settings)):
        return drawn(instrument, settings)
    with pytest.raises(BadInputError) as refusal:
        drawn(instrument, settings)
    assert str(refusal.value) == message
    assert message.endswith(".")
    return None


@pytest.fixture(scope="module")
def other_process():
    """It has run no other test, and it orders its sets differently."""
    with (
        patch.dict(os.environ, PYTHONHASHSEED="random"),
        ProcessPoolExecutor(1, get_context("spawn")) as process,
    ):
        yield process


@pytest.mark.parametrize("name", names())
def test_the_same_settings_give_the_same_figure(name, other_process):
    settings = cheap(find(name))
    there = other_process.submit(drawn_anew, name, settings)
    cold, warm = drawn_anew(name, settings, times=2)
    assert cold == warm
    assert [cold] == there.result()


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
    drawn_unless_refused(instrument, cheap(instrument) | texts(instrument, text))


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
    with patch.multiple(training, STEPS=10, SAVED=[0, 10]):
        figure = drawn_unless_refused(instrument, settings)
    assume(figure)  # a refusal does not count as a case
    assert figure[1]["notes"] == []
