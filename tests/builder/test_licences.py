"""licences.txt has a notice for all that the site is made with."""

import json
import re

import pytest

from glassloom.assets.scripts import licence_notices
from glassloom.npm import node_modules

# A name that each library leaves in Pyodide's WebAssembly.
COMPILED_IN = {
    "bzip2": b"libbzip2",
    "Emscripten": b"emscripten_",
    "expat": b"expat_",
    "libffi": b"ffi_call",
    "libmpdec": b"libmpdec",
    "musl": b"Illegal byte sequence",
    "zlib": b"Mark Adler",
    "zstd": b"ZSTD_",
}


@pytest.fixture(scope="module")
def notices():
    _, *parts = re.split(r"(?m)^==== (.+) ====$", licence_notices())
    return {name.lower(): text for name, text in zip(parts[::2], parts[1::2], strict=True)}


def test_each_library_in_pyodide_has_its_notice(notices):
    wasm = (node_modules() / "pyodide" / "pyodide.asm.wasm").read_bytes()
    for name, sign in COMPILED_IN.items():
        assert sign in wasm, name
        assert re.search(r"(?i)\(c\) \w", notices[name.lower()]), name


def test_each_npm_package_has_its_notice(notices):
    modules = node_modules()
    files = [*modules.glob("*/package.json"), *modules.glob("@*/*/package.json")]
    names = {json.loads(file.read_bytes())["name"] for file in files}
    assert len(names) > 20
    assert {name for name in names - notices.keys() if not name.startswith("@esbuild/")} == set()


def test_the_heic_decoder_has_its_sources_and_both_gnu_licences(notices):
    wasm = (node_modules() / "libheif-js" / "libheif-wasm" / "libheif.wasm").read_bytes()
    for version in re.findall(r"lib\w+ (\d+\.\d+\.\d+)", notices["libheif"])[:2]:
        assert version.encode() in wasm
    for words in ["github.com/strukturag/libde265", "GNU LESSER GENERAL", "GNU GENERAL"]:
        assert words in notices["libheif"]


def test_what_we_change_is_stated(notices):
    assert "minified" in notices["pyodide"]
    assert "unchanged" not in notices["pyodide"].partition("Mozilla Public License")[0]
    assert notices["python"].strip().startswith("Summary of the changes")
