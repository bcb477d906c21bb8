"""`new`, and the code in the docs."""

import re
import shutil
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from glassloom.cli import app
from glassloom.paths import DATA


def python(folder, *arguments, **options):
    done = subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_in_a_checkout_a_new_instrument_passes_its_own_test_and_the_common_ones(checkout):
    python(checkout, "-m", "glassloom", "new", "my-idea")
    shutil.copytree(DATA / "tests" / "support", checkout / "tests" / "support")
    for name in ("conftest.py", "instruments/test_every_instrument.py"):
        shutil.copy(DATA / "tests" / name, checkout / "tests" / name)
    said = python(checkout, "-m", "pytest", "-v", "-k", "my_idea or my-idea")
    assert "test_my_idea.py::test_the_model_can_count PASSED" in said
    assert "test_odd_text_gives_a_sound_figure_or_a_message[my-idea-hostile] PASSED" in said
    assert "test_any_valid_settings_give_a_sound_figure[my-idea] PASSED" in said


def test_in_a_folder_of_ones_own_it_passes_its_test(author):
    author.run("new", "second_idea", "--book=.")
    assert "1 passed" in python(author.book, "-m", "pytest", env=author.environment)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        *((name, "will not do") for name in ["", "../up", "My Idea", "3d", "a--b", "é", "x.py", "x" * 41]),
        *((name, "is taken") for name in ["attention-matrix", "attention_matrix", "kit", "model"]),
        *((name, "already means") for name in ["class", "draw", "svg", "len", "int", "list", "dataclass"]),
        ("my-idea", "already there"),
        ("tested", "already there"),
    ],
)
def test_a_bad_or_taken_name_is_refused_and_nothing_is_written(author, name, message):
    author.write("tests/test_tested.py", "mine")
    before = {file: file.read_bytes() for file in author.book.parent.rglob("*.py")}
    result = CliRunner().invoke(app, ["new", name, f"--book={author.book}"])
    assert result.exit_code == 1
    assert message in result.stderr
    assert {file: file.read_bytes() for file in author.book.parent.rglob("*.py")} == before


def test_the_python_in_the_docs_runs(capsys):
    for code in re.findall(r"(?s)```python\n(.*?)```", (DATA / "docs/python.md").read_text(encoding="utf-8")):
        exec(code, {})
    assert "Shift(token=" in capsys.readouterr().out


def test_every_link_in_the_docs_leads_to_a_file():
    for page in [*DATA.glob("*.md"), *DATA.glob("docs/**/*.md")]:
        for link in re.findall(r"\]\(([\w./-]+\.md)", page.read_text(encoding="utf-8")):
            assert (page.parent / link).is_file(), (page, link)
