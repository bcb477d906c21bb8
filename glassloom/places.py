"""Where things are, and how files are put there."""

import hashlib
import os
import shutil
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path

import platformdirs
from filelock import FileLock
from rich.console import Console

import instruments

PACKAGE = Path(__file__).resolve().parent
# The wheel carries chapters/, site/, templates/ and package.json in glassloom/data/.
DATA = PACKAGE / "data" if (PACKAGE / "data").is_dir() else PACKAGE.parent
IN_CHECKOUT = PACKAGE.parent == DATA
STARTERS = PACKAGE / "starters"
INSTRUMENTS = Path(instruments.__file__).resolve().parent
CACHE = Path(os.environ.get("GLASSLOOM_CACHE") or platformdirs.user_cache_dir("glassloom")).resolve()

console = Console(stderr=True, highlight=False, markup=False, soft_wrap=True)


def digest(*parts: bytes | str) -> str:
    """A short name for some content."""
    hashed = hashlib.sha256()
    for part in parts:
        hashed.update(hashlib.sha256(part.encode() if isinstance(part, str) else part).digest())
    return hashed.hexdigest()[:12]


def digest_files(files: Iterable[Path]) -> str:
    return digest(*sorted(file.read_bytes() for file in files))


def instrument_folders() -> list[Path]:
    """Ours, and then the open book's own."""
    return [Path(folder).resolve() for folder in instruments.__path__]


def authored() -> list[Path]:
    """The folders where an exception is an author's to mend."""
    return [*instrument_folders(), DATA / "templates"]


def checksum(folder: Path) -> bytes:
    """Of the names and contents of all the files in a folder."""
    total = 0
    for file in sorted(file for file in folder.rglob("*") if file.is_file()):
        total = zlib.crc32(file.read_bytes(), zlib.crc32(os.fsencode(file.relative_to(folder)), total))
    return b"%08x" % total


_checked: set[Path] = set()


def made_once(name: str, make: Callable[[Path], None]) -> Path:
    """A whole folder in the cache. `make` fills it the first time, and again if it is found damaged."""
    folder, draft, seal = CACHE / name, CACHE / f"{name}.draft", CACHE / f"{name}.seal"
    if folder in _checked and folder.is_dir():
        return folder
    CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(CACHE / f"{name}.lock"):
        if not (folder.is_dir() and seal.is_file() and seal.read_bytes() == checksum(folder)):
            if folder.exists():
                console.print(f"{folder} is not as it was left, so it will be made again.")
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            make(draft)
            seal.write_bytes(checksum(draft))
            shutil.rmtree(folder, ignore_errors=True)
            draft.rename(folder)
    _checked.add(folder)
    return folder
