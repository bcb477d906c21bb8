"""What the build has computed, kept between builds. Whatever is found damaged is computed again."""

import gzip
import pickle
import shutil
import sqlite3
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

import diskcache

from .places import CACHE, console

T = TypeVar("T")

FOLDER = CACHE / "figures"


@cache
def _database() -> Any:
    return diskcache.Cache(FOLDER, size_limit=600_000_000)


def _mending(use: Callable[[Any], T]) -> T:
    try:
        return use(_database())
    except (sqlite3.DatabaseError, LookupError, TypeError, ValueError):
        console.print(f"{FOLDER} is damaged, so the figures will be drawn again.")
        _database.cache_clear()
        shutil.rmtree(FOLDER, ignore_errors=True)
        return use(_database())


def kept(key: str, compute: Callable[[], T]) -> T:
    """`compute()`, unless it is known by this key. gzip is here for its checksum."""
    if packed := _mending(lambda database: database.get(key, retry=True)):
        with suppress(gzip.BadGzipFile, EOFError, TypeError, zlib.error):
            return pickle.loads(gzip.decompress(packed))
    value = compute()
    packed = gzip.compress(pickle.dumps(value), compresslevel=0)
    _mending(lambda database: database.set(key, packed, retry=True))
    return value
