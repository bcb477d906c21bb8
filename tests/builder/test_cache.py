"""The folders in the user's cache."""

import os
import time

import pytest
from filelock import FileLock

from glassloom import cache
from glassloom.digests import digest


@pytest.fixture(autouse=True)
def empty(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "CACHE", tmp_path)
    monkeypatch.setattr(cache, "_checked", set())


def use(kind):
    return cache.made_once(kind, digest(kind), lambda folder: (folder / "file").write_text(kind))


def wait(days):
    """Until a later build, in a new process."""
    for path in cache.CACHE.iterdir():
        os.utime(path, (time.time(), path.stat().st_mtime - days * 86_400))
    cache._checked.clear()


def test_only_what_no_build_has_used_for_thirty_days_is_removed(tmp_path):
    old, used = use("old"), use("used")
    abandoned = tmp_path / f"half-{digest()}.draft"
    others = [tmp_path / name for name in ("computed", "homework.draft", f"photos-{digest()}")]
    for folder in (abandoned, *others):
        folder.mkdir()
    wait(29)
    use("used")
    cache.remove_unused()
    assert old.is_dir()
    wait(2)
    cache.remove_unused()
    assert {path for path in tmp_path.iterdir() if not path.name.startswith("used-")} == set(others)
    assert (used / "file").read_text() == "used"
    assert (use("old") / "file").read_text() == "old"


def test_a_folder_that_another_build_has_locked_is_left():
    folder = use("busy")
    wait(31)
    with FileLock(f"{folder}.lock"):
        cache.remove_unused()
    assert folder.is_dir()
