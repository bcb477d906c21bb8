import numpy as np
import pytest

from glassloom.figures.results import load_model
from instruments.model import Edits
from instruments.workbench import draw, named, workbench

TEXT = "apple river seven blue chair apple river seven blue"
EDITS = {"cut": (1,), "off": ((2, 2),), "silenced": (4,), "mask": False, "positions": False}


@pytest.mark.parametrize("left_out", EDITS)
def test_every_edit_counts_when_all_are_made_at_once(left_out):
    model = load_model("pocket")
    fewer = workbench(model, TEXT, **{name: value for name, value in EDITS.items() if name != left_out})
    assert workbench(model, TEXT, **EDITS).favourite.after != pytest.approx(fewer.favourite.after, rel=1e-3)


def test_the_lens_and_the_attention_come_from_the_edited_run():
    result = workbench(load_model("pocket"), TEXT, **EDITS, layer=3, head=1)
    assert result.readings[-1].chance == pytest.approx(result.favourite.after, rel=1e-3)
    assert result.weights.sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert np.triu(result.weights, 1).sum() > 0.1


def test_a_cut_block_has_no_attention_to_show():
    result = workbench(load_model("pocket"), TEXT, cut=(3,), layer=3)
    assert not result.weights.any()
    assert "head 3.0 is cut" in draw(result).panels[-1]


def test_one_edit_is_named_and_several_are_counted():
    assert named(Edits()) is None
    assert named(Edits(off=((0, 10),))) == "head 0.10 off"
    assert named(Edits(**EDITS)) == "5 edits"
