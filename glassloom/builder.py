"""The build: gather the book, draw its figures, add what its pages load, and fill in the templates."""

import time
from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import jinja2

from instruments.kit.parameters import BadInputError
from instruments.model import DESIGNS
from instruments.runtime.catalogue import find, names

from .assets.collect import add_assets
from .assets.offline import add_offline
from .assets.scripts import licence_notices
from .assets.search import add_search
from .book.blocks import at
from .book.contents import blocks_of, figures_in, instruments_of, links_in, models_of, pages_of
from .book.document import Document
from .book.prose import Prose
from .book.rendering import Entry, entries, render
from .cache import remove_unused
from .digests import checksum, digest
from .errors import BuildError
from .figures.checks import blamed, checked, place
from .figures.figure import PageFigure
from .figures.gallery import add_pictures, preview
from .models.checkpoints import CHECKPOINTS
from .output import Output
from .paths import DATA, console

T = TypeVar("T")


def _root(address: str) -> str:
    return "../" * address.count("/") or "./"


def template_environment() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(DATA / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.policies["json.dumps_kwargs"] = {"sort_keys": False}
    return templates


def _draw_document(
    document: Document,
    documents: list[Document],
    targets: dict[str, dict[str, str]],
    glossary: dict[str, Entry],
    output: Output,
) -> dict[str, Any]:
    """What its template needs."""
    prose = Prose(document.file, _root(document.address), targets)
    parts = render(document, prose, documents)
    lede = prose.inline(document.lede.text, document.lede.line)
    lines = {b.argument: b.line for b in reversed(blocks_of([document])) if b.kind == "figure"}
    figures = {}
    for id, figure in prose.figures.items():
        with at(document.file, lines.get(figure.instrument.name, 1)):  # where a core refuses its settings
            figures[id] = figure.publish(output)
    meanings = Prose(document.file.with_name("glossary.md"), prose.root, targets)
    terms = {
        name: (glossary[name].title, meanings.inline(glossary[name].text, 1))
        for name in dict.fromkeys(prose.terms)
    }
    return {"lede": lede, "parts": parts, "figures": figures, "terms": terms}


def _draw_instrument(name: str, output: Output) -> dict[str, Any]:
    try:
        with blamed(name, "could not read its presets", "PRESETS"):
            published = PageFigure.alone(find(name)).publish(output)
    except BadInputError as error:
        where = place(name, "PRESETS")
        raise BuildError(f"{where}: The instrument {name} refuses a preset or a default. {error}") from error
    with blamed(name, "has no picture for the gallery. Draw one with kit.shapes.svg", "draw"):
        preview(published["shown"]["drawing"])
    return published


def _add_common(instruments: list[str], chapters: list[str], output: Output) -> dict[str, Any]:
    output.pages |= {".nojekyll": b"", "licences.txt": licence_notices().encode()}
    return add_assets(output, instruments, chapters)


class Builder:
    """Builds one book as often as it is asked, and does again only the steps whose sources have changed.

    It does not notice a change to Python code: that takes a new process.
    """

    def __init__(self, book: Path) -> None:
        self.book, self.output = book, Output()
        self.templates = template_environment()
        self.steps: dict[str, tuple[Hashable, Any, Output]] = {}

    def step(self, name: str, version: Hashable, work: Callable[[Output], T]) -> T:
        """`work` adds files to an output and returns a value. Both are kept while `version` stays."""
        if name not in self.steps or self.steps[name][0] != version:
            made = Output()
            self.steps[name] = version, work(made), made
        _, value, made = self.steps[name]
        self.output.assets |= made.assets
        self.output.pages |= made.pages
        return value

    def add_page(self, address: str, template: str, **values: object) -> None:
        html = self.templates.get_template(template).render(root=_root(address), address=address, **values)
        self.output.pages[address if address.endswith(".html") else f"{address}index.html"] = html.encode()

    def draw_documents(self, tell: Callable[[str], None]) -> list[tuple[Document, dict[str, Any]]]:
        documents, targets = pages_of(self.book)
        glossary = entries(documents, "glossary")
        terms, figures = digest(repr(glossary)), digest(repr(figures_in(documents)))
        drawn = []
        for document in documents:
            tell(f"Drawing the figures of {document.file.name}")
            links = [targets.get(scheme, {}).get(name) for scheme, name in links_in([document])]
            quotes = document.file.parent.name == "teaching"
            version = repr([document, links, terms, quotes and figures])
            work = partial(_draw_document, document, documents, targets, glossary)
            drawn.append((document, self.step(f"page {document.address}", version, work)))
        return drawn

    def build(self) -> Output:
        self.output = Output()
        for name in names():
            checked(name)
        with console.status("Drawing figures") as status:
            drawn = self.draw_documents(status.update)
            documents, explained_in = [document for document, _ in drawn], _explained_in(drawn)
            instruments = instruments_of(self.book, documents)
            published = {}
            for name in dict.fromkeys([*explained_in, *instruments]):  # in the order of the book
                status.update(f"Drawing {name}")
                published[name] = self.step(f"instrument {name}", None, partial(_draw_instrument, name))
        models = models_of(instruments)
        chapters = [document for document in documents if document.number is not None]
        linkable = sorted(chapter.name for chapter in chapters)
        version = repr([instruments, linkable, checksum(DATA / "site")])
        assets = self.step("assets", version, partial(_add_common, instruments, linkable))
        self.templates.globals |= {
            "documents": documents,
            "chapters": chapters,
            "ledes": {document.address: values["lede"] for document, values in drawn},
            "explained_in": explained_in,
            "instruments": instruments,
            "designs": DESIGNS,
            "checkpoints": {name: checkpoint for name, checkpoint in CHECKPOINTS.items() if name in models},
            **assets,
        }
        for document, values in drawn:
            self.add_page(document.address, document.template, document=document, **values)
        for name, figure in published.items():
            self.add_page(f"instruments/{name}/", "instrument.html", published=figure, home=None)
        pictures = add_pictures(self.output, [figure["shown"]["drawing"] for figure in published.values()])
        self.add_page("instruments/", "instruments.html", published=published, pictures=pictures)
        self.add_page("404.html", "404.html")
        add_search(self.output)  # first, or it would find each figure twice
        for document, values in drawn:
            for figure in values["figures"].values():
                self.add_page(figure["figure"].address, "instrument.html", published=figure, home=document)
        add_offline(self.output, assets["site"], self.add_page)
        remove_unused()
        return self.output

    def write(self, out: Path) -> None:
        started = time.perf_counter()
        self.build().write(out)
        pages = sum(name.endswith(".html") for name in self.output.pages)
        console.print(f"Wrote {pages} pages to {out} in {time.perf_counter() - started:.1f} s.")


def _explained_in(drawn: list[tuple[Document, dict[str, Any]]]) -> dict[str, list[Document]]:
    """For each instrument, the chapters that show it."""
    found = defaultdict(list)
    for document, values in drawn:
        if document.number is not None or document.name == "playground":
            for name in dict.fromkeys(each["figure"].instrument.name for each in values["figures"].values()):
                found[name].append(document)
    return found


def build_site(out: Path, book: Path = DATA) -> None:
    Builder(book).write(out)
