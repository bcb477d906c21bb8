"""The pages in `chapters/teaching/`. `docs/teaching.md` describes the syntax."""

import re
from dataclasses import replace

from instruments.kit.parameters import BadInputError, quoted, suggestion

from ..errors import BuildError
from .blocks import Block, at
from .document import Document

MOST_LINES = 20  # of room for one answer

# What each teaching block may stand directly in: a kind of page, or another block.
PLACES = {
    "quote": (
        ["teaching", "notes", "lesson", "worksheet", "key"],
        "on a teaching page, outside any other block",
    ),
    "step": (["lesson"], "in a lesson, outside any other block"),
    "worksheet": ([], "in a lesson, outside any other block"),
    "task": (["worksheet", "key"], "in a worksheet"),
    "answer": (["task"], "in a task"),
}


def check_place(block: Block, parent: str) -> None:
    if block.kind in PLACES and parent not in PLACES[block.kind][0]:
        raise BuildError(
            f"{block.file}:{block.line}: This {block.kind} block belongs {PLACES[block.kind][1]}."
        )
    if block.kind == "quote" and block.text.strip():
        raise BuildError(
            f"{block.file}:{block.line}: A quote block is empty. Close it with /// on the next line."
        )
    for child in block.children:
        check_place(child, block.kind)


def _count(block: Block, text: str, most: int, example: str) -> int:
    if not (re.fullmatch(r"[0-9]{1,3}", text) and 1 <= int(text) <= most):
        with at(block.file, block.line):
            raise BadInputError(f"This {block.kind} needs a number from 1 to {most}, like this: {example}")
    return int(text)


def read_step(block: Block) -> tuple[int, str]:
    """Its minutes and its title."""
    minutes, _, title = (part.strip() for part in block.argument.partition("|"))
    return _count(block, minutes, 240, "/// step | 5 | Guess first"), title


def writing_lines(block: Block) -> int:
    if not any(child.text.strip() for child in block.walk()):
        raise BuildError(f"{block.file}:{block.line}: An answer block holds the answer, for the key.")
    return _count(block, block.argument or "1", MOST_LINES, "/// answer | 2")


def _notes(page: Document, chapters: dict[str, Document]) -> Document:
    if page.name not in chapters:
        raise BuildError(
            f"{page.file}:1: Notes are named after their chapter, and none is called {quoted(page.name)}. "
            f"{suggestion(page.name, list(chapters))}"
        )
    blocks = [Block(page.file, 1, "quote", page.name), *page.blocks]
    return replace(page, name=f"teaching/{page.name}", layout="notes", blocks=blocks)


def _lesson(page: Document) -> list[Document]:
    """The plan, and then the worksheet and its key, which are the same blocks shown in two ways."""
    blocks = [block for block in page.blocks if block.kind != "worksheet"]
    plan = replace(page, number=None, name=f"teaching/{page.name}", layout="lesson", blocks=blocks)
    sheets = [block for block in page.blocks if block.kind == "worksheet"]
    if len(sheets) != 1:
        raise BuildError(f"{page.file}:{sheets[1].line if sheets else 1}: A lesson has one worksheet block.")
    lede, *tasks = sheets[0].children or sheets
    if lede.kind != "prose" or not lede.text.strip():
        raise BuildError(f"{page.file}:{sheets[0].line}: A worksheet starts with a paragraph for the pupil.")
    quotes = [block for block in blocks if block.kind == "quote"]
    return [plan] + [
        replace(plan, name=f"{plan.name}/{layout}", layout=layout, lede=lede, blocks=quotes + tasks)
        for layout in ("worksheet", "key")
    ]


def teaching_pages(pages: list[Document], book: list[Document]) -> list[Document]:
    """Lessons in order, then notes, and last the index, which introduces them."""
    chapters = {document.name: document for document in book if document.number is not None}
    lessons = sorted((page for page in pages if page.number is not None), key=lambda page: page.number or 0)
    others = [page for page in pages if page.number is None]
    if pages and not any(page.name == "index" for page in others):
        raise BuildError(f"{pages[0].file}:1: Teaching pages need an index.md, which leads to them.")
    return [
        *(document for page in lessons for document in _lesson(page)),
        *(_notes(page, chapters) for page in others if page.name != "index"),
        *(replace(page, name="teaching", layout="teaching") for page in others if page.name == "index"),
    ]
