"""Links last: each one in `links.txt` opens to the state that it was shared in."""

from functools import cache
from urllib.parse import parse_qsl, urlsplit

import pytest

from glassloom.book.contents import blocks_of
from glassloom.book.figure_block import read_figure
from glassloom.book.rendering import gather
from glassloom.figures.results import load_model, remembered, shown
from glassloom.paths import DATA
from instruments.runtime.catalogue import find
from tests.support.links import LINKS


@cache
def figures_by_page():
    return {
        page.address or "./": {f.id: f for f in map(read_figure, figures)}
        for page in gather(DATA / "chapters")
        if (figures := [block for block in blocks_of([page]) if block.kind == "figure"])
    }


def asked_by(address):
    """The instrument and the settings that a page takes from its address."""
    parts = urlsplit(address)
    settings = dict(parse_qsl(parts.fragment, keep_blank_values=True))
    if parts.path.startswith("instruments/"):
        return find(parts.path.split("/")[1]), settings
    figure = figures_by_page()[parts.path][settings.pop("figure")]
    return figure.instrument, figure.instrument.read(figure.settings, load_model).state | settings


def chosen_views(instrument, reading):
    """Only a drawing knows how many rows or frames there are to choose from."""
    if not reading.views:
        return {}
    figure = remembered(
        instrument, ["shown", reading.state, reading.views], lambda: shown(instrument, reading)
    )
    return {name: str(view["chosen"]) for name, view in figure["views"].items()}


@pytest.mark.parametrize("link", LINKS, ids=str)
def test_a_shared_link_opens_to_the_same_state(link):
    instrument, settings = asked_by(link.address)
    reading = instrument.read(settings, load_model, firm=())
    opened = reading.state | chosen_views(instrument, reading)
    assert (instrument.name, reading.notes) == (link.instrument, [])
    assert {name: opened.get(name) for name in link.state} == link.state
