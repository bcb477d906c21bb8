"""What goes into a book. Somebody's own gets from ours only what its pages name."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from instruments.kit.parameters import Models
from instruments.runtime.catalogue import find, names

from ..figures.naming import name_of
from ..paths import DATA, STARTERS
from .blocks import Block
from .document import Document, read_document
from .rendering import entries, gather, link_targets

LENDERS = {"term": "glossary", "source": "sources"}  # a kind of link, and the page that it leads to


def blocks_of(documents: Iterable[Document]) -> list[Block]:
    return [block for page in documents for top in (page.lede, *page.blocks) for block in top.walk()]


def links_in(documents: list[Document]) -> list[tuple[str, str]]:
    """`[words](term:softmax)` is ("term", "softmax")."""
    text = "\n".join(f"{block.argument}\n{block.text}" for block in blocks_of(documents))
    return [(scheme, name.strip()) for scheme, name in re.findall(r'\]\((\w+):((?:[^()"]|"[^"]*")*)\)', text)]


def figures_in(documents: list[Document]) -> object:
    """All that decides which figures the chapters have, and which states of them are recorded."""
    chapters = [document for document in documents if document.number is not None]
    blocks = [(b.file, b.argument, b.lines) for b in blocks_of(chapters) if b.kind == "figure"]
    return [chapter.address for chapter in chapters], blocks, sorted(_linked(chapters, "set"))


def _linked(documents: list[Document], scheme: str) -> set[str]:
    return {name for kind, name in links_in(documents) if kind == scheme}


def _completed(own: list[Document], ours: list[Document]) -> list[Document]:
    """With a home page, credits for the models, and the terms and sources that it borrows."""
    pages = {document.address: document for document in own}
    pages.setdefault("", read_document(STARTERS / "pages" / "home.md"))
    for scheme, name in LENDERS.items():
        wanted = _linked(own, scheme) - entries(own, name).keys()
        borrowed = [entry for key, entry in entries(ours, name).items() if key in wanted]
        if borrowed or name == "sources":
            page = pages.get(f"{name}/") or read_document(STARTERS / "pages" / f"{name}.md")
            lines = [f"### {entry.title}\n{entry.text}\n" for entry in borrowed]
            pages[page.address] = replace(
                page, blocks=[*page.blocks, Block(page.file, 1, "prose", "", lines)]
            )
    return list(pages.values())


def pages_of(book: Path) -> tuple[list[Document], dict[str, dict[str, str]]]:
    """The book's pages, and what its links may name."""
    documents = gather(book / "chapters")
    if book == DATA:
        return documents, link_targets(documents)
    ours = [read_document(DATA / "chapters" / f"{name}.md") for name in LENDERS.values()]
    documents = _completed(documents, ours)
    targets, lent = link_targets(documents), link_targets(ours)
    return documents, targets | {scheme: lent[scheme] | targets[scheme] for scheme in LENDERS}


def instruments_of(book: Path, documents: list[Document]) -> list[str]:
    if book == DATA:
        return names()
    used = {block.argument for block in blocks_of(documents) if block.kind == "figure"}
    used |= _linked(documents, "instrument")
    own = {name_of(file.stem) for file in book.glob("instruments/*.py")}
    return [name for name in names() if name in used | own]


def models_of(instruments: list[str]) -> frozenset[str]:
    """Every model that a reader can choose in these."""
    kinds = [parameter.kind for name in instruments for parameter in find(name).parameters.values()]
    return frozenset(option for kind in kinds if isinstance(kind, Models) for option in kind.options)
