"""The shared links of `links.txt`."""

import json
from pathlib import Path
from typing import NamedTuple


class Link(NamedTuple):
    line: int
    tried_in: str  # "host", or "browser" for both
    address: str
    instrument: str
    state: dict[str, str]

    def __str__(self):
        return f"line-{self.line}"


def _read():
    lines = (Path(__file__).parents[1] / "links.txt").read_text(encoding="utf-8").split("\n")
    for number, line in enumerate(lines, 1):
        if line and not line.startswith("#"):
            *fields, state = line.split(" ", 3)
            yield Link(number, *fields, json.loads(state))


LINKS = list(_read())
