"""What the files of `instruments` import, read without running them."""

import ast
import sys
from collections.abc import Iterator
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

from ..errors import BuildError
from .naming import file_of, name_of

# The parts of the standard library that Pyodide leaves out, and those that need processes or a network.
NOT_IN_BROWSER = {
    *["curses", "dbm", "ensurepip", "grp", "idlelib", "msvcrt", "nt", "pwd", "pydoc_data"],
    *["readline", "resource", "syslog", "tkinter", "turtle", "turtledemo", "venv"],
    *["winreg", "winsound", "multiprocessing", "socket", "ssl", "subprocess"],
    # Gone from the standard library by the browser's version of Python.
    *["aifc", "asynchat", "asyncore", "audioop", "cgi", "cgitb", "chunk", "crypt", "distutils", "imghdr"],
    *["imp", "lib2to3", "mailcap", "msilib", "nis", "nntplib", "ossaudiodev", "pipes", "smtpd", "sndhdr"],
    *["spwd", "sunau", "telnetlib", "uu", "xdrlib"],
}
IN_BROWSER = {"instruments", "numpy", *sys.stdlib_module_names} - NOT_IN_BROWSER


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """`ast.walk` without the expressions, which are most of a file and cannot hold an `import`."""
    yield node
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield from _statements(child)


@cache
def _imported(module: str, file: Path) -> list[str]:
    """What this module imports. `from a import b` gives a and a.b, since b may be a module."""
    package = module if file.stem == "__init__" else module.rpartition(".")[0]
    names: list[str] = []
    for node in _statements(ast.parse(file.read_bytes(), file)):
        if isinstance(node, ast.Import):
            found = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            parent = resolve_name("." * node.level + (node.module or ""), package)
            found = [parent, *(f"{parent}.{alias.name}" for alias in node.names)]
        else:
            continue
        if lacking := [name for name in found if name.partition(".")[0] not in IN_BROWSER]:
            raise BuildError(
                f"{file}:{node.lineno}: The instrument {name_of(file.stem)} imports {lacking[0]}, "
                "which the browser lacks. It has NumPy, instruments.kit, instruments.model "
                "and most of the standard library."
            )
        names += found
    return names


def names_behind(*modules: str) -> set[str]:
    """These modules and all that they import. An import that the browser lacks is refused."""
    found: set[str] = set()
    waiting = list(modules)
    while waiting:
        if (module := waiting.pop()) not in found:
            found.add(module)
            waiting += _imported(module, file) if (file := file_of(module)) else []
    return found


def files_behind(*modules: str) -> set[Path]:
    """The files of `names_behind` that are in `instruments`."""
    return {file for name in names_behind(*modules) if (file := file_of(name))}
