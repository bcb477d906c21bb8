"""What the author of a broken instrument is told."""

import sys
from itertools import count

import pytest
from typer.testing import CliRunner

import instruments
from glassloom.cli import app

SERIAL = count()
CORE, FORECAST = "def broken", "chances = model.forecast(tokens)"


@pytest.fixture
def build(author, monkeypatch):
    """Builds in this process, so each broken instrument has a name that has not been imported before."""
    monkeypatch.setattr(instruments, "__path__", list(instruments.__path__))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    author.instrument.unlink()
    author.chapter.unlink()
    author.instrument = author.write_instrument(f"broken{next(SERIAL)}")

    def failure():
        result = CliRunner().invoke(app, ["build", f"--book={author.book}"])
        assert (result.exit_code, type(result.exception)) == (1, SystemExit), result.exception
        assert "Traceback" not in result.output
        assert not (author.book / "dist").exists()
        return result.output

    return failure


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (FORECAST, "chances = 1 / 0", "ZeroDivisionError: division by zero"),
        (FORECAST, "raise SystemExit", "SystemExit"),
        (FORECAST, "open('no such file')", "FileNotFoundError"),
        (FORECAST, "model.run(tokens).attention(99)", "It came to light at"),
        (FORECAST, "chances = = 1", "SyntaxError: invalid syntax"),
        (FORECAST, "import scipy.special", "imports scipy.special, which the browser lacks"),
        ("from typing", "import jinja2\nfrom typing", "imports jinja2, which the browser lacks"),
        ("from typing", "from tkinter import Tk\nfrom typing", "imports tkinter, which the browser lacks"),
        ("import token_bar", "import token_bars", "cannot import name 'token_bars'"),
        ("result.guesses[0]", "result.guesses[99]", "could not draw"),
        ('TITLE = "Mine"', "TITLE = 3", "needs TITLE"),
        ("PRESETS = {", 'PRESETS = {"Odd": "pocket",', "a dict of settings for each preset"),
        ("PRESETS = {", 'PRESETS = {"Odd": {"cont": 2},', "Did you mean “count”?"),
        ("PRESETS = {", 'PRESETS = {"Odd": {"count": 11},', "from 1 to 10"),
    ],
)
def test_the_line_at_fault_is_named(author, build, old, new, message):
    place = author.edit(author.instrument, old, new)
    said = build()
    assert f"{place}: The instrument {author.instrument.stem} " in said
    assert message in said


@pytest.mark.parametrize(
    ("old", "new", "at", "message"),
    [
        ("TITLE =", "NAME =", '"""', "needs TITLE"),
        ("PRESETS =", "BUTTONS =", '"""', "needs PRESETS"),
        ("def draw", "def paint", '"""', "needs draw"),
        (CORE, "def other", '"""', "a function with the same name as the file"),
        ("text: Text =", "text =", CORE, "needs an annotation for “text”"),
        ("text: Text =", "text: str =", CORE, "needs an annotation for “text”"),
        ("text: Text =", "text: Text, _: Text =", CORE, "needs a default for “text”"),
        ("chances, count)", "chances * float('nan'), count)", CORE, "NaN in result.guesses[0].probability"),
        ("likeliest(model, chances, count)", "{'a': chances + float('inf')}", CORE, "infinity in"),
        ("likeliest(model, chances, count)", "model", CORE, "A result is a dataclass of"),
        ("26 * row", "float('nan')", "def draw", "drew a shape at NaN"),
        ("return Figure(", "Figure(", "def draw", "return Figure(readout, panels), not nothing"),
        ("return Figure(", "return (", "def draw", "not a tuple"),
        ("return Result(", "Result(", CORE, "Its core returned nothing"),
        ('?", picture,', '?", "words",', "def draw", "no picture for the gallery"),
    ],
)
def test_the_definition_at_fault_is_named(author, build, old, new, at, message):
    author.edit(author.instrument, old, new)
    said = build()
    assert f"{author.edit(author.instrument, at, at)}: The instrument {author.instrument.stem} " in said
    assert message in said


def test_nan_is_found_in_a_field_that_only_the_drawing_uses(author, build):
    author.edit(author.instrument, "import dataclass", "import dataclass, field")
    author.edit(
        author.instrument, "list[Guess]", "list[Guess]\n    x: float = field(default=1e999 * 0, repr=False)"
    )
    assert "NaN in result.x" in build()


@pytest.mark.parametrize(
    ("file", "message"),
    [
        ("tokens.py", "already has “tokens”"),
        ("kit.py", "already has “kit”"),
        ("My-Idea.py", "like my_idea.py"),
    ],
)
def test_a_file_with_a_bad_or_taken_name_is_refused(author, build, file, message):
    author.instrument.rename(author.instrument.with_name(file))
    said = build()
    assert str(author.instrument.with_name(file)) in said
    assert message in said
