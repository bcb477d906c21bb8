"""The files of a site, and how they reach the output folder without harming what is there."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from .downloads import Download, read_index
from .errors import NotOursError

LIST = ".glassloom-files"  # what earlier builds wrote: the only files that a build replaces or deletes
LOCK = ".glassloom-lock"


class Output:
    def __init__(self) -> None:
        self.assets: dict[str, bytes | Path] = {}  # named by their content, so never out of date
        self.pages: dict[str, bytes] = {}

    def add_asset(self, name: str, content: bytes | Path) -> str:
        self.assets[f"assets/{name}"] = content
        return name

    def add_download(self, name: str, packed: bytes) -> Download:
        download = Download.of(name, packed)
        self.add_asset(download.file, packed)
        return download

    def add_downloads(self, folder: Path) -> dict[str, Download]:
        index = read_index(folder)
        for download in index.values():
            self.add_asset(download.file, folder / download.file)
        return index

    def read(self, name: str) -> bytes:
        content = self.pages[name] if name in self.pages else self.assets[name]
        return content.read_bytes() if isinstance(content, Path) else content

    def asset(self, name: str) -> bytes:
        return self.read(f"assets/{name}")

    def write(self, folder: Path) -> None:
        """If another build is writing there, this one waits."""
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / LOCK):
            self._write(folder)

    def _write(self, folder: Path) -> None:
        """New assets go first and old ones last, so the site is whole at every moment."""
        listing = folder / LIST
        ours = set(listing.read_text(encoding="utf-8").splitlines()) if listing.exists() else set()
        files = self.assets | self.pages
        for name in files.keys() - ours:
            if (folder / name).exists():
                raise NotOursError(folder / name)
        _put(listing, "\n".join(sorted(ours | files.keys())).encode())
        for name, content in files.items():
            if name in self.pages or not _has_size_of(folder / name, content):
                _put(folder / name, content)
        for name in ours - files.keys():
            (folder / name).unlink(missing_ok=True)
        _put(listing, "\n".join(sorted(files)).encode())


def _has_size_of(file: Path, content: bytes | Path) -> bool:
    size = content.stat().st_size if isinstance(content, Path) else len(content)
    return file.exists() and file.stat().st_size == size


@contextmanager
def replacing(file: Path) -> Iterator[Path]:
    """Gives a draft to write, which takes the file's place only if all goes well."""
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f".{file.name}.{os.getpid()}.draft")
    try:
        yield draft
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def _put(file: Path, content: bytes | Path) -> None:
    """Only under the lock. So one name does for all drafts, and a killed build's is used up."""
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(".glassloom-draft")
    if isinstance(content, Path):
        shutil.copyfile(content, draft)
    else:
        draft.write_bytes(content)
    draft.replace(file)
