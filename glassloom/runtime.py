"""Python for the browser: Pyodide, NumPy, and our own `instruments` package."""

import hashlib
import io
import json
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from typing import Any

from .downloads import compress, write_folder
from .errors import BuildError
from .output import Output
from .places import DATA, console, digest, digest_files, instrument_folders, made_once
from .scripts import node_modules

NUMPY = "numpy==2.6.0"
NUMPY_SHA256 = "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc"
PLATFORM = ["--python-version=3.14", "--implementation=cp", "--platform=pyemscripten_2026_0_wasm32"]
UNUSED_FOLDERS = {"tests", "include", "f2py", "_examples", "_pyinstaller", "pkgconfig"}


def _zip(files: Iterable[tuple[str, bytes]]) -> bytes:
    """Not compressed: gzip does better on the whole, and the browser undoes it faster than Python."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files:
            archive.writestr(zipfile.ZipInfo(name), content)
    return buffer.getvalue()


def _numpy() -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:"]
        if subprocess.run([*pip, *PLATFORM, "--dest", folder, NUMPY], stdout=2).returncode:
            raise BuildError(
                f"Could not fetch {NUMPY} for the browser from PyPI. "
                "The first build needs a network connection."
            )
        wheel = next(Path(folder).glob("*.whl")).read_bytes()
    if hashlib.sha256(wheel).hexdigest() != NUMPY_SHA256:
        raise BuildError(f"The wheel that pip fetched for {NUMPY} is not the pinned one.")

    def needed(path: PurePosixPath) -> bool:
        return "licenses" in path.parts or (
            path.suffix in (".py", ".so") and not UNUSED_FOLDERS & set(path.parts)
        )

    with zipfile.ZipFile(io.BytesIO(wheel)) as archive:
        names = [name for name in archive.namelist() if needed(PurePosixPath(name))]
        return _zip((name, archive.read(name)) for name in names)


def python_files() -> dict[str, Path]:
    """The `instruments` package by the names that the browser knows, with the open book's own files in it."""
    files: dict[str, Path] = {}
    for folder in instrument_folders():
        for file in sorted(folder.rglob("[!.]*.py")):
            files.setdefault(f"instruments/{file.relative_to(folder).as_posix()}", file)
    return files


def add_runtime(output: Output) -> dict[str, Any]:
    """Returns `Site.runtime` of `site/js/messages.d.ts`."""
    pyodide = node_modules() / "pyodide"

    def make(folder: Path) -> None:
        console.print("Fetching NumPy for the browser. This happens once.")
        wasm, library = (
            (pyodide / "pyodide.asm.wasm").read_bytes(),
            (pyodide / "python_stdlib.zip").read_bytes(),
        )
        write_folder(folder, [("python", wasm), ("library", library), ("numpy", _numpy())])

    folder = made_once(f"runtime-{digest_files([Path(__file__), DATA / 'package.json'])}", make)
    ours = _zip((name, file.read_bytes()) for name, file in python_files().items())

    def script(name: str) -> str:  # as .js, since many servers do not know what .mjs is
        content = (pyodide / f"{name}.mjs").read_bytes()
        return output.add_asset(f"{name}.{digest(content)}.js", content)

    files = output.add_downloads(folder) | {"instruments": output.add_download("instruments", compress(ours))}
    lock = {"info": json.loads((pyodide / "pyodide-lock.json").read_bytes())["info"], "packages": {}}
    return {"loader": script("pyodide"), "module": script("pyodide.asm"), "lock": lock, "files": files}
