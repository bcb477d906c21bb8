"""Back and reload give the page as it was left."""

import pytest
from playwright.sync_api import expect


def top_of(part):
    return part.evaluate("(part) => part.getBoundingClientRect().top")


def search(reader, words, heading):
    reader.page.locator("[data-tool=search]").dispatch_event("click")
    reader.page.locator("dialog input").fill(words)
    reader.page.locator("dialog a", has_text=heading).first.click()


@pytest.mark.parametrize("way", ["back", "reload", "reload on the way"])
def test_folds_covers_place_and_focus_are_as_they_were(reader, way):
    page = reader.page
    reader.open("chapters/each-token-alone/")
    reader.figure = page.locator("#" + page.locator("figure:has(.cover)").first.get_attribute("id"))
    reader.click(".cover")
    page.locator("details.deeper > summary").click()
    citation = page.locator("details.deeper a[href*='sources/']").first
    citation.evaluate("(link) => { link.scrollIntoView({ block: 'center' }); link.focus() }")
    reader.settle()
    top, covers = top_of(citation), page.locator(".cover").count()
    if way == "reload":
        page.reload()
    else:
        page.keyboard.press("Enter")
        expect(page.locator("h1")).to_contain_text("Sources")
        if way != "back":
            page.reload()
        page.go_back()
    expect(citation).to_be_focused()
    reader.settle()
    assert top_of(citation) == pytest.approx(top, abs=3)
    assert (reader.figure.locator(".cover").count(), page.locator(".cover").count()) == (0, covers)


def test_back_returns_to_where_the_reader_had_read_on_to_and_not_to_the_heading_in_the_address(reader):
    page = reader.page
    page.goto(f"{reader.root}chapters/attention/")
    heading = page.locator("main h2").first.get_attribute("id")
    page.goto("about:blank")
    page.goto(f"{reader.root}chapters/attention/#{heading}")
    reader.click("[data-preset='1']")
    onward = page.locator("[rel=next]")
    onward.scroll_into_view_if_needed()
    reader.settle()
    top = top_of(onward)
    onward.click()
    expect(page.locator("h1")).to_have_text("No peeking")
    page.go_back()
    expect(onward).to_be_focused()
    reader.settle()
    assert top_of(onward) == pytest.approx(top, abs=3)


def test_back_from_a_search_result_on_the_same_page_stays_on_it(reader):
    page = reader.page
    reader.open("")
    page.locator(".contents a", has_text="No peeking").click()
    expect(page.locator("h1")).to_have_text("No peeking")
    first, last = page.locator("main > h2").first, page.locator("main > h2").nth(2)
    first.evaluate("(heading) => heading.scrollIntoView({ block: 'center' })")
    reader.settle()
    top = top_of(first)
    search(reader, last.inner_text(), last.inner_text())
    expect(last).to_be_focused()
    expect(last).to_be_in_viewport()
    page.go_back()
    expect(first).to_be_in_viewport()
    assert top_of(first) == pytest.approx(top, abs=3)
    page.go_forward()
    expect(last).to_be_in_viewport()
