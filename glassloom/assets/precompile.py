"""Shrink the browser's standard library and NumPy, and compile what start-up needs.

`runtime.py` runs this file inside Pyodide, since bytecode belongs to one version of Python.
"""

import re
import site
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from zipfile import ZipFile, ZipInfo

# What a figure waits for, besides Python itself. Anything else is compiled when it is first imported.
START_UP = "base64 dataclasses difflib html inspect json numpy.random pkgutil urllib.parse".split()  # noqa: SIM905

# For networks, processes, terminals and tools, which a pure function has no use for. What start-up or an
# instrument imports is kept even so.
LEFT_OUT = re.compile(
    r"""(_aix_support|_android_support|_apple_support|_ios_support|_osx_support|_pydatetime|_pydecimal|_pyio
    |_pyrepl|argparse|asyncio|bdb|cProfile|cmd|code|compileall|concurrent|configparser|ctypes|dbm|doctest|email
    |fileinput|ftplib|getopt|getpass|gettext|http|imaplib|importlib/(metadata|resources)|logging|mailbox
    |mimetypes|modulefinder|multiprocessing|netrc|optparse|pdb|pickletools|plistlib|poplib|profile|pstats|pty
    |pyclbr|pydoc|pyodide/(console|http)|runpy|smtplib|socketserver|sqlite3|tabnanny|tarfile|trace|tracemalloc
    |unittest|urllib/(error|request|response|robotparser)|uuid|webbrowser|wsgiref|xml|xmlrpc|wave|zipapp
    |encodings/(?!ascii|cp437|latin_1|\w*unicode|utf)\w+
    |numpy/(ctypeslib|testing|linalg/lapack_lite|_core/_\w+_tests|_core/_simd))[./]""",
    re.VERBOSE,
)


def is_left_out(module: str) -> bool:
    return bool(LEFT_OUT.match(module.replace(".", "/") + "."))


def bytecode(name: str, source: bytes) -> bytes:
    """A .pyc file with no docstrings."""
    import py_compile  # only now, or it would count as needed at start-up

    file = Path("module.py")  # in Pyodide's memory
    file.write_bytes(source)
    undated = py_compile.PycInvalidationMode.UNCHECKED_HASH
    py_compile.compile(str(file), "module.pyc", name, doraise=True, optimize=2, invalidation_mode=undated)
    return file.with_suffix(".pyc").read_bytes()


def shrink(archive: Path, home: str, loaded: set[str], result: Path) -> None:
    """`home` is where Python finds the archive's files."""
    with ZipFile(archive) as old, ZipFile(result, "w") as new:
        for name in old.namelist():
            content, needed = old.read(name), f"{home}/{name}" in loaded
            if name.endswith("/") or (LEFT_OUT.match(name) and not needed):
                continue
            # Bytecode is larger than source, unless the source is mostly docstrings, as NumPy's is.
            if name.endswith(".py") and (needed or name.startswith("numpy/")):
                name, content = name + "c", bytecode(name, content)
            new.writestr(ZipInfo(name), content)


def precompile(folder: Path, imports: list[str]) -> None:
    """From `numpy.zip` in the folder, make `numpy` and `library` there."""
    packages, library = site.getsitepackages()[0], next(path for path in sys.path if path.endswith(".zip"))
    ZipFile(folder / "numpy.zip").extractall(packages)
    for name in [*START_UP, *imports]:
        with suppress(ModuleNotFoundError):  # the b of `from a import b` need not be a module
            import_module(name)
    loaded = {str(getattr(module, "__file__", "")) for module in sys.modules.values()}
    shrink(Path(library), library, loaded, folder / "library")
    shrink(folder / "numpy.zip", packages, loaded, folder / "numpy")
