"""The pages, the manifest and the service worker that let a reader keep the book.

`site/js/offline/` is the other end.
"""

import gzip
import hashlib
import json
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from .downloads import Download, compress
from .output import Output
from .places import DATA, digest_files, made_once
from .scripts import bundle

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
        scratch = Output()
        [[name]] = bundle(scratch, ["js/offline/service-worker.js"])
        (folder / "script.js").write_bytes(scratch.read(f"assets/{name}"))

    sources = [*(DATA / "site" / "js").rglob("*.js"), DATA / "package.json"]
    return (made_once(f"service-worker-{digest_files(sources)}", make) / "script.js").read_bytes()


def _opening_size(output: Output, page: bytes) -> int:
    """A page and all that its head loads, from a host that compresses text."""
    head = page.partition(b"</head>")[0].decode()
    names = {name for name in re.findall(r'assets/[^"]+', head) if name in output.assets}
    fonts = {name for name in names if name.endswith(".woff2")}
    texts = [page, *map(output.read, names - fonts)]
    return sum(len(compress(text)) for text in texts) + sum(len(output.read(font)) for font in fonts)


def _recordings_size(output: Output, page: bytes) -> int:
    specs = b"".join(re.findall(rb"data-spec=[^>]*", page))
    names: set[str] = set()
    for index in re.findall(r"[\w-]+-index\.\w+\.bin", specs.decode()):
        bundles = json.loads(gzip.decompress(output.read(f"assets/{index}")))
        names |= {index, *(file for (file, _, _), _ in bundles)}
    return sum(len(output.read(f"assets/{name}")) for name in names)


def _chapter_sizes(output: Output) -> dict[str, int]:
    """The most that reading one chapter downloads."""
    chapters = [page for name, page in output.pages.items() if name.startswith("chapters/")]
    chapters = chapters or list(output.pages.values())
    return {
        "opening": _opening_size(output, max(chapters, key=len)),
        "recordings": max(_recordings_size(output, page) for page in chapters),
    }


def _book(output: Output, large: Iterable[Download]) -> dict[str, bytes]:
    """Every file but Python and the weights, by its address."""
    left_out = NOT_SAVED | {f"assets/{download.file}" for download in large}
    names = [name for name in [*output.pages, *output.assets] if name not in left_out]
    return {name.removesuffix("index.html"): output.read(name) for name in sorted(names)}


def _checksum(name: str, file: bytes) -> str | int:
    """A host may pack a download afresh, so that is known by its content."""
    return Download.of(name, file).crc if name.endswith(".bin") else hashlib.sha256(file).hexdigest()[:16]


def add_edition(output: Output, python: list[Download], models: dict[str, list[Download]]) -> None:
    """List every file so far in a manifest, which `edition.json` points to."""
    files = _book(output, [*python, *(download for model in models.values() for download in model)])
    book = {name: (len(file), _checksum(name, file)) for name, file in files.items()}
    manifest = json.dumps({"book": book, "python": python, "models": models})
    download = output.add_download("edition", compress(manifest.encode()))
    output.pages["service-worker.js"] = _service_worker()
    output.pages["edition.json"] = json.dumps({"manifest": download}).encode()  # so it is written last


def add_offline(output: Output, site: dict[str, Any], add_page: Callable[..., None]) -> None:
    python = list(site["runtime"]["files"].values())
    models = {name: list(model["files"].values()) for name, model in site["models"].items()}
    book = _book(output, [*python, *(download for model in models.values() for download in model)])
    in_order = sorted(models, key=lambda name: (name != site["small"], -_total(models[name])))
    sizes = {
        "book": sum(map(len, book.values())),
        "python": _total(python),
        "models": {name: _total(models[name]) for name in in_order},
    }
    add_page("offline/", "offline.html", sizes=sizes, megabytes=megabytes)
    add_page("privacy/", "privacy.html", sizes=sizes, megabytes=megabytes, chapter=_chapter_sizes(output))
    add_edition(output, python, models)
