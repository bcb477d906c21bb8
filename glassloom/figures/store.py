"""What the build has computed, kept between builds. Whatever is found damaged is computed again."""

import gzip
import pickle
import shutil
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

import diskcache

from ..paths import CACHE, console

T = TypeVar("T")

FOLDER = CACHE / "computed"


@cache
def _database() -> Any:
    return diskcache.Cache(FOLDER, size_limit=600_000_000)


def _mending(use: Callable[[Any], T]) -> T:
    try:
        return use(_database())
    except Exception:  # damage to its schema or settings can show as almost any error
        console.print(f"{FOLDER} is damaged, so the figures will be drawn again.")
        _database.cache_clear()
        shutil.rmtree(FOLDER, ignore_errors=True)
        return use(_database())


def kept(key: str, compute: Callable[[], T]) -> T:
    """`compute()`, unless it is known by this key. An entry holds its own key, and gzip's checksum."""
    label = key.encode()
    if packed := _mending(lambda database: database.get(key, retry=True)):
        with suppress(gzip.BadGzipFile, EOFError, TypeError, zlib.error):
            found, _, pickled = gzip.decompress(packed).partition(b"\n")
            if found == label:
                return pickle.loads(pickled)
    value = compute()
    packed = gzip.compress(label + b"\n" + pickle.dumps(value), compresslevel=0)
    _mending(lambda database: database.set(key, packed, retry=True))
    return value
