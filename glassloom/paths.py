"""Where things are, and where messages go."""

import os
from pathlib import Path

import platformdirs
from rich.console import Console

import instruments

PACKAGE = Path(__file__).resolve().parent
# The wheel carries chapters/, site/, templates/ and npm's two files in glassloom/data/.
DATA = PACKAGE / "data" if (PACKAGE / "data").is_dir() else PACKAGE.parent
IN_CHECKOUT = PACKAGE.parent == DATA
STARTERS = PACKAGE / "starters"
INSTRUMENTS = Path(instruments.__file__).resolve().parent
CACHE = Path(os.environ.get("GLASSLOOM_CACHE") or platformdirs.user_cache_dir("glassloom")).resolve()

console = Console(stderr=True, highlight=False, markup=False, soft_wrap=True)


def instrument_folders() -> list[Path]:
    """Ours, and then the open book's own."""
    return [Path(folder).resolve() for folder in instruments.__path__]


def authored() -> list[Path]:
    """The folders where an exception is an author's to mend."""
    return [*instrument_folders(), DATA / "templates"]
