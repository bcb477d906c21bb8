"""The files that a page fetches on demand. `site/js/downloads/downloads.js` is the other end.

Each is gzip under the name `.bin`. So it travels compressed from any host, no server is tempted to
unpack it on the way, and gzip's checksum lets the page tell it from a damaged or wrong file.
"""

import gzip
import json
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from .digests import digest


class Download(NamedTuple):
    file: str
    size: int
    crc: int

    @classmethod
    def of(cls, name: str, packed: bytes) -> "Download":
        """Named by gzip's trailer: the content's CRC-32 and length. The rest varies with Python and zlib."""
        trailer = packed[-8:]
        return cls(f"{name}.{digest(trailer)}.bin", len(packed), int.from_bytes(trailer[:4], "little"))


def compress(content: bytes) -> bytes:
    return gzip.compress(content, compresslevel=9, mtime=0)


def write_folder(folder: Path, contents: Iterable[tuple[str, bytes]]) -> None:
    index = {}
    for name, content in contents:
        packed = compress(content)
        index[name] = Download.of(name, packed)
        (folder / index[name].file).write_bytes(packed)
    (folder / "index.json").write_text(json.dumps(index))


def read_index(folder: Path) -> dict[str, Download]:
    return {name: Download(*entry) for name, entry in json.loads((folder / "index.json").read_text()).items()}


def read_file(folder: Path, name: str) -> bytes:
    """What `write_folder` was given under this name."""
    return gzip.decompress((folder / read_index(folder)[name].file).read_bytes())
