"""The store of computed figures."""

import random
import shutil

from glassloom.figures import store


def test_damage_anywhere_in_it_never_gives_a_wrong_value(tmp_path, monkeypatch, request):
    monkeypatch.setattr(store, "FOLDER", tmp_path / "store")
    store._database.cache_clear()
    request.addfinalizer(store._database.cache_clear)
    values = {f"k{n}": bytes([n]) * (200 if n % 5 else 50_000) for n in range(40)}  # large ones get files

    def check():
        for key, value in values.items():
            assert store.kept(key, lambda value=value: value) == value
        store._database().close()
        store._database.cache_clear()

    check()
    whole = {file: file.read_bytes() for file in store.FOLDER.rglob("*") if file.is_file()}
    database = store.FOLDER / "cache.db"
    swapped = whole[database].replace(b"k11", b"???").replace(b"k10", b"k11")
    dice = random.Random(0)
    for trial in range(30):
        shutil.rmtree(store.FOLDER)
        for file, content in whole.items():
            damaged = bytearray(content)
            for place in dice.choices([i for i, byte in enumerate(content) if byte], k=trial % 4):
                damaged[place] = dice.randrange(256)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(swapped if file == database and not trial else damaged)
        check()
