"""One Markdown file of the book, read but not yet rendered."""

import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import BuildError
from ..figures.figure import PageFigure
from .blocks import Block, read_blocks

WORDS_A_MINUTE = 180


@dataclass
class Document:
    file: Path
    number: int | None  # a chapter's, from its file name
    name: str
    title: str
    lede: Block
    blocks: list[Block]
    layout: str = ""  # a teaching page's: teaching, notes, lesson, worksheet or key
    figures: dict[str, PageFigure] | None = field(default=None, compare=False, repr=False)  # once rendered

    @property
    def address(self) -> str:
        if self.number is not None:
            return f"chapters/{self.name}/"
        return "" if self.name == "home" else f"{self.name}/"

    @property
    def template(self) -> str:
        if self.layout:
            return f"{self.layout}.html"
        if self.number is not None:
            return "chapter.html"
        return f"{self.name}.html" if self.name in ("home", "sources") else "document.html"

    @property
    def words(self) -> int:
        """Outside "Go deeper" and speaker notes. A computed value counts as one, and an address as none."""
        read = [block for block in self.blocks if block.kind not in ("deeper", "speaker")]
        main = [part for block in read for part in block.walk()]
        text = " ".join(part.text for part in [self.lede, *main] if part.kind == "prose")
        return len(re.sub(r"\{\{.*?\}\}|\]\(.*?\)", "x", text).split())

    @property
    def minutes(self) -> int:
        """Reading time, with a minute for each figure."""
        return round(self.words / WORDS_A_MINUTE) + sum(block.kind == "figure" for block in self.blocks)


def read_document(file: Path) -> Document:
    first, *rest = read_blocks(file).children
    opening = re.match(r"(\s*# +(.+)\n\s*)((?:[^\s#].*\n?)+)", first.text) if first.kind == "prose" else None
    if not opening:
        raise BuildError(f"{file}:1: A page starts with a # title, and then a paragraph that introduces it.")
    lede = Block(file, 1 + opening[1].count("\n"), "prose", lines=opening[3].splitlines())
    body = Block(file, 1 + opening[0].count("\n"), "prose", lines=first.text[opening.end() :].split("\n"))
    numbered = re.fullmatch(r"([0-9]+)-(.+)", file.stem)
    name = re.sub(r"\W+", "-", unicodedata.normalize("NFC", numbered[2] if numbered else file.stem).lower())
    return Document(
        file, int(numbered[1]) if numbered else None, name, opening[2].strip(), lede, [body, *rest]
    )
