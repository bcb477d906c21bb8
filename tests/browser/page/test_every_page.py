"""One visit to each page. `figure/test_every_instrument.py` has the instruments' own."""

import pytest

from glassloom.book.rendering import gather
from glassloom.paths import DATA
from instruments.runtime.catalogue import names
from tests.browser.support.access import SHIFTS, access_faults
from tests.browser.support.scripts import script

WRITTEN = [document.address for document in gather(DATA / "chapters")]
COLLISIONS = script("collisions.js")
NARROW = {"width": 320, "height": 740}


@pytest.mark.parametrize("address", WRITTEN)
def test_a_page_is_light_tidy_and_accessible_and_what_it_invites_needs_no_python(reader, address):
    page = reader.page
    page.set_viewport_size(NARROW)
    reader.open(address)
    assert page.evaluate(SHIFTS) == []
    for width in 390, 1280:
        page.set_viewport_size({"width": width, "height": 900})
        page.evaluate("() => document.fonts.ready")
        assert page.evaluate(COLLISIONS) == []
    reader.settle()
    page.wait_for_load_state("networkidle")
    assert sum(size for _, size in reader.fetched()) <= 250_000
    assert access_faults(page) == []
    for invitation in page.locator("a.phrase, [data-preset]").all():
        invitation.dispatch_event("click")
        reader.settle()
        assert page.locator("[data-status=offer], [data-status=problem]").count() == 0
    assert not reader.workers


def test_every_other_page_is_accessible(reader, site):
    """Those for embedding have an instrument's page round a chapter's figure, so one stands for them all."""
    built = [page.relative_to(site).as_posix().removesuffix("index.html") for page in site.rglob("*.html")]
    others = sorted({*built} - {*WRITTEN} - {f"instruments/{name}/" for name in names()})
    embeds = [
        address for address in others if address.startswith("instruments/") and address != "instruments/"
    ]
    assert {"404.html", "instruments/", "offline/"} < {*others}
    reader.page.set_viewport_size(NARROW)
    for address in [address for address in others if address not in embeds[1:]]:
        reader.open(address)
        assert reader.page.evaluate(SHIFTS) == [], address
        assert access_faults(reader.page) == [], address
