"""`new`: an instrument that works from the start, and its test."""

import ast
import builtins
import keyword
import os
import shlex
from pathlib import Path
from string import Template

from ..errors import BuildError
from ..figures.naming import NAME, core_of, file_of, module_of, name_of
from ..paths import DATA, IN_CHECKOUT, STARTERS

LONGEST = 40
OPEN_BOOK = "open_book(Path(__file__).parents[1])  # so that this book's instruments are found\n"


def _starter(name: str) -> Template:
    return Template((STARTERS / f"{name}.py.txt").read_text(encoding="utf-8"))


def _check_name(name: str) -> None:
    if not NAME.fullmatch(name) or len(name) > LONGEST:
        raise BuildError(
            f"“{name}” will not do as a name. Use up to {LONGEST} small letters, digits and hyphens, "
            "starting with a letter, as in my-idea."
        )
    module = core_of(name)
    if taken := file_of(module_of(name)):
        raise BuildError(f"“{name}” is taken by {taken}. Choose another name.")
    # The core takes this name, and would hide anything else in its file that has it.
    code = ast.parse(_starter("instrument").substitute(module="core", title=""))
    imported = [node.asname or node.name for node in ast.walk(code) if isinstance(node, ast.alias)]
    if keyword.iskeyword(module) or module in {"draw", *imported, *vars(builtins)}:
        raise BuildError(f"“{name}” already means something in an instrument's code. Try {name}-view.")


def write_instrument(name: str, folder: Path | None) -> str:
    """Returns what to tell the author. An installed Glass Loom writes into the current folder."""
    name = name_of(name)
    _check_name(name)
    book = (folder or (DATA if IN_CHECKOUT else Path())).expanduser().resolve()
    module, own = core_of(name), book != DATA
    tests = book / "tests" if own else book / "tests" / "instruments"
    files = {"instrument": book / "instruments" / f"{module}.py", "test": tests / f"test_{module}.py"}
    for file in files.values():
        if os.path.lexists(file):
            raise BuildError(f"{file} is already there. Choose another name.")
    words = {
        "name": name,
        "module": module,
        "title": name.replace("-", " ").capitalize(),
        "path": "from pathlib import Path\n\n" if own else "",
        "opener": "from glassloom.folders import open_book\n" if own else "",
        "opening": f"\n{OPEN_BOOK}" if own else "",
    }
    for starter, file in files.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(_starter(starter).substitute(words), encoding="utf-8")
    command = "python3 build.py" if IN_CHECKOUT else "glassloom"
    option = f" --book {shlex.quote(str(folder))}" if folder else ""
    return (
        f"Wrote {files['instrument']}\n  and {files['test']}\n\n"
        f"Run it:  {command} run {name}{option}\n"
        f"See it:  {command} serve{option}, then open http://127.0.0.1:8000/instruments/{name}/\n"
        f"Put it in a chapter:\n\n/// figure | {name}\n///"
    )
