"""Python's values as settings, in `run(...)` and in a chapter's `{{ figure(...) }}`."""

from types import SimpleNamespace

import numpy as np
import pytest

from glassloom.figures import figure
from instruments.runtime.catalogue import from_values


@pytest.mark.parametrize(
    ("value", "text"),
    [(0.125, "0.125"), (np.float32(0.7), "0.7"), (0.1 + 0.2, "0.3"), (4.0, "4"), (False, "false"), ([], "")],
)
def test_a_value_is_written_as_a_link_would_have_it(value, text):
    assert from_values({"x": value}) == {"x": text}


def test_a_chapter_gets_the_very_settings_that_it_asks_for(monkeypatch):
    monkeypatch.setattr(figure, "result_of", lambda _, settings: settings)
    quoted = figure.Quoted(figure.PageFigure(SimpleNamespace(), "id", "Title"))
    assert quoted(rate=0.004, off=[(2, 1), (11, 10)]) == {"rate": "0.004", "off": "2.1,11.10"}
