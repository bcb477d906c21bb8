"""The Markdown files of the book, gathered and rendered."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from markdown.extensions.toc import slugify

from instruments.kit.parameters import BadInputError

from ..errors import BuildError
from .blocks import Block, at, read_blocks
from .challenges import read_challenge
from .figure_block import read_figure
from .listings import listing
from .prose import Prose, mathml

WORDS_A_MINUTE = 180


@dataclass
class Document:
    file: Path
    number: int | None  # a chapter's, from its file name
    name: str
    title: str
    lede: Block
    blocks: list[Block]

    @property
    def address(self) -> str:
        if self.number is not None:
            return f"chapters/{self.name}/"
        return "" if self.name == "home" else f"{self.name}/"

    @property
    def template(self) -> str:
        if self.number is not None:
            return "chapter.html"
        return f"{self.name}.html" if self.name in ("home", "sources") else "document.html"

    @property
    def words(self) -> int:
        """Outside "Go deeper". A computed value counts as one, and a link's address as none."""
        main = [part for block in self.blocks if block.kind != "deeper" for part in block.walk()]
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


def gather(folder: Path) -> list[Document]:
    """Chapters in order, then the other pages."""
    documents: dict[str, Document] = {}
    for document in map(read_document, sorted(folder.glob("[!.]*.md"))):
        if (twin := documents.setdefault(document.address, document)) is not document:
            raise BuildError(f"{document.file} and {twin.file.name} would have the same address. Rename one.")
    return sorted(documents.values(), key=lambda document: (document.number is None, document.number))


class Entry(NamedTuple):
    title: str
    text: str  # its first paragraph, as Markdown


def entries(documents: list[Document], page: str) -> dict[str, Entry]:
    """The ### headings of the glossary or the sources, by the name that links use."""
    text = "\n".join(block.text for d in documents if d.address == f"{page}/" for block in d.blocks)
    found = re.findall(r"(?m)^### +(.+)\n+((?:.+\n?)*)", text)
    return {slugify(title, "-"): Entry(title, paragraph) for title, paragraph in found}


def link_targets(documents: list[Document]) -> dict[str, dict[str, str]]:
    return {
        "chapter": {d.name: d.address for d in documents if d.address},
        "source": {name: f"sources/#{name}" for name in entries(documents, "sources")},
        "term": {name: f"glossary/#{name}" for name in entries(documents, "glossary")},
    }


def render(document: Document, prose: Prose, documents: list[Document]) -> list[dict[str, Any]]:
    """The parts of a page, for `templates/parts.html`. Its figures are left in `prose.figures`."""
    figures = {}
    for block in (part for top in document.blocks for part in top.walk() if part.kind == "figure"):
        figure = figures[block.line] = read_figure(block)
        if prose.figures.setdefault(figure.id, figure) is not figure:
            raise BuildError(
                f"{block.file}:{block.line}: Two figures are called “{figure.id}”. Give one an id."
            )

    def part(block: Block) -> dict[str, Any]:
        if block.kind == "prose":
            return {"html": prose.html(block.text, block.line)}
        if block.kind == "figure":
            figure = figures[block.line]
            line = next((n for n, text in block.numbered() if text.startswith("caption")), block.line)
            figure.caption = prose.inline(figure.caption, line)
            return {"id": figure.id}
        if block.kind == "challenge":
            return read_challenge(block, prose)
        if block.kind == "check":
            for number, claim in block.numbered():
                with at(block.file, number):
                    if not prose.evaluate(claim):
                        raise BadInputError(f"The text relies on this, and it is not true: {claim}")
            return {}
        with at(block.file, block.line):
            if block.kind == "math":
                return {"html": mathml(block.text, display=True)}
            if block.kind == "code":
                return dict(zip(["file", "html"], listing(block.argument), strict=True))
        return {"title": prose.inline(block.argument, block.line), "parts": parts(block.children)}

    def parts(blocks: list[Block]) -> list[dict[str, Any]]:
        return [{"kind": block.kind, **part(block)} for block in blocks]

    return parts(document.blocks)
