"""The folder that a book is written in: ours, or somebody's own with chapters/ and instruments/ in it."""

import pkgutil
from pathlib import Path

import instruments

from .errors import BuildError
from .paths import DATA, IN_CHECKOUT, INSTRUMENTS


def _holds_a_book(folder: Path) -> bool:
    return (folder / "chapters").is_dir() or (folder / "instruments").is_dir()


def default_book() -> Path:
    """An installed Glass Loom takes the current folder, if that is a book of somebody's own."""
    here = Path.cwd()
    own = not IN_CHECKOUT and _holds_a_book(here) and not (here / "glassloom" / "cli.py").exists()
    return here if own else DATA


def default_out(book: Path) -> Path:
    return book / "dist" if IN_CHECKOUT or book != DATA else Path("dist")


def find_book(folder: Path | str | None) -> Path:
    book = default_book() if folder is None else Path(folder).expanduser().resolve()
    if not book.is_dir():
        raise BuildError(f"There is no folder {book}.")
    if book != DATA and not _holds_a_book(book):
        raise BuildError(f"{book} holds no book. Put Markdown files in {book / 'chapters'}.")
    return book


def open_book(folder: Path | str | None = None) -> Path:
    """Let a book's own instruments be found and imported beside ours. Returns the book's folder."""
    book = find_book(folder)
    own = book / "instruments"
    if book == DATA or not own.is_dir() or str(own) in instruments.__path__:
        return book
    ours = {module.name for module in pkgutil.iter_modules([str(INSTRUMENTS)])}
    for module in pkgutil.iter_modules([str(own)]):
        if module.name in ours:
            file = own / (module.name if module.ispkg else f"{module.name}.py")
            raise BuildError(f"{file}: Glass Loom already has “{module.name}”. Give yours another name.")
    instruments.__path__.append(str(own))
    return book
