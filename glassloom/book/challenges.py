"""A `/// challenge` block: a task to do in a figure's code, and the test of it."""

import json
import sys
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple

from instruments.kit.parameters import BadInputError, quoted, suggestion
from instruments.model import DESIGNS
from instruments.model.stack import unwatched
from instruments.runtime.edit_bridge import EditBridge
from instruments.runtime.overlay import original_source

from ..downloads import read_file, read_index
from ..figures.figure import PageFigure
from ..figures.results import remembered
from ..figures.sources import functions_in, tour_of
from ..models import packed_folder
from ..settings import from_pairs
from .blocks import Block, at
from .figure_block import words_of
from .prose import Prose

ONCE = ["figure", "task", "hint", "file"]
REQUIRED = [*ONCE, "check", "solution"]
NAMES = [*REQUIRED, "wrong"]


class Line(NamedTuple):
    number: int
    text: str


def open_bridge(models: Iterable[str] = DESIGNS) -> EditBridge:
    files = {name: list(read_index(packed_folder(name))) for name in models}
    return EditBridge(json.dumps(files), "", unwatched, sys.stderr.write)


def ask_bridge(bridge: EditBridge, question: dict[str, Any]) -> dict[str, Any]:
    """Run edited code as the reader's worker does, with the same files of weights."""
    while "missing" in (answer := json.loads(bridge.answer(json.dumps(question)))):
        folder = packed_folder(answer["model"])
        for file in answer["missing"]:
            bridge.add_file(answer["model"], file, read_file(folder, file))
    return answer


def _read_lines(block: Block) -> dict[str, list[Line]]:
    given: dict[str, list[Line]] = defaultdict(list)
    for number, line in block.numbered():
        name, _, value = (part.strip() for part in line.partition(":"))
        with at(block.file, number):
            if not value:
                raise BadInputError("Each line of a challenge is written name: value.")
            if name not in NAMES:
                raise BadInputError(f"A challenge has no {quoted(name)}. {suggestion(name, NAMES)}")
            if name in ONCE and name in given:
                raise BadInputError(f"“{name}” is set twice.")
        given[name].append(Line(number, value))
    with at(block.file, block.line):
        if not block.argument:
            raise BadInputError("A challenge needs a title: /// challenge | Flip the mask")
        if absent := [name for name in REQUIRED if name not in given]:
            raise BadInputError(f"This challenge needs a line that starts “{absent[0]}:”.")
    return given


def _figure(text: str, prose: Prose) -> tuple[PageFigure, dict[str, str]]:
    id, *words = words_of(text)
    if id not in prose.figures:
        raise BadInputError(f"This page has no figure {quoted(id)}. {suggestion(id, list(prose.figures))}")
    figure = prose.figures[id]
    settings = figure.varied(None, from_pairs(words))
    figure.invite(settings)
    return figure, figure.whole(settings)


def _source(file: str, figure: PageFigure) -> str:
    files = list(dict.fromkeys(place["file"] for place in tour_of(figure.instrument)["functions"]))
    if file not in files:
        raise BadInputError(
            f"{figure.instrument.name} runs nothing in {quoted(file)}. {suggestion(file, files)}"
        )
    return original_source(file)


def _check(text: str) -> dict[str, str]:
    words, _, test = (part.strip() for part in text.partition("|"))
    if not (words and test):
        raise BadInputError("A check is written like this: what should be true | a Python expression")
    try:
        compile(test, "check", "eval")
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise BadInputError(f"Python cannot read this check: {getattr(error, 'msg', error)}.") from error
    return {"words": words, "test": test}


def _step(text: str, lines: list[str], kind: str) -> dict[str, Any]:
    """Change one of the lines, as `old => new` says."""
    old, arrow, new = (part.strip() for part in text.partition("=>"))
    if not (old and arrow):
        raise BadInputError(f"{kind} is written like this: old code => new code")
    if (count := sum(line.count(old) for line in lines)) != 1:
        raise BadInputError(f"{quoted(old)} must be in the file once, and is there {count} times.")
    index = next(index for index, line in enumerate(lines) if old in line)
    before, lines[index] = lines[index], lines[index].replace(old, new).rstrip()
    before, after = (line.partition("  # ")[0].strip() for line in (before, lines[index]))
    return {"line": index + 1, "before": before, "after": after}


class Trial:
    """Tries versions of one file on a figure."""

    def __init__(self, figure: PageFigure, settings: dict[str, str], file: str) -> None:
        self.instrument, self.settings, self.file = figure.instrument, settings, file

    @cached_property
    def bridge(self) -> EditBridge:
        return open_bridge([self.settings["model"]] if "model" in self.settings else [])

    def ask(self, lines: list[str], tests: list[str]) -> dict[str, Any]:
        edit = {"files": {self.file: "\n".join(lines)}, "run": 0, "checks": tests, "checked": self.file}
        question = {"instrument": self.instrument.name, "settings": self.settings, "firm": [], "draw": True}
        question["edit"] = edit
        return remembered(self.instrument, ["challenge", question], lambda: ask_bridge(self.bridge, question))

    def passes(self, lines: list[str], tests: list[str]) -> bool:
        """With no tests, it only has to draw."""
        answer = self.ask(lines, tests)
        if trouble := answer.get("problem") or answer.get("fault", {}).get("error"):
            raise BadInputError(f"This does not run: {trouble}")
        return all(answer.get("passed", []))


def _refuse(wrong: str, source: str, trial: Trial, tests: list[str]) -> None:
    """A wrong answer has to draw, or a slip of the author's would pass for a proof."""
    lines = source.split("\n")
    for change in wrong.split(" && "):
        _step(change, lines, "A wrong answer")
    trial.passes(lines, [])
    if all(trial.ask(lines, tests).get("passed", [False])):  # a check that breaks is not passed
        raise BadInputError("This wrong answer passes every check. Make the checks stricter.")


def read_challenge(block: Block, prose: Prose) -> dict[str, Any]:
    """Also proves that the solution passes, and that the original code and each wrong answer fail."""
    given = _read_lines(block)
    [subject], [task], [hint], [file] = (given[name] for name in ONCE)
    with at(block.file, subject.number):
        figure, settings = _figure(subject.text, prose)
    with at(block.file, file.number):
        source = _source(file.text, figure)
    trial = Trial(figure, settings, file.text)
    solved, steps, checks, passed_before = source.split("\n"), [], [], []
    for number, text in given["solution"]:
        with at(block.file, number):
            steps.append(_step(text, solved, "A solution"))
    with at(block.file, given["solution"][0].number):
        trial.passes(solved, [])
    for number, text in given["check"]:
        with at(block.file, number):
            checks.append(_check(text))
            passed_before.append(trial.passes(source.split("\n"), [checks[-1]["test"]]))
            if not trial.passes(solved, [checks[-1]["test"]]):
                raise BadInputError("The solution does not pass this check.")
    with at(block.file, given["check"][0].number):
        if all(passed_before):
            raise BadInputError("The original code passes every check, so there is nothing to solve.")
    for number, text in given["wrong"]:
        with at(block.file, number):
            _refuse(text, source, trial, [check["test"] for check in checks])

    first = steps[0]["line"]
    start = next((f.first for f in functions_in(file.text, source) if f.first <= first <= f.last), first)
    place = {"label": "The challenge", "file": file.text, "line": start}
    return {
        "title": prose.inline(block.argument, block.line),
        "task": prose.inline(task.text, task.number),
        "hint": prose.inline(hint.text, hint.number),
        "steps": steps,
        "challenge": {
            "title": block.argument,
            "figure": figure.id,
            "settings": settings,
            "place": place,
            "checks": checks,
        },
    }
