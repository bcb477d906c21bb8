"""The Markdown files of the book, gathered and rendered."""

import re
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from markdown.extensions.toc import slugify

from instruments.kit.parameters import BadInputError, quoted, suggestion

from ..errors import BuildError
from .blocks import Block, at
from .challenges import read_challenge
from .document import Document, read_document
from .figure_block import read_figure
from .listings import listing
from .prose import Prose, mathml
from .quoting import Borrowed
from .teaching import check_place, read_step, teaching_pages, writing_lines

__all__ = ["Document", "entries", "gather", "link_targets", "read_document", "render"]

SITE_PAGES = ["offline", "privacy"]  # every book has them


def _read_folder(folder: Path) -> list[Document]:
    return [read_document(file) for file in sorted(folder.glob("[!.]*.md"))]


def gather(folder: Path) -> list[Document]:
    """Chapters in order, then the other pages, then the teaching pages."""
    documents: dict[str, Document] = {}
    book = _read_folder(folder)
    for document in book + teaching_pages(_read_folder(folder / "teaching"), book):
        if document.address.removesuffix("/") in [*SITE_PAGES, "instruments"]:
            raise BuildError(
                f"{document.file}:1: Every book has its own {document.address} page. Rename this."
            )
        if (twin := documents.setdefault(document.address, document)) is not document:
            raise BuildError(
                f"{document.file}:1: This and {twin.file.name} would have the same address. Rename one."
            )
    return sorted(documents.values(), key=lambda document: (document.number is None, document.number))


class Entry(NamedTuple):
    title: str
    text: str  # its first paragraph, as Markdown


def entries(documents: list[Document], page: str) -> dict[str, Entry]:
    """The ### headings of the glossary or the sources, by the name that links use."""
    text = "\n".join(block.text for d in documents if d.address == f"{page}/" for block in d.blocks)
    found = re.findall(r"(?m)^### +(.+)\n+((?:.+\n?)*)", text)
    return {slugify(title, "-"): Entry(title, paragraph) for title, paragraph in found}


def _headings(document: Document) -> list[str]:
    text = "\n".join(block.text for block in document.blocks if block.kind == "prose")
    return [slugify(title, "-") for title in re.findall(r"(?m)^## +(.+)", text)]


def link_targets(documents: list[Document]) -> dict[str, dict[str, str]]:
    return {
        "chapter": {d.name: d.address for d in documents if d.address and not d.layout},
        "heading": {
            f"{d.name}#{name}": f"{d.address}#{name}"
            for d in documents
            if not d.layout
            for name in _headings(d)
        },
        "page": {name: f"{name}/" for name in SITE_PAGES}
        | {d.name: d.address for d in documents if d.address and d.number is None},
        "source": {name: f"sources/#{name}" for name in entries(documents, "sources")},
        "term": {name: f"glossary/#{name}" for name in entries(documents, "glossary")},
    }


def _quote(block: Block, prose: Prose, documents: Sequence[Document]) -> None:
    """Let the page use a chapter's figures, which stay that chapter's to publish."""
    chapters = {d.name: d for d in documents if d.number is not None}
    with at(block.file, block.line):
        if block.argument not in chapters:
            raise BadInputError(
                f"There is no chapter {quoted(block.argument)}. {suggestion(block.argument, list(chapters))}"
            )
        chapter = chapters[block.argument]
        if chapter.figures is None:
            render(chapter, Prose(chapter.file, prose.root, prose.targets))
        for id, figure in (chapter.figures or {}).items():
            if id in prose.borrowed:
                raise BadInputError(f"This page already quotes a figure called “{id}”.")
            prose.borrowed[id] = Borrowed(figure, chapter.address)


def render(document: Document, prose: Prose, documents: Sequence[Document] = ()) -> list[dict[str, Any]]:
    """The parts of a page, for `templates/parts.html`. Its own figures are left in `prose.figures`."""
    prose.answers = {"worksheet": False, "key": True}.get(document.layout)
    for block in document.blocks:
        check_place(block, document.layout)
        if block.kind == "quote":
            _quote(block, prose, documents)
    figures = {}
    for block in (part for top in document.blocks for part in top.walk() if part.kind == "figure"):
        figure = figures[block.line] = read_figure(block)
        figure.page = document.address
        if prose.figures.setdefault(figure.id, figure) is not figure or figure.id in prose.borrowed:
            raise BuildError(
                f"{block.file}:{block.line}: Two figures are called “{figure.id}”. Give one an id."
            )

    folds = count(1)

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
                    if not prose.evaluate(claim, bool):
                        raise BadInputError(f"The text relies on this, and it is not true: {claim}")
            return {}
        if block.kind == "step":
            minutes, title = read_step(block)
            return {
                "minutes": minutes,
                "title": prose.inline(title, block.line),
                "parts": parts(block.children),
            }
        if block.kind == "answer":
            return {"lines": writing_lines(block), "parts": parts(block.children) if prose.answers else []}
        with at(block.file, block.line):
            if block.kind == "math":
                return {"html": mathml(block.text, display=True)}
            if block.kind == "code":
                return dict(zip(["file", "html"], listing(block.argument), strict=True))
        linked = len(prose.linked)
        box = {"title": prose.inline(block.argument, block.line), "parts": parts(block.children)}
        if block.kind in ("deeper", "question"):  # which a search can lead to
            return {**box, "id": f"fold-{next(folds)}"}
        return {**box, "needs": list(dict.fromkeys(prose.linked[linked:]))} if block.kind == "task" else box

    def parts(blocks: list[Block]) -> list[dict[str, Any]]:
        return [{"kind": block.kind, **part(block)} for block in blocks if block.kind != "quote"]

    page = parts(document.blocks)
    document.figures = prose.figures
    return page
