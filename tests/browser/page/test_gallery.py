"""The gallery's later pictures come as the reader nears them."""

from playwright.sync_api import expect

from instruments.runtime.catalogue import names

TOPS = "(cards) => cards.map((card) => card.offsetTop)"


def test_every_card_gets_its_picture_and_nothing_moves(reader):
    reader.page.set_viewport_size({"width": 390, "height": 800})
    reader.open("instruments/")
    reader.page.wait_for_load_state("networkidle")
    assert reader.fetched(r"card\.") == []
    cards = reader.page.locator(".gallery li")
    expect(cards).to_have_count(len(names()))
    tops = cards.evaluate_all(TOPS)
    for card in cards.all():
        card.scroll_into_view_if_needed()
        expect(card.locator(".preview > svg")).to_be_visible()
    assert cards.evaluate_all(TOPS) == tops


def test_a_damaged_picture_is_not_shown_and_is_tried_again(reader):
    reader.server.faults["card."] = lambda server, content: server.answer(200, b"<html>Blocked</html>")
    reader.open("instruments/")
    last = reader.page.locator(".preview").last
    with reader.page.expect_response("**/edition.json"):  # which is asked whether the file has gone
        last.scroll_into_view_if_needed()
    assert last.inner_html() == ""
    reader.page.locator("h1").scroll_into_view_if_needed()
    reader.settle()
    reader.settle()
    reader.server.faults.clear()
    last.scroll_into_view_if_needed()
    expect(last.locator("svg").first).to_be_visible()
