"""The site as one zip."""

import time
import zipfile
from pathlib import Path

from ..builder import Builder
from ..errors import BuildError, NotOursError
from ..output import replacing
from .serve import server

FOLDER = "glass-loom"
SERVE = "python3 serve.py"
MARK = b"Written by Glass Loom"
README = f"""Glass Loom

This folder is the whole book, with its models. It needs no internet.

To serve it, open a terminal in this folder and run:

    {SERVE}

On Windows, write py in place of python3. Then open http://localhost:8000/
Others on your network can open it too, with this computer's address in place of localhost.

Or copy this folder to any web server, under any path.

With no server at all, index.html still opens for reading, but its figures cannot be changed.
"""


def _is_ours(file: Path) -> bool:
    if not zipfile.is_zipfile(file):
        return False
    with zipfile.ZipFile(file) as archive:
        return archive.comment == MARK


def write_zip(book: Path, file: Path) -> None:
    if file.is_dir():
        raise BuildError(f"{file} is a folder. Name the file, as in --out {file / FOLDER}.zip")
    if file.exists() and not _is_ours(file):
        raise NotOursError(file)
    output = Builder(book).build()
    with replacing(file) as draft, zipfile.ZipFile(draft, "w") as archive:
        archive.comment = MARK

        def add(name: str, content: bytes) -> None:
            entry = zipfile.ZipInfo(f"{FOLDER}/{name}", time.localtime()[:6])
            entry.external_attr = 0o100644 << 16  # a plain file that a web server may read
            archive.writestr(
                entry, content, zipfile.ZIP_STORED if name.endswith(".bin") else zipfile.ZIP_DEFLATED
            )

        add("README.txt", README.encode())
        add("serve.py", Path(server.__file__).read_bytes())
        for name in [*output.pages, *output.assets]:
            add(name, output.read(name))
