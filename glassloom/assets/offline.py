"""The pages, the manifest and the service worker that let a reader keep the book.

`site/js/offline/` is the other end.
"""

import json
from collections.abc import Callable, Iterable
from itertools import chain
from pathlib import Path
from typing import Any

from ..cache import made_once
from ..digests import digest, digest_files
from ..downloads import Download, compress
from ..output import Output
from ..paths import DATA
from .chapter_sizes import chapter_sizes
from .scripts import bundled_script

# Change it with the manifest's meaning. Older service workers then see no news, until they are replaced.
MANIFEST_KEY = "manifest2"
NOT_SAVED = {".nojekyll", "404.html"}  # hosts need not serve these under their own names


def megabytes(size: int) -> str:
    if size < 1_000_000:
        return f"{size / 1e3:.0f} KB"
    if size < 10_000_000:
        return f"{size / 1e6:.1f} MB"
    return f"{size / 1e6:.0f} MB" if size < 1_000_000_000 else f"{size / 1e9:.1f} GB"


def _total(downloads: Iterable[Download]) -> int:
    return sum(download.size for download in downloads)


def _service_worker() -> bytes:
    """It holds nothing of an edition, so it is bundled again only when a script changes."""

    def make(folder: Path) -> None:
        (folder / "script.js").write_bytes(bundled_script("js/offline/service-worker.js"))

    sources = [*(DATA / "site" / "js").rglob("*.js"), DATA / "package-lock.json"]
    return (made_once("service-worker", digest_files(sources), make) / "script.js").read_bytes()


def _book(output: Output, python: list[Download], models: dict[str, list[Download]]) -> dict[str, bytes]:
    """Every file but Python and the weights, by its address."""
    left_out = NOT_SAVED | {f"assets/{download.file}" for download in chain(python, *models.values())}
    names = [name for name in [*output.pages, *output.assets] if name not in left_out]
    return {name.removesuffix("index.html"): output.read(name) for name in sorted(names)}


def _version(address: str, file: bytes) -> str | int:
    """A download's CRC-32. Any other asset has its version in its name."""
    if address.startswith("assets/"):
        return Download.of(address, file).crc if address.endswith(".bin") else ""
    return digest(file)


def add_edition(output: Output, python: list[Download], models: dict[str, list[Download]]) -> None:
    """List every file so far in a manifest, which `edition.json` points to.

    Each page is stamped with its version. A save knows it by that, however a host has rewritten the rest.
    """
    book = {}
    for address, file in _book(output, python, models).items():
        version = _version(address, file)
        if (page := f"{address}index.html") in output.pages:
            file = output.pages[page] = file.replace(b"<html", f'<html data-stamp="{version}"'.encode(), 1)
        book[address] = len(file), version
    manifest = json.dumps({"book": book, "python": python, "models": models})
    download = output.add_download("edition", compress(manifest.encode()))
    output.pages["service-worker.js"] = _service_worker()
    output.pages["edition.json"] = json.dumps({MANIFEST_KEY: download}).encode()  # so it is written last


def add_offline(output: Output, site: dict[str, Any], add_page: Callable[..., None]) -> None:
    python = list(site["runtime"]["files"].values())
    models = {name: list(model["files"].values()) for name, model in site["models"].items()}
    book = _book(output, python, models)
    in_order = sorted(models, key=lambda name: (name != site["small"], -_total(models[name])))
    sizes = {
        "book": sum(map(len, book.values())),
        "python": _total(python),
        "models": {name: _total(models[name]) for name in in_order},
    }
    add_page("offline/", "offline.html", sizes=sizes, megabytes=megabytes)
    add_page("privacy/", "privacy.html", sizes=sizes, megabytes=megabytes, chapter=chapter_sizes(output))
    add_edition(output, python, models)
