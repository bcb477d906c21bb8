"""The build: gather the book, add what its pages load, render them, and write the site."""

import time
from collections import defaultdict
from pathlib import Path

import jinja2

from instruments.kit.catalogue import find, names
from instruments.model import DESIGNS

from .assets import add_assets
from .book.documents import Document, entries, gather, link_targets, render
from .book.prose import Prose
from .figures import PageFigure
from .gallery import preview
from .models.checkpoints import CHECKPOINTS
from .offline import add_offline
from .output import Output
from .places import DATA, console
from .scripts import licence_notices
from .search import add_search


def _root(address: str) -> str:
    return "../" * address.count("/") or "./"


class Builder:
    def __init__(self, folder: Path) -> None:
        self.folder, self.output = folder, Output()
        self.documents = gather(folder)
        self.assets = add_assets(self.output)
        self.chapters = [document for document in self.documents if document.number is not None]
        self.targets = link_targets(self.documents)
        self.glossary = entries(self.documents, "glossary")
        self.templates = jinja2.Environment(
            loader=jinja2.FileSystemLoader(DATA / "templates"),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self.templates.policies["json.dumps_kwargs"] = {"sort_keys": False}
        self.templates.filters["preview"] = preview
        self.ledes: dict[str, str] = {}
        self.explained_in: dict[str, list[Document]] = defaultdict(list)
        self.templates.globals |= {"ledes": self.ledes, "explained_in": self.explained_in}
        self.templates.globals |= {
            "documents": self.documents,
            "chapters": self.chapters,
            "instruments": names(),
            "designs": DESIGNS,
        }
        self.templates.globals |= {"checkpoints": CHECKPOINTS, **self.assets}

    def add_page(self, address: str, template: str, **values: object) -> None:
        html = self.templates.get_template(template).render(root=_root(address), address=address, **values)
        self.output.pages[address if address.endswith(".html") else f"{address}index.html"] = html.encode()

    def add_document(self, document: Document) -> None:
        prose = Prose(document.file, _root(document.address), self.targets)
        parts = render(document, prose, self.documents)
        lede = prose.inline(document.lede.text, document.lede.line)
        figures = {id: figure.publish(self.output) for id, figure in prose.figures.items()}
        glossary = Prose(self.folder / "glossary.md", prose.root, self.targets)
        terms = {
            name: (self.glossary[name].title, glossary.inline(self.glossary[name].text, 1))
            for name in dict.fromkeys(prose.terms)
        }
        self.ledes[document.address] = lede
        if document.number is not None or document.name == "playground":
            for name in dict.fromkeys(figure.instrument.name for figure in prose.figures.values()):
                self.explained_in[name].append(document)
        self.add_page(
            document.address,
            document.template,
            document=document,
            lede=lede,
            parts=parts,
            figures=figures,
            terms=terms,
        )

    def build(self) -> Output:
        with console.status("Drawing figures") as status:
            for document in self.documents:
                status.update(f"Drawing the figures of {document.file.name}")
                self.add_document(document)
            published = {}
            for name in dict.fromkeys([*self.explained_in, *names()]):  # in the order of the book
                status.update(f"Drawing {name}")
                published[name] = PageFigure.alone(find(name)).publish(self.output)
                self.add_page(f"instruments/{name}/", "instrument.html", published=published[name])
        self.add_page("instruments/", "instruments.html", published=published)
        self.add_page("404.html", "404.html")
        self.output.pages |= {".nojekyll": b"", "licences.txt": licence_notices().encode()}
        add_search(self.output)
        add_offline(self.output, self.assets["site"], self.add_page)
        return self.output


def build_site(out: Path) -> None:
    started = time.perf_counter()
    output = Builder(DATA / "chapters").build()
    output.write(out)
    pages = sum(name.endswith(".html") for name in output.pages)
    console.print(f"Wrote {pages} pages to {out} in {time.perf_counter() - started:.1f} s.")
