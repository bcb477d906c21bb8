"""A book in somebody's own folder: what it holds, and what its build survives."""

import os
import shutil
import signal
import zipfile

import pytest

from glassloom.assets.runtime import add_runtime
from glassloom.assets.scripts import node_modules
from glassloom.models import packed_folder
from glassloom.output import Output
from glassloom.paths import CACHE, DATA

BUILD = ["build", "--book=."]


@pytest.fixture
def offline(author, tmp_path):
    """No network, and a cache of its own with only what a book on Pocket needs. Returns that cache."""
    output, cache = Output(), tmp_path / "cache"
    add_runtime(output, ["next-token"])  # what it keeps of the library depends on what instruments import
    runtime = next(file.parent for file in output.assets.values() if not isinstance(file, bytes))
    for folder in (packed_folder("pocket"), runtime, node_modules().parent):
        shutil.copytree(folder, cache / folder.name, symlinks=True)
        shutil.copy(CACHE / f"{folder.name}.seal", cache)
    author.environment |= {
        "GLASSLOOM_CACHE": str(cache),
        **{"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "hub")},
        **{"npm_config_offline": "true", "npm_config_cache": str(tmp_path / "npm")},
        **{"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(tmp_path)},
    }
    return cache


def damage(file):
    content = bytearray(file.read_bytes())
    content[len(content) // 2] ^= 1
    file.write_bytes(content)


def test_it_takes_from_ours_only_what_it_uses_and_needs_no_network(author, offline):
    author.write("chapters/02-dice.md", "# Dice\n\n[Ours](term:dice).\n\n/// figure | recurrence-race\n///\n")
    author.write("chapters/glossary.md", "# Words\n\nMine.\n\n### Dice\nCubes with dots.\n")
    author.run(*BUILD)
    site = author.site()
    assert {name.split("/")[1] for name in site if name.startswith("instruments/")} == {
        "index.html",
        "my-idea",
        "recurrence-race",
    }
    assert b">States</bdi>" in site["chapters/guesses/index.html"]
    assert b'href="./chapters/dice/"' in site["index.html"]
    glossary = site["glossary/index.html"]
    assert [b'id="%s"' % term in glossary for term in (b"dice", b"token", b"softmax")] == [True, True, False]
    assert b"pythia" in site["sources/index.html"]
    assert b"whisper" not in site["sources/index.html"]
    assert sum(map(len, site.values())) < 30_000_000


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("term:token", "term:tokn", "Did you mean “token”?"),
        ("term:token", "source:vaswani-2017", "Did you mean “vaswani-et-al-2017”?"),
        ("| my-idea", "| my-idae", "Did you mean “my-idea”?"),
        ("guess.guesses", "guess.gueses", "Did you mean “guesses”?"),
        ("[0].token", "[0].tokn", "Did you mean “token”?"),
        ("| token }}", "| tokn }}", "Did you mean “token”?"),
    ],
)
def test_a_misspelt_name_leaves_the_last_site_alone(author, old, new, message):
    author.write("dist/index.html", "the last site")
    place = author.edit(author.chapter, old, new)
    said = author.run(*BUILD, fails=True)
    assert f"{place}: " in said
    assert message in said
    assert author.site() == {"index.html": b"the last site"}


def test_a_folder_with_no_chapters_is_refused(author):
    assert "holds no book" in author.run("build", "--book=chapters", fails=True)
    assert "There is no folder" in author.run("serve", "--book=elsewhere", fails=True)


def test_files_saved_on_windows_give_the_same_pages(author):
    author.chapter = author.chapter.rename(author.chapter.with_name("01-café.md"))
    author.write("dist/homework.txt", "mine")
    author.run(*BUILD)
    before = author.site()
    author.chapter.write_bytes(b"\xef\xbb\xbf" + author.chapter.read_bytes().replace(b"\n", b"\r\n"))
    author.chapter.rename(author.chapter.with_name("01-cafe\u0301.md"))
    author.run(*BUILD)
    assert author.site() == before
    assert {"homework.txt", "chapters/café/index.html"} <= before.keys()


def test_ctrl_c_leaves_the_last_site_whole_and_the_next_build_works(author):
    author.run(*BUILD)
    before = author.site()
    pause = "import time; print('waiting', flush=True); time.sleep(300); tokens ="
    author.edit(author.instrument, "tokens =", pause)
    with author.start(*BUILD) as build:
        assert "waiting" in build.stdout.readline()
        build.send_signal(signal.SIGINT)
        assert "Traceback" not in build.communicate()[0]
    assert build.returncode == 130
    assert author.site() == before
    author.edit(author.instrument, pause, "tokens =")
    author.run(*BUILD)
    assert author.site() == before


def test_damaged_figures_in_the_cache_are_drawn_again(author, offline):
    author.run(*BUILD)
    before, database = author.site(), offline / "computed" / "cache.db"
    content = database.read_bytes()
    assert b"States" in content
    for damaged in (
        content.replace(b"States", b"Plates"),
        content.replace(b"CREATE", b"\xffREATE"),
        b"?" * 99,
    ):
        database.write_bytes(damaged)
        author.run(*BUILD)
        assert author.site() == before


@pytest.mark.parametrize(
    ("file", "source"),
    [
        ("pocket-*/block-0*.bin", "EleutherAI/pythia-14m from huggingface.co"),
        ("runtime-*/numpy*.bin", "for the browser from PyPI"),
        ("npm-*/node_modules/pyodide/pyodide.mjs", "from the npm registry"),
    ],
)
def test_a_damaged_download_is_never_shipped_and_with_no_network_is_named(author, offline, file, source):
    damage(next(offline.glob(file)))
    said = author.run(*BUILD, fails=True)
    assert source in said
    assert "needs a network connection" in said
    assert author.site() == {}


def test_a_damaged_model_is_packed_again(author, offline):
    packed = next(offline.glob("pocket-*/block-0*.bin"))
    whole = packed.read_bytes()
    damage(packed)
    author.environment = {**os.environ, "PYTHONPATH": author.environment["PYTHONPATH"]}
    author.run(*BUILD, GLASSLOOM_CACHE=str(offline))
    assert author.site()[f"assets/{packed.name}"] == whole


def test_editing_one_instrument_draws_only_that_one_again(author, offline):
    other = author.write_instrument("other")
    for file in (author.instrument, other):
        author.edit(file, "tokens =", f"print('running {file.stem}'); tokens =")
    author.run(*BUILD)
    author.edit(other, "first choice", "favourite")
    said = author.run(*BUILD)
    assert ("running other" in said, "running my_idea" in said) == (True, False)


def test_the_zip_holds_the_site_and_how_to_serve_it(author):
    author.run(*BUILD)
    assert "python3 serve.py" in author.run("zip", "--book=.")
    with zipfile.ZipFile(author.book / "glass-loom.zip") as archive:
        files = {name.removeprefix("glass-loom/"): archive.read(name) for name in archive.namelist()}
    assert b"python3 serve.py" in files.pop("README.txt")
    assert files.pop("serve.py") == (DATA / "glassloom/commands/serve/server.py").read_bytes()
    assert files == {name: file for name, file in author.site().items() if not name.startswith(".glassloom-")}
    assert "was not written by" in author.run("zip", "--book=.", f"--out={author.chapter}", fails=True)
