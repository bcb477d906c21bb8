"""A term's meaning, by keyboard and by finger."""

import pytest
from playwright.sync_api import expect

# The first thing after an element that Tab stops at, if no meaning were open.
NEXT_STOP = """(term) => [...document.querySelectorAll("main :is(a[href], button, summary)")].find(
    (stop) => term.compareDocumentPosition(stop) & Node.DOCUMENT_POSITION_FOLLOWING)"""


@pytest.fixture
def opened(regular):
    regular.open("chapters/attention/")
    term = regular.page.locator("[data-term=token]").first
    term.press("Enter")
    meaning = regular.page.locator("#term-token")
    expect(meaning).to_be_focused()
    return regular.page, term, meaning


def test_tab_goes_through_a_meaning_and_on_from_its_term(opened):
    page, term, meaning = opened
    page.keyboard.press("Tab")
    expect(meaning.get_by_role("link", name="Glossary")).to_be_focused()
    page.keyboard.press("Tab")
    assert term.evaluate(f"(term) => document.activeElement === ({NEXT_STOP})(term)")
    expect(meaning).to_be_hidden()


@pytest.mark.parametrize("key", ["Shift+Tab", "Escape"])
def test_the_way_back_is_to_the_term(opened, key):
    page, term, meaning = opened
    page.keyboard.press(key)
    expect(term).to_be_focused()
    expect(meaning).to_be_visible(visible=key != "Escape")


def test_a_tap_outside_closes_a_meaning_with_no_help_from_the_browser(opened):
    page, _, meaning = opened
    meaning.locator("p").dispatch_event("pointerup")
    expect(meaning).to_be_visible()
    page.locator("h1").dispatch_event("pointerup")  # which is not trusted, so would dismiss no popover
    expect(meaning).to_be_hidden()
