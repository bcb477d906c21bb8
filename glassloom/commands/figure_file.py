"""One still figure as a page that needs no other file: `glassloom run NAME --out FILE`."""

import base64
from pathlib import Path

from instruments.model import DESIGNS

from ..assets.fonts import FORMULA_FONT
from ..assets.scripts import bundle
from ..builder import template_environment
from ..errors import BuildError, NotOursError
from ..figures.checks import checked
from ..figures.results import shown
from ..models import load_model
from ..output import Output, replacing
from ..settings import from_pairs
from .run import as_command

GENERATOR = '<meta name="generator" content="Glass Loom">'


def _stylesheet() -> str:
    """The site's own, with its fonts inside it. A figure has no use for the large one for formulas."""
    output = Output()
    [[name, *fonts]] = bundle(output, ["css/site.css"])
    style = output.asset(name).decode()
    for font in fonts:
        content = b"" if FORMULA_FONT in font else output.asset(font)
        style = style.replace(f"./{font}", f"data:font/woff2;base64,{base64.b64encode(content).decode()}")
    return style


@as_command()
def write_figure(name: str, pairs: list[str], file: Path) -> None:
    if file.suffix.lower() not in (".html", ".htm"):
        raise BuildError(
            f"A figure is written as a web page, so end {file.name} in .html. "
            "For SVG, PNG or CSV, use Share under the figure in the book."
        )
    if file.exists() and GENERATOR.encode() not in file.read_bytes():
        raise NotOursError(file)
    instrument = checked(name)
    figure = shown(instrument, instrument.read(from_pairs(pairs), load_model))
    template = template_environment().get_template("figure_file.html")
    page = template.render(
        instrument=instrument, shown=figure, designs=DESIGNS, style=_stylesheet(), generator=GENERATOR
    )
    with replacing(file) as draft:
        draft.write_text(page, encoding="utf-8")
