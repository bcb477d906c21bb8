"""Imports run one way, so a file's folder says what it may touch."""

import ast
import re
import sys
from importlib.util import resolve_name

import pytest

from glassloom.paths import DATA

# Each part may import itself and those after it. "" is the files at the top of the package.
INSTRUMENTS = ["runtime", "", "kit", "model"]
GENERATOR = [
    ["__main__"],
    ["cli"],
    ["commands"],
    ["builder", "running"],
    ["assets"],
    ["book"],
    ["figures"],
    ["models"],
    ["cache", "digests", "downloads", "errors", "folders", "npm", "output", "paths", "settings", "__init__"],
]
# What each folder of scripts may import before it runs. Tools are fetched later, with `import()`.
SCRIPTS = {
    "lib": set(),
    "downloads": {"lib"},
    "python": {"lib", "downloads"},
    "figure": {"lib", "downloads", "python"},
    "page": {"lib", "downloads", "python", "figure"},
}
BELOW_TOOLS = {"lib", "downloads", "python", "figure"}


def imports(source, package):
    """By their full names. `from a import b` gives a.b, since b may be a module."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            parent = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{parent}.{alias.name}" for alias in node.names)


def modules(package):
    for file in sorted((DATA / package).rglob("*.py")):
        *folders, name = file.relative_to(DATA).with_suffix("").parts
        yield ".".join([*folders, name]), list(imports(file.read_bytes(), ".".join(folders)))


def may_import(module, imported):
    def rank(name):
        part = [*name.split("."), ""][1]
        return INSTRUMENTS.index(part if part in INSTRUMENTS else "")

    top = imported.partition(".")[0]
    if top != "instruments":
        return top in {"numpy", *sys.stdlib_module_names}
    between_instruments = rank(module) == rank(imported) == INSTRUMENTS.index("")
    return rank(module) <= rank(imported) and not between_instruments


def test_instruments_import_one_way_and_only_what_the_browser_has():
    found = [(module, name) for module, names in modules("instruments") for name in names]
    assert len(found) > 500
    assert [pair for pair in found if not may_import(*pair)] == []


@pytest.mark.parametrize(
    ("module", "line"),
    [
        ("instruments.model.stack", "from ..kit import words"),
        ("instruments.model.stack", "from .. import kit"),
        ("instruments.kit.words", "from ..runtime.catalogue import find"),
        ("instruments.rotary", "from . import tokens"),
        ("instruments.rotary", "import glassloom"),
    ],
)
def test_an_import_that_runs_the_wrong_way_is_seen(module, line):
    [imported] = imports(line, module.rpartition(".")[0])
    assert not may_import(module, imported)


def test_the_generator_imports_one_way():
    rank = {part: rank for rank, parts in enumerate(GENERATOR) for part in parts}
    found = [(module, name) for module, names in modules("glassloom") for name in names]
    ours = [(module, name) for module, name in found if name.startswith("glassloom.")]
    assert len(ours) > 100
    assert [(a, b) for a, b in ours if rank[a.split(".")[1]] > rank[b.split(".")[1]]] == []


def test_scripts_import_one_way():
    wrong, files = [], sorted((DATA / "site" / "js").glob("*/*.js"))
    for file in files:
        folders = set(re.findall(r'(?:from|import) "\.\./(\w+)/', file.read_text(encoding="utf-8")))
        wrong += [(file.name, folder) for folder in folders - SCRIPTS.get(file.parent.name, BELOW_TOOLS)]
    assert len(files) > 50
    assert wrong == []
    assert not list((DATA / "site" / "js").glob("*.js"))
