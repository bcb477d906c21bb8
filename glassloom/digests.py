"""Short names that change when some content does."""

import hashlib
import os
import zlib
from collections.abc import Iterable
from pathlib import Path


def digest(*parts: bytes | str) -> str:
    """A short name for some content."""
    hashed = hashlib.sha256()
    for part in parts:
        hashed.update(hashlib.sha256(part.encode() if isinstance(part, str) else part).digest())
    return hashed.hexdigest()[:12]


def digest_files(files: Iterable[Path]) -> str:
    return digest(*sorted(file.read_bytes() for file in files))


def checksum(folder: Path) -> bytes:
    """Of the names and contents of all the files in a folder."""
    total = 0
    for file in sorted(file for file in folder.rglob("*") if file.is_file()):
        total = zlib.crc32(file.read_bytes(), zlib.crc32(os.fsencode(file.relative_to(folder)), total))
    return b"%08x" % total
