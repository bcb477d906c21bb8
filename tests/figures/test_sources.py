"""The functions that "Show the code" lists."""

from copy import copy
from functools import cache

import pytest

from glassloom import models
from glassloom.figures import sources
from instruments.runtime.catalogue import find
from instruments.runtime.overlay import original_source


def test_they_do_not_depend_on_what_the_build_ran_before(monkeypatch):
    monkeypatch.setattr(sources, "load_model", cache(models.load_model.__wrapped__))  # no file read yet
    instrument = copy(find("attention-matrix"))
    instrument.presets = {"Small": {"model": "pocket", "layer": "1", "head": "1"}}
    first = sources._calls(instrument)
    assert "block" in first["model/transformer.py"]
    assert sources._calls(instrument) == first


@pytest.mark.parametrize("label", sources.LANDMARKS)
def test_every_landmark_is_on_the_line_that_it_names(label):
    words = {
        "The √d": "sqrt(",
        "The mask": "tri(",
        "Softmax": "exp(",
        "Feed-forward": "bend(",
        "The stream": "x +",
    }
    for landmark in sources.LANDMARKS[label]:
        source = original_source(landmark.file)
        assert words[label] in source.split("\n")[sources.line_of(landmark, source) - 1], landmark


def test_a_landmark_does_not_depend_on_how_its_line_is_spelt():
    source = (
        "def f(a):\n    # x = x + neurons\n    x: int = 1\n    (y,\n     x) = a ** -0.5\n    return (\n x)\n"
    )
    assert sources.line_of(sources.Landmark("", "f", "x"), source) == 5
    assert sources.line_of(sources.Landmark("", "f"), source) == 6
