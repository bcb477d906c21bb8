"""The functions that "Show the code" lists."""

from copy import copy
from functools import cache

from glassloom import models
from glassloom.figures import sources
from instruments.runtime.catalogue import find


def test_they_do_not_depend_on_what_the_build_ran_before(monkeypatch):
    monkeypatch.setattr(sources, "load_model", cache(models.load_model.__wrapped__))  # no file read yet
    instrument = copy(find("attention-matrix"))
    instrument.presets = {"Small": {"model": "pocket", "layer": "1", "head": "1"}}
    first = sources._calls(instrument)
    assert "block" in first["model/transformer.py"]
    assert sources._calls(instrument) == first
