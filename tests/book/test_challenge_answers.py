"""The book's challenges refuse near misses, and take any right answer."""

import re

import pytest

from glassloom.book.document import read_document
from glassloom.book.prose import Prose
from glassloom.book.rendering import gather, render
from glassloom.errors import BuildError
from glassloom.paths import DATA

CHALLENGES = {
    block.argument: (document, block)
    for document in gather(DATA / "chapters")
    for block in document.blocks
    if block.kind == "challenge"
}
SCALE, MASK = "/ math.sqrt(size)", "np.where(allowed, scores, -np.inf)"
BEND, RACE = "design.bend(linear(x, learned.widen))", "odds / distances"
ALSO_RIGHT = {
    "Take out the √d": [f"{SCALE} => / 1", f"{SCALE} => {SCALE} * size**0.5"],
    "Flip the mask": [
        f"{MASK} => np.where(allowed[::-1, ::-1], scores, -1e9)",
        f"{MASK} => np.where(np.tri(keys, k=-1), -np.inf, scores)",
    ],
    "Stop the clock": ["half = turned // 2 => return x", "np.outer( => 0 * np.outer("],
    "Take out the bend": [f"{BEND} => learned.widen.bias + learned.widen.weight.times(x)"],
    "Close the highway": ["remembered = [] => remembered, residual = [], False"],
    "Load the dice": [f"int(np.argmax({RACE})) => odds.argmax()", "dice.random(len(odds)) => 0.5"],
}
CHAPTER = """# Title

A puzzle.

/// challenge | Calm the plain tower
figure: road depth=4
task: Make it so.
hint: Look closely.
file: gradient_highway.py
check: They match | yours().plain == yours().residual
check: The stream is open | yours().plain[-1] == original().residual[-1]
check: It is as wide | yours.WIDTH == original.WIDTH
solution: (False, True) => (True, True)
wrong: {}
///

/// figure | gradient-highway
id: road
///
"""


def build(folder, text):
    file = folder / "01-mine.md"
    file.write_text(text, encoding="utf-8")
    document = read_document(file)
    render(document, Prose(file, "../../", {}), [document])


@pytest.mark.parametrize("title", CHALLENGES)
def test_each_challenge_lists_wrong_answers_and_takes_other_right_ones(tmp_path, title):
    document, block = CHALLENGES[title]
    lines = [line for _, line in block.numbered()]
    assert sum(line.startswith("wrong:") for line in lines) >= 5
    id = next(line.split()[1] for line in lines if line.startswith("figure:"))
    figures = re.findall(r"^/// figure.*?^///$", document.file.read_text(encoding="utf-8"), re.M | re.S)
    figure = next(each for each in figures if f"\nid: {id}\n" in each)
    figure = re.sub(r"(?m)^caption:.*\n", "", figure)  # which may link to other pages
    given = "\n".join(line for line in lines if not line.startswith(("solution:", "wrong:")))
    for answer in ALSO_RIGHT[title]:
        build(tmp_path, f"# T\n\nL.\n\n{figure}\n\n/// challenge | T\n{given}\nsolution: {answer}\n///\n")


def test_a_wrong_answer_may_make_several_changes(tmp_path):
    build(tmp_path, CHAPTER.format("(False, True) => (True, True) && = 64, 256 => = 32, 256"))


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ("(False, True) => (1, 1)", "passes every check"),
        ("(False, True) => (Tru, True)", "does not run"),
        ("(Maybe) => (1, 1)", "is there 0 times"),
        ("(False, False)", "A wrong answer is written"),
    ],
)
def test_a_wrong_answer_that_proves_nothing_stops_the_build(tmp_path, wrong, message):
    with pytest.raises(BuildError, match=rf"01-mine\.md:14: .*{message}"):
        build(tmp_path, CHAPTER.format(wrong))
