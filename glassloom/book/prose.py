"""Markdown, with computed values, maths, and links that know the book."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar
from xml.etree.ElementTree import Element

import jinja2
import markdown
import math_core
from jinja2.sandbox import SandboxedEnvironment
from markdown.inlinepatterns import InlineProcessor
from markdown.util import STX

from instruments.kit.markup import join, plain
from instruments.kit.parameters import BadInputError, quoted, suggestion
from instruments.kit.words import chip, percent
from instruments.model import DESIGNS
from instruments.runtime.catalogue import find

from ..errors import BuildError, in_words
from ..figures.figure import PageFigure, Quoted
from ..settings import from_pairs
from .blocks import at
from .figure_block import words_of
from .quoting import Borrowed

T = TypeVar("T")

VALUE = r"\{\{(.+?)\}\}"
MATH = r"(?<![\\\w$])\$(?=\S)([^$\n]+?)(?<=\S)\$(?!\w)"
LINK = r'\[([^\[\]]+)\]\((set|figure|term|chapter|heading|page|instrument|source):((?:[^()"]|"[^"]*")*)\)'
GAP = r"\[\[((?:\{\{.+?\}\}|[^\[\]])+)\]\]"


class _Expressions(SandboxedEnvironment):
    def getattr(self, obj: Any, attribute: str) -> Any:
        """A misspelt field of a result is answered with the nearest one."""
        value = super().getattr(obj, attribute)
        if isinstance(value, jinja2.Undefined):
            record = obj() if isinstance(obj, Quoted) else obj
            if is_dataclass(record):
                hint = suggestion(attribute, [each.name for each in fields(record)])
                raise BadInputError(f"{type(record).__name__} has no field {quoted(attribute)}. {hint}")
        return value


EXPRESSIONS = _Expressions(undefined=jinja2.StrictUndefined)
EXPRESSIONS.filters |= {"percent": percent, "token": chip, "number": "{:,}".format}
EXPRESSIONS.filters["points"] = lambda share: round(100 * float(share))


@cache
def _compiled(expression: str) -> Callable[..., Any]:
    return EXPRESSIONS.compile_expression(expression, undefined_to_none=False)


def mathml(latex: str, display: bool) -> str:
    try:
        return math_core.LatexToMathML(fancy_error=False).convert_with_local_state(
            latex, displaystyle=display
        )
    except math_core.LatexError as error:
        raise BadInputError(f"This formula cannot be read: {error}") from error


def _shield_filters(text: str) -> str:
    """In a table, the bar before a filter must not end the cell."""

    def shielded(row: re.Match[str]) -> str:
        return re.sub(VALUE, lambda value: re.sub(r"(?<!\\)\|", r"\\|", value[0]), row[0])

    return re.sub(r"(?m)^\|.*", shielded, text)


class _QuotedFromChapter(Quoted):
    def __init__(self, borrowed: Borrowed) -> None:
        super().__init__(borrowed.figure)
        self._borrowed = borrowed

    def __call__(self, preset: str | None = None, /, **changes: object) -> Any:
        self._borrowed.varied(preset, {name: plain(value) for name, value in changes.items()})
        return super().__call__(preset, **changes)


class _Rule(InlineProcessor):
    def __init__(self, pattern: str, handle: Callable[[re.Match[str]], Element | str]) -> None:
        super().__init__(pattern)
        self.handle = handle

    def handleMatch(self, m: re.Match[str], data: str) -> tuple[Element | str, int, int]:  # type: ignore[override]  # noqa: N802
        return self.handle(m), m.start(), m.end()


@dataclass
class Prose:
    """Renders the prose of one page."""

    file: Path
    root: str  # the way from the page back to the top of the site
    targets: Mapping[str, Mapping[str, str]]  # for each kind of link to a page, each name's address
    figures: dict[str, PageFigure] = field(default_factory=dict)
    terms: list[str] = field(default_factory=list)  # the glossary entries that the page opens
    borrowed: dict[str, Borrowed] = field(default_factory=dict)  # the figures that it quotes from chapters
    linked: list[Borrowed] = field(default_factory=list)  # one for each link to those
    answers: bool | None = None  # whether a worksheet's gaps are filled in. Other pages have no gaps

    def evaluate(self, expression: str, convert: Callable[[Any], T]) -> T:
        """`convert` makes words or a truth of the value, and can fail as the expression can."""
        names = {"models": DESIGNS, **{id: Quoted(figure) for id, figure in self.figures.items()}}
        names |= {id: _QuotedFromChapter(borrowed) for id, borrowed in self.borrowed.items()}
        try:
            value = _compiled(expression)(names)
            if isinstance(value, Quoted):
                raise TypeError("it is a whole figure, so add a dot and the name of one of its values")
            return convert(value)
        except (BadInputError, BuildError):
            raise
        except Exception as error:
            first = re.split(r"\W", expression.strip())[0]
            hint = f" {suggestion(first, list(names))}" if first.isidentifier() and first not in names else ""
            if unknown := re.match(r"No filter named '(\w+)'", str(error)):
                hint = f" {suggestion(unknown[1], list(EXPRESSIONS.filters))}"
            raise BadInputError(
                f"{quoted(expression.strip())} cannot be worked out: {str(error).rstrip('.')}.{hint}"
            ) from error

    def html(self, text: str, first_line: int) -> str:
        if not text.strip():
            return ""
        text = _shield_filters(text)
        settings = {"codehilite": {"guess_lang": False, "css_class": "code"}}
        extensions = ["codehilite", "fenced_code", "smarty", "tables", "toc"]
        converter = markdown.Markdown(extensions=extensions, extension_configs=settings)
        converter.ESCAPED_CHARS.append("$")
        keep = converter.htmlStash.store
        rules: dict[str, Callable[[re.Match[str]], Element | str]] = {
            **({} if self.answers is None else {GAP: self._gap}),
            VALUE: lambda found: keep(self.evaluate(found[1].replace("\\|", "|"), join)),
            MATH: lambda found: keep(mathml(found[1], display=False)),
            LINK: self._link,
        }
        for rank, (pattern, handle) in enumerate(rules.items()):

            def located(found: re.Match[str], handle: Any = handle) -> Element | str:
                start = text.find(found.groups()[-1].partition(STX)[0])
                with at(self.file, first_line + text[: max(start, 0)].count("\n")):
                    return handle(found)

            converter.inlinePatterns.register(_Rule(pattern, located), pattern, 187 - rank)  # after `code`
        try:
            return converter.convert(text)
        except BuildError:
            raise
        except Exception as error:  # such as a bad option on a code fence, which goes straight to Pygments
            line = first_line + len(text) - len(text.lstrip("\n"))
            raise BuildError(
                f"{self.file}:{line}: The Markdown from here on cannot be read. {in_words(error)}"
            ) from error

    def inline(self, text: str, line: int) -> str:
        return self.html(text, line).removeprefix("<p>").removesuffix("</p>")

    def _gap(self, found: re.Match[str]) -> Element:
        gap = Element("span", {"class": "gap"})
        gap.text = found[1] if self.answers else ""
        return gap

    def _link(self, found: re.Match[str]) -> Element:
        words, scheme, name = found[1], found[2], found[3].strip()
        if STX in name:  # Markdown has already put a marker in place of something
            raise BadInputError("A link's address cannot hold `code`, $maths$ or {{ a value }}.")
        if scheme == "set":
            link = self._phrase(name)
        elif scheme == "figure":
            link = Element("a", href=f"{self._page_of(name)}#figure-{name}")
        elif scheme == "instrument":
            link = Element("a", href=f"{self.root}instruments/{find(name).name}/")
        elif name in self.targets[scheme]:
            link = Element("a", href=self.root + self.targets[scheme][name])
            if scheme == "term":
                link.attrib |= {"class": "term", "data-term": name}
                self.terms.append(name)
        else:
            raise BadInputError(
                f"There is no {scheme} {quoted(name)}. {suggestion(name, list(self.targets[scheme]))}"
            )
        link.text = words
        return link

    def _page_of(self, id: str) -> str:
        """The way to the page that shows a figure."""
        if id in self.borrowed:
            self.linked.append(self.borrowed[id])
            return self.root + self.borrowed[id].address
        if id not in self.figures:
            known = [*self.figures, *self.borrowed]
            raise BadInputError(f"This page has no figure {quoted(id)}. {suggestion(id, known)}")
        return ""

    def _phrase(self, text: str) -> Element:
        id, *words = words_of(text) or [""]
        page = self._page_of(id)
        preset = words.pop(0) if words and "=" not in words[0] else None
        if borrowed := self.borrowed.get(id):
            settings = borrowed.varied(preset, from_pairs(words))
            return Element("a", href=page + borrowed.figure.fragment(settings))
        settings = self.figures[id].varied(preset, from_pairs(words))
        return Element("a", {"href": self.figures[id].invite(settings), "class": "phrase"})
