"""Every figure has tables, and they hold the numbers that it draws."""

import json
import re
from dataclasses import dataclass, field, replace
from xml.etree import ElementTree

import numpy as np
import pytest

from glassloom.figures.results import load_model
from instruments.kit.parameters import BadInputError, Models, OnRequest, Words
from instruments.kit.tables import Table, rounded, table
from instruments.model import Token
from instruments.runtime.catalogue import Instrument, find, names
from instruments.runtime.field_tables import field_tables

LONG = " ".join(["one cat sat on a red mat and the dog ran"] * 23)  # 254 tokens
LIST = "apple river seven blue chair apple river seven blue"


def opened(name, **settings):
    """The result and what is shown, on Pocket where it will do."""
    instrument = find(name)
    models = instrument.parameters.get("model")
    small = {"model": "pocket"} if models and "pocket" in models.kind.options else {}
    reading = instrument.read(small | {k: str(v) for k, v in settings.items()}, load_model, firm=())
    result = instrument.compute(reading)
    return result, instrument.show(reading, result)


def check(tables):
    assert tables
    assert json.loads(json.dumps(tables, allow_nan=False)) == tables
    assert len({each["title"] for each in tables}) == len(tables)
    for each in tables:
        assert set(each) == {"title", "columns", "rows"}
        assert all(isinstance(words, str) and words.strip() for words in [each["title"], *each["columns"]])
        assert len(set(each["columns"])) == len(each["columns"]) > 1
        assert 0 < len(each["rows"]) * len(each["columns"]) <= 5000
        for row in each["rows"]:
            assert len(row) == len(each["columns"])
            assert row[0] not in (None, "")
            assert all(cell is None or type(cell) in (str, int, float) for cell in row)


def column(table, name):
    (index,) = (index for index, heading in enumerate(table["columns"]) if heading.startswith(name))
    return [row[index] for row in table["rows"]]


def printed(shown, picture):
    """The words in the picture with this name."""
    tree = ElementTree.fromstring(f"<figure>{shown['drawing']}</figure>")
    found = next(svg for svg in tree.iter("svg") if svg.get("aria-label") == picture)
    return ["".join(text.itertext()) for text in found.iter("text")]


@pytest.mark.parametrize("name", names())
def test_every_preset_gives_sound_tables_and_so_would_its_fields(name):
    instrument = find(name)
    kinds = {key: parameter.kind for key, parameter in instrument.parameters.items()}
    quick = {key: "false" for key, kind in kinds.items() if isinstance(kind, OnRequest)}
    small = {
        key: "pocket" for key, kind in kinds.items() if isinstance(kind, Models) and "pocket" in kind.options
    }
    for preset in instrument.presets.values():
        result, shown = opened(name, **preset | quick | small)
        check(shown["tables"])
        check([each._asdict() for each in field_tables(result)])


@pytest.mark.parametrize("text", [LONG, "a", "<b>猫 🧶\n\x00"], ids=["long", "letter", "odd"])
@pytest.mark.parametrize(
    "name",
    [name for name in names() if any(isinstance(p.kind, Words) for p in find(name).parameters.values())],
)
def test_any_text_gives_sound_tables_of_a_usable_size(name, text):
    kinds = {key: p.kind for key, p in find(name).parameters.items() if isinstance(p.kind, Words)}
    model = next(({"model": kind.only_with} for kind in kinds.values() if kind.only_with), {})
    typed = {key: text[: kind.most] for key, kind in kinds.items()}
    try:
        check(opened(name, **typed, **model)[1]["tables"])
    except BadInputError:
        assert text != LONG or name not in ("attention-matrix", "three-senses", "whole-model", "workbench")


def test_the_attention_table_is_the_square():
    result, shown = opened("attention-matrix", text=LIST, layer=3, head=1)
    square, heads = shown["tables"]
    assert square["columns"][1:4] == column(square, "token")[:3] == ["start (0)", "apple (1)", "river (2)"]
    cells = np.array([row[1:] for row in square["rows"]], dtype=float)
    past = np.tri(len(cells), dtype=bool)
    assert np.isnan(cells[~past]).all()
    np.testing.assert_allclose(cells[past], 100 * result.weights[past], atol=0.051)
    drawn = [int(words) for words in printed(shown, "Queries by keys") if words.isdigit()]
    np.testing.assert_allclose(cells[past], drawn, atol=0.551)
    assert ["head 3.1", cells[-1, 0], "chair (5)", cells[-1, 5]] in heads["rows"]


def test_a_long_text_keeps_each_rows_highest_cells_and_says_so():
    result, shown = opened("attention-matrix", text=LONG, layer=2, head=2)
    square = shown["tables"][0]
    assert "only the 3 highest" in square["title"]
    assert square["rows"][0] == ["start (0)", "start (0)", 100, None, None, None, None]
    for weights, row in zip(result.weights[3:], square["rows"][3:], strict=True):
        places = [int(re.search(r"\((\d+)\)$", name)[1]) for name in row[1::2]]
        np.testing.assert_allclose(row[2::2], 100 * weights[places], atol=0.051)
        np.testing.assert_array_equal(weights[places], np.sort(weights)[:-4:-1])


def test_lifting_the_mask_fills_the_future():
    result, shown = opened("causal-mask", mask=False, head=0)
    _, scores, ahead = shown["tables"]
    np.testing.assert_allclose([row[1:] for row in scores["rows"]], result.scores, atol=0.0051)
    np.testing.assert_allclose(column(ahead, "share"), 100 * result.ahead, atol=0.051)


def test_the_forecast_and_the_sweep_of_a_cut():
    result, shown = opened("residual-cut", text=LIST, cut=2, sweep=True)
    forecast, blocks = shown["tables"]
    token, before, after = forecast["rows"][0]
    assert forecast["columns"][2] == "chance with block 2 cut (%)"
    assert [before, after] == pytest.approx(
        [100 * result.favourite.before, 100 * result.favourite.after], abs=0.0051
    )
    assert token == "·chair"
    assert f"{before:.0f}%" in printed(shown, "The chance of each next token")
    assert column(blocks, "cut") == ["no", "no", "yes", "no", "no", "no"]
    assert column(blocks, "chance")[2] == after


def test_each_head_has_its_own_row_of_a_sweep():
    _, shown = opened("head-ablation", text=LIST, off="2.2", sweep=True)
    forecast, heads = shown["tables"]
    _, before, after = forecast["rows"][0]
    (row,) = (row for row in heads["rows"] if row[1] == "yes")
    assert row[0] == "head 2.2"
    assert row[2:] == pytest.approx([after, after - before], abs=0.061)


def test_the_next_tokens_chances_add_up():
    candidates = opened("next-token", top_k=3, temperature=0.5)[1]["tables"][0]
    assert sum(column(candidates, "the model’s own")) == pytest.approx(100, abs=0.05)
    assert sum(column(candidates, "with your settings")[:3]) == pytest.approx(100, abs=0.02)


def test_the_rotary_table_has_the_angles_on_the_dials():
    _, shown = opened("rotary")
    slid = shown["tables"][0]
    drawn = [
        float(words[:-1])
        for words in printed(shown, "Each pair of numbers as a clock hand")
        if words[-1] == "°"
    ]
    between = np.transpose([column(slid, f"pair {pair}, between") for pair in range(1, 5)])
    np.testing.assert_allclose(between.ravel(), drawn, atol=0.551)
    assert len(set(column(slid, "score"))) == 1


def test_counts_stay_whole():
    result, shown = opened("cost-calculator")
    assert shown["tables"][0]["rows"][-1] == ["in all", result.parameters, 100]
    assert f"{result.parameters:,}" in printed(shown, "The model’s parameters, drawn by area")


def test_cells_become_plain_values():
    columns = {
        "token": [Token.of(1, " a\n")],
        "left out": None,
        "n": np.arange(1),
        "on": [True],
        "x": [np.nan],
    }
    assert table("T", columns) == Table("T", ["token", "n", "on", "x"], [["·a↵", 0, "yes", None]])
    assert json.dumps(rounded(np.float32([0.1, -0.001]))) == "[0.1, 0.0]"
    with pytest.raises(ValueError, match="shorter"):
        table("T", {"a": [1, 2], "b": [1]})


def test_an_instrument_with_no_tables_gets_them_from_its_fields():
    instrument = Instrument("gradient-highway")
    draw = instrument.draw
    instrument.draw = lambda result: replace(draw(result), tables=())
    reading = instrument.read({"depth": "4"}, load_model)
    result = instrument.compute(reading)
    (made,) = instrument.show(reading, result)["tables"]
    assert made["columns"] == ["no.", "plain", "residual"]
    assert column(made, "residual") == pytest.approx(result.residual, rel=1e-3)


def test_fields_of_every_shape_are_tabled_and_huge_ones_are_cut_short():
    @dataclass
    class Part:
        name: str
        size: float

    @dataclass
    class Result:
        best_part: Part
        parts: list
        ragged: list
        cube: np.ndarray
        hidden: int = field(repr=False, default=0)

    parts = [Part("a", 1 / 3), Part("b", 12345.678)]
    single, lists, ragged, cube = field_tables(Result(parts[0], parts, [[1], [2, 3]], np.ones((3, 256, 256))))
    assert single.rows == [["best part name", "a"], ["best part size", 0.3333]]
    assert (lists.columns, lists.rows) == (
        ["no.", "parts name", "parts size"],
        [[0, "a", 0.3333], [1, "b", 12346]],
    )
    assert ragged.rows == [[0, 1, None], [1, 2, 3]]
    assert cube.title == "cube (the first of 3), the first 64 of 256 rows, the first 32 of 256 columns"
