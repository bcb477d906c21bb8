"""Edited code, run as the reader's worker runs it, and the challenges that are made of it."""

import gzip
import json
import re
import sys

import pytest

from glassloom.book.challenges import ask_bridge, open_bridge
from glassloom.book.document import read_document
from glassloom.book.prose import Prose
from glassloom.book.rendering import gather, render
from glassloom.errors import BuildError
from glassloom.figures.results import load_model, shown
from glassloom.figures.sources import add_sources, tour_of
from glassloom.output import Output
from glassloom.paths import DATA
from instruments.runtime.catalogue import find, names
from instruments.runtime.overlay import original_source

BLOCK, OWN = "model/transformer.py", "attention_matrix.py"
SETTINGS = {"model": "pocket", "text": "the cat sat on the mat", "layer": "2", "head": "2"}
WEIGHTS = "every_head[layer][head], every_head"


def edited(file, old, new):
    assert old in original_source(file)
    return {file: original_source(file).replace(old, new, 1)}


def line_of(file, text):
    return original_source(file).partition(text)[0].count("\n") + 1


@pytest.fixture(scope="module")
def ask():
    bridge = open_bridge()

    def answer(files, instrument="attention-matrix", settings=SETTINGS):
        question = {"instrument": instrument, "settings": settings, "firm": [], "draw": True}
        return ask_bridge(bridge, question | {"edit": {"files": files, "run": 0}})

    return answer


def test_an_edit_changes_its_figure_and_nothing_else(ask):
    instrument, modules = find("attention-matrix"), dict(sys.modules)
    before = ask({})
    answer = ask(edited(BLOCK, " / math.sqrt(size)", ""))
    assert answer["drawing"] != before["drawing"]
    assert not answer["same"]
    assert ask({})["drawing"] == before["drawing"]
    assert shown(instrument, instrument.read(SETTINGS, load_model))["readout"] == before["readout"]
    assert all(sys.modules[name] is module for name, module in modules.items())


def test_a_flipped_mask_is_not_called_off(ask):
    flipped = edited(BLOCK, "np.where(allowed,", "np.where(allowed.T,")
    readout = ask(flipped, "causal-mask")["readout"]
    sentences = re.findall(r"With the edited mask, \S+ gives (\S+) of", re.sub("<[^>]*>", "", readout))
    assert sentences == ["0%"] * 8  # the one on show, and one for each token
    assert "With the mask off" in ask(flipped, "causal-mask", SETTINGS | {"mask": "false"})["readout"]


def test_a_run_with_an_edited_mask_owes_nothing_to_the_run_before(ask):
    flipped = edited(BLOCK, "np.where(allowed,", "np.where(allowed.T,")
    other = SETTINGS | {"text": "the cat sat on the moon"}
    alone = ask(flipped, settings=other)["drawing"]
    ask({})
    ask(flipped)
    assert ask(flipped, settings=other)["drawing"] == alone


@pytest.mark.parametrize("name", names())
def test_a_harmless_edit_of_any_instrument_draws_the_same(ask, name):
    file, instrument = name.replace("-", "_") + ".py", find(name)
    small = (
        {"model": "pocket"}
        if "pocket" in getattr(instrument.parameters.get("model", [0])[0], "options", ())
        else {}
    )
    assert ask({file: original_source(file) + "\n# mine\n"}, name, small)["same"]


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        (BLOCK, "math.sqrt(size)", "math.sqrt(sise)", "sise"),
        (BLOCK, "math.sqrt(size)", "math.sqrt(size", "cannot read this line"),
        (BLOCK, "    size = queries", "  size = queries", "spaces at the start"),
        (BLOCK, "math.sqrt(size)", "0", "not a number"),
        (BLOCK, "np.where(allowed,", "np.where(~allowed,", "every score hidden"),
        (BLOCK, "math.sqrt(size)", "exit()", "SystemExit"),
        (BLOCK, "return np.where(allowed, scores, -np.inf)", "return None", "It broke on line"),
        (OWN, WEIGHTS, "every_head[layer], every_head", "shape (4, 7, 7), where the drawing expects"),
        (OWN, WEIGHTS, "every_head[layer][head, :, :3], every_head", "shape (7, 3)"),
        (OWN, "return Attention(", "Attention(", "nothing (None)"),
    ],
)
def test_a_mistake_in_the_code_is_explained_at_its_line(ask, file, old, new, words):
    fault = ask(edited(file, old, new))["fault"]
    assert (fault["file"], fault["line"]) == (file, line_of(file, old))
    assert words in fault["words"]
    assert f"ine {fault['line']} of {file}" in fault["words"]


def test_the_sources_are_the_code_that_runs():
    output = Output()
    sources = json.loads(gzip.decompress(output.assets[f"assets/{add_sources(output, names()).file}"]))
    assert list(sources["tours"]) == names()
    assert sources["files"][BLOCK]["text"] == (DATA / "instruments" / BLOCK).read_text(encoding="utf-8")
    lines = {
        spot["label"]: sources["files"][spot["file"]]["text"].split("\n")[spot["line"] - 1]
        for spot in sources["tours"]["attention-matrix"]["shortcuts"]
    }
    assert list(lines) == [
        "The core",
        "The √d",
        "The mask",
        "Softmax",
        "Feed-forward",
        "The stream",
        "The drawing",
    ]
    assert "sqrt" in lines["The √d"]
    called = {spot["label"] for spot in tour_of(find("softmax-scale"))["functions"]}
    assert "softmax" in called
    assert "layer_norm" not in called


def test_five_chapters_end_with_a_challenge_that_needs_no_large_model(site):
    chapters = [d for d in gather(DATA / "chapters") if any(b.kind == "challenge" for b in d.blocks)]
    assert len(chapters) >= 5
    for chapter in chapters:
        page = (site / chapter.address / "index.html").read_text(encoding="utf-8")
        challenges = [json.loads(found) for found in re.findall("data-challenge='([^']*)'", page)]
        assert challenges
        assert all(each["settings"].get("model", "pocket") == "pocket" for each in challenges)


CHAPTER = """# Title

A puzzle.

/// challenge | Calm the plain tower
figure: road depth=4
task: Make it *so*.
hint: Look closely.
file: gradient_highway.py
check: They match | yours().plain == yours().residual
solution: (False, True) => (True, True)
///

/// figure | gradient-highway
id: road
///
"""


def challenge_in(folder, text):
    file = folder / "01-mine.md"
    file.write_text(text, encoding="utf-8")
    document = read_document(file)
    parts = render(document, Prose(file, "../../", {}), [document])
    return next(part for part in parts if part["kind"] == "challenge")


def test_a_challenge_shows_its_solution_as_whole_lines(tmp_path):
    part = challenge_in(tmp_path, CHAPTER)
    assert part["task"] == "Make it <em>so</em>."
    assert part["steps"][0]["after"].endswith("for stream in (True, True))")
    assert part["challenge"]["place"]["line"] == line_of("gradient_highway.py", "def gradient_highway")


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        (" | Calm the plain tower", "", 5, "needs a title"),
        ("hint: Look closely.", "", 5, "starts “hint:”"),
        ("hint:", "hnit:", 8, "Did you mean “hint”?"),
        ("hint:", "task:", 8, "set twice"),
        ("figure: road", "figure: raod", 6, "Did you mean “road”?"),
        ("depth=4", "depth=5", 6, "in steps of 4"),
        ("gradient_highway.py", "gradient_hiway.py", 9, "Did you mean “gradient_highway.py”?"),
        ("They match | ", "", 10, "A check is written"),
        ("plain ==", "plain = =", 10, "cannot read this check"),
        ("yours().plain", "yours().plane", 10, "plane"),
        ("yours().plain", "yours().residual", 10, "original code passes"),
        ("(True, True)", "(True, False)", 10, "solution does not pass"),
        ("(True, True)", "(True, Tru)", 11, "does not run"),
        ("(False, True) =>", "(Maybe) =>", 11, "is there 0 times"),
        ("=>", "to", 11, "A solution is written"),
    ],
)
def test_a_mistake_in_a_challenge_is_reported_with_its_file_and_line(tmp_path, old, new, line, message):
    with pytest.raises(BuildError) as error:
        challenge_in(tmp_path, CHAPTER.replace(old, new, 1))
    assert f"01-mine.md:{line}: " in str(error.value)
    assert message in str(error.value)


def test_the_page_lets_through_all_that_the_kit_draws_with(site):
    """Or an edited figure would silently lose a part."""
    lists = re.findall(
        r"ALLOWED_\w+: words\(\s*`([^`]*)`", (DATA / "site/js/code/sanitise.js").read_text("utf-8")
    )
    allowed = {*" ".join(lists).split(), "data-chapter"}  # links are left out on purpose
    for name in names():
        page = (site / "instruments" / name / "index.html").read_text(encoding="utf-8")
        drawing = page.partition('<div class="drawing">')[2].partition('<div class="ask">')[0]
        tags = re.findall(r"<(\w+)([^>]*)>", drawing)
        used = {word for tag, rest in tags for word in [tag, *re.findall(r' ([\w-]+)="', rest)]}
        assert used
        assert {word for word in used - allowed if not word.startswith("aria-")} == set()
