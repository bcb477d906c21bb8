"""The folders in the user's cache: made once, checked before use, and removed when long unused.

Beside each is a seal, which holds its checksum and bears the date of its last use.
"""

import re
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from .digests import checksum
from .paths import CACHE, console

KEPT_DAYS = 30
OURS = re.compile(r"([\w-]+-[0-9a-f]{12})\.(?:seal|draft|lock)")  # the folder may hold other people's files

_checked: set[Path] = set()


def _paths(name: str) -> tuple[Path, Path, Path, Path]:
    return CACHE / name, CACHE / f"{name}.draft", CACHE / f"{name}.seal", CACHE / f"{name}.lock"


def made_once(kind: str, version: str, make: Callable[[Path], None]) -> Path:
    """`make` fills the folder the first time, and again if it is found damaged. `version` is a `digest`."""
    folder, draft, seal, lock = _paths(f"{kind}-{version}")
    if folder in _checked and folder.is_dir():
        return folder
    CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(lock):
        if not (folder.is_dir() and seal.is_file() and seal.read_bytes() == checksum(folder)):
            if folder.exists():
                console.print(f"{folder} is not as it was left, so it will be made again.")
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            make(draft)
            seal.write_bytes(checksum(draft))
            shutil.rmtree(folder, ignore_errors=True)
            draft.rename(folder)
        seal.touch()
    _checked.add(folder)
    return folder


def _is_stale(*paths: Path) -> bool:
    return all(time.time() - path.stat().st_mtime > KEPT_DAYS * 86_400 for path in paths if path.exists())


def remove_unused() -> None:
    """Call it after a build, which has by then renewed all that it needs."""
    for name in {found[1] for path in CACHE.glob("*") if (found := OURS.fullmatch(path.name))}:
        folder, draft, seal, lock = _paths(name)
        with suppress(OSError):  # another build holds the lock, or a file is open
            if folder in _checked:
                seal.touch()  # `serve` may run for weeks
            elif _is_stale(seal, draft):
                with FileLock(lock, blocking=False):
                    if not _is_stale(seal, draft):  # it was used just now
                        continue
                    for each in filter(Path.exists, (folder, draft)):
                        shutil.rmtree(each)
                    seal.unlink(missing_ok=True)
                lock.unlink(missing_ok=True)
