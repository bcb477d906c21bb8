import json
import re

import pytest
from typer.testing import CliRunner

from glassloom.cli import app
from instruments.runtime.catalogue import find, names


def run(*arguments):
    result = CliRunner().invoke(app, ["run", *arguments])
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def test_attention_matrix():
    result = run("attention-matrix", "model=pocket", "text=a b=c", "layer=2", "head=2")
    assert result["tokens"] == ["<|endoftext|>", "a", " b", "=", "c"]
    assert result["weights"][0] == [1, 0, 0, 0, 0]
    assert max(result["weights"][4]) == result["weights"][4][3]  # this head looks one step back


def test_causal_mask():
    on, off = (run("causal-mask", "model=pocket", "text=a b c", f"mask={mask}") for mask in ("true", "false"))
    assert (on["cells"], on["future_cells"]) == (16, 6)
    assert on["weights"][1][2] == 0 < off["weights"][1][2]


def test_positional_swap_fits_its_default_places_to_a_short_text():
    result = run("positional-swap", "model=pocket", "text=a b c")
    assert (result["first"], result["second"]) == (2, 3)
    assert result["difference"] == max(result["moved"]) > 0.01


def test_head_ablation():
    text = "text=apple river seven blue chair apple river seven blue"
    result = run("head-ablation", "model=pocket", text, "off=2.2")
    assert result["before"][0] == {
        "id": 6951,
        "token": " chair",
        "probability": pytest.approx(0.73, abs=0.02),
    }
    assert len(result["before"]) == len(result["after"]) == 10
    assert result["shifts"][0]["after"] < 0.01


def test_residual_cut_with_nothing_cut_changes_nothing():
    result = run("residual-cut", "model=pocket", "cut=")
    assert result["before"] == result["after"]


def test_head_eleven_point_ten_is_not_a_decimal():
    assert run("head-ablation", "text=Hi", "off=11.10, 2.1")["off"] == [[2, 1], [11, 10]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["atention-matrix"], "Did you mean “attention-matrix”?"),
        (["attention-matrix", "layr=1"], "Did you mean “layer”?"),
        (["attention-matrix", "model=gpt3"], "Did you mean “gpt2”?"),
        (["attention-matrix", "model=pocket", "layer=6"], "Layer must be a whole number from 0 to 5."),
        (["attention-matrix", "head=-1"], "from 0 to 11"),
        (["attention-matrix", "head=1.5"], "whole number"),
        (["attention-matrix", "head=1", "head=2"], "set twice"),
        (["attention-matrix", "text=two", "words"], "is not name=value"),
        (["attention-matrix", "text="], "Type a few words"),
        (["attention-matrix", "text=" + "x" * 5001], "5,001 characters, and the limit is 5,000"),
        (
            ["attention-matrix", "text=" + " a" * 256],
            "257 tokens, counting the start token, and the limit is 256",
        ),
        (["causal-mask", "mask=maybe"], "true or false"),
        (["positional-swap", "first=0"], "from 1 to 5"),
        (["head-ablation", "model=pocket", "off=2.4"], "Pocket has no “2.4”"),
        (["residual-cut", "cut=1,12"], "from 0 to 11"),
    ],
)
def test_bad_input_gets_a_plain_message(arguments, message):
    result = CliRunner().invoke(app, ["run", *arguments])
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr


def test_the_longest_text_is_accepted():
    assert len(run("causal-mask", "model=pocket", "text=" + " a" * 255)["tokens"]) == 256


def said(*arguments):
    result = CliRunner().invoke(app, ["run", *map(str, arguments)])
    return result.exit_code, result.output


def test_run_with_no_name_lists_the_instruments():
    code, text = said()
    assert code == 0
    assert set(names()) <= set(text.split())


@pytest.mark.parametrize("name", names())
def test_run_describes_every_parameter(name):
    code, text = said(name, "--help")
    assert code == 0
    for key, (kind, _) in find(name).parameters.items():
        assert f"  {key}=" in text
        assert kind.label in text


def test_run_writes_a_figure_that_needs_no_other_file(tmp_path):
    file = tmp_path / "figure.html"
    for text in ["first", "<script>a"]:
        assert said("causal-mask", "model=pocket", f"text={text}", "--out", file)[0] == 0
    page = file.read_text(encoding="utf-8")
    assert "&lt;script&gt;a" in page
    assert "<script" not in page
    assert 'class="panel' in page
    assert set(re.findall(r'(?:url\(|src=|href=)"?([^#"]{5})', page)) == {"data:"}


@pytest.mark.parametrize(("name", "message"), [("mine.html", "not written by"), ("mine.png", "in .html")])
def test_run_does_not_write_over_other_files(tmp_path, name, message):
    (tmp_path / name).write_text("homework")
    code, text = said("softmax-scale", "--out", tmp_path / name)
    assert (code, (tmp_path / name).read_text()) == (1, "homework")
    assert message in text
