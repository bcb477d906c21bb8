"""Cut a Markdown file into prose and `///` blocks, keeping every line's number for error messages."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from instruments.kit.parameters import BadInputError, quoted, suggestion

from ..errors import BuildError

BOXES = ["deeper", "note", "predict", "question", "speaker", "takeaway", "trap"]  # these hold Markdown
BOXES += ["answer", "step", "task", "worksheet"]  # and so do these, in a lesson
LEAVES = ["challenge", "check", "code", "figure", "math", "quote"]  # these hold lines of their own kind
DEEPEST = 20  # blocks inside one another
MARKER = re.compile(r"///\s*([^\s|]*)\s*(?:\|\s*(.*?))?\s*")


@dataclass
class Block:
    file: Path
    line: int
    kind: str  # "prose", or one of BOXES and LEAVES
    argument: str = ""
    lines: list[str] = field(default_factory=list)
    children: list["Block"] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    def numbered(self) -> Iterator[tuple[int, str]]:
        """A leaf's lines that are not blank."""
        return (
            (number, line.strip()) for number, line in enumerate(self.lines, self.line + 1) if line.strip()
        )

    def walk(self) -> Iterator["Block"]:
        yield self
        for child in self.children:
            yield from child.walk()


@contextmanager
def at(file: Path, line: int) -> Iterator[None]:
    """Tell the author where a problem is."""
    try:
        yield
    except BadInputError as error:
        raise BuildError(f"{file}:{line}: {error}") from error


def _open(file: Path, number: int, line: str, parent: Block) -> Block:
    marker = MARKER.fullmatch(line)
    if not marker:
        raise BadInputError("A block starts like this: /// figure | attention-matrix")
    if parent.kind in LEAVES:
        raise BadInputError(
            f"The {parent.kind} block from line {parent.line} is still open. Close it with ///."
        )
    if marker[1] not in BOXES + LEAVES:
        raise BadInputError(
            f"There is no block called {quoted(marker[1])}. {suggestion(marker[1], BOXES + LEAVES)}"
        )
    return Block(file, number, marker[1], marker[2] or "")


def read_blocks(file: Path) -> Block:
    try:
        source = file.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        number = error.object.count(b"\n", 0, error.start) + 1
        raise BuildError(f"{file}:{number}: This file is not UTF-8. Save it as UTF-8.") from error
    opened, fence = [Block(file, 0, "page")], ""
    for number, line in enumerate(source.split("\n"), 1):
        inner = opened[-1]
        if ticks := re.match(r"```+|~~~+", line):
            fence = "" if fence and ticks[0].startswith(fence) else fence or ticks[0]
        with at(file, number):
            if line.strip() == "///" and not fence:
                if len(opened) == 1:
                    raise BadInputError("This /// closes a block, but none is open.")
                opened.pop()
            elif line.lstrip().startswith("///") and not fence:
                if len(opened) > DEEPEST:
                    raise BadInputError(f"{DEEPEST} blocks are already open here. Close each with ///.")
                opened.append(_open(file, number, line.strip(), inner))
                inner.children.append(opened[-1])
            elif inner.kind in LEAVES:
                inner.lines.append(line)
            else:
                if not inner.children or inner.children[-1].kind != "prose":
                    inner.children.append(Block(file, number, "prose"))
                inner.children[-1].lines.append(line)
    if len(opened) > 1:
        raise BuildError(
            f"{file}:{opened[-1].line}: This {opened[-1].kind} block is never closed. End it with ///."
        )
    return opened[0]
