"""What reading a chapter downloads, measured on the finished pages for the page on privacy."""

import gzip
import json
import re

from ..downloads import compress
from ..output import Output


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
        bundles = json.loads(gzip.decompress(output.asset(index)))
        names |= {index, *(file for (file, _, _), _ in bundles)}
    return sum(len(output.asset(name)) for name in names)


def chapter_sizes(output: Output) -> dict[str, int]:
    """The most that reading one chapter downloads."""
    chapters = [page for name, page in output.pages.items() if name.startswith("chapters/")]
    chapters = chapters or list(output.pages.values())
    return {
        "opening": _opening_size(output, max(chapters, key=len)),
        "recordings": max(_recordings_size(output, page) for page in chapters),
    }
