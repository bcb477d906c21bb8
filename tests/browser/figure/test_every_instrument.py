"""One visit to each instrument's page, with no Python. `test_live.py` has them computed."""

import re

import pytest
from playwright.sync_api import expect

from instruments.runtime.catalogue import names
from tests.browser.support.access import SHIFTS, access_faults
from tests.browser.support.moves import rows_of, saved, tool, words_of
from tests.browser.support.scripts import script
from tests.browser.support.sharing import change_views, passed_on, stranger

ARROWS, COLLISIONS = script("arrows.js"), script("collisions.js")


@pytest.fixture(scope="module")
def other(regular):
    """Each link that they are sent leads to an instrument that they have never seen."""
    with stranger(regular, "about:blank") as other:
        yield other


def resize(reader, width):
    reader.page.set_viewport_size({"width": width, "height": 900})


def assert_arrow_keys_reach_every_part(reader):
    for width in 360, 1280:
        resize(reader, width)
        assert reader.page.evaluate(ARROWS) == [], width


def assert_tables_to_read_and_to_save(reader):
    with tool(reader, "data") as dialog:
        expect(dialog).not_to_contain_text("Fetching")
        captions = dialog.locator("caption").all_text_contents()
        assert captions
        rows = rows_of(saved(dialog, "csv"))
    assert rows[1] == ["Sentence", reader.figure.locator(".readout").text_content()]
    assert [rows[i + 1][0].removeprefix("'") for i, row in enumerate(rows) if not row] == captions


def assert_every_preset_is_tidy(reader):
    widths = [1280, 390]
    for preset in reader.figure.locator("[data-preset]").all():
        preset.click()
        reader.settle()
        assert reader.figure.get_attribute("data-status") == "ready"
        for width in widths:
            resize(reader, width)
            reader.page.evaluate("() => document.fonts.ready")
            assert reader.page.evaluate(COLLISIONS) == [], (preset.inner_text(), width)
        widths.reverse()
    resize(reader, 1280)


def assert_the_picture_stands_alone(reader, svg):
    assert "".join(reader.says().split()) in words_of(svg)
    for legend in reader.figure.locator(".legend > span:not(.player) >> visible=true").all_inner_texts():
        assert "".join(legend.split()) in words_of(svg)
    markup = re.sub(r"base64,[\w+/=]+", "", svg.decode())
    assert not re.search(r"foreignObject|var\(|color\(|okl(ab|ch)\(|class=|NaN|url\(\"(?!data:)", markup)
    assert set(re.findall(r"url\(#(.+?)\)", markup)) <= set(re.findall(r' id="(.+?)"', markup))
    assert "data:font/woff2" in markup


@pytest.mark.parametrize("name", names())
def test_it_is_accessible_and_tidy_has_tables_and_gives_a_stranger_the_same_picture(regular, other, name):
    resize(regular, 320)
    regular.open(f"instruments/{name}/")
    assert regular.page.evaluate(SHIFTS) == []
    assert access_faults(regular.page) == []
    regular.page.emulate_media(color_scheme="light")
    assert_arrow_keys_reach_every_part(regular)
    assert_tables_to_read_and_to_save(regular)

    start = regular.figure.locator(".drawing").inner_html()
    assert_every_preset_is_tidy(regular)
    change_views(regular)
    assert regular.figure.locator(".drawing").inner_html() != start
    link, svg, *_ = sent = passed_on(regular)
    assert_the_picture_stands_alone(regular, svg)

    other.page.goto(link)
    other.settle()
    assert passed_on(other) == sent
    assert regular.workers == other.workers == []
