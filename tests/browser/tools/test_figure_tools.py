"""When a figure's tools are fetched and opened, and what they keep from a reader who has yet to guess."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.support.moves import follow, link_in, tool
from tests.browser.support.texts import held_back


def test_an_instruments_page_fetches_no_tool_unless_it_is_embedded(reader):
    reader.open("instruments/tokens/")
    reader.page.wait_for_load_state("networkidle")
    assert not reader.fetched(r"(share|framed)\.")
    with reader.page.expect_response(re.compile(r"/framed\.")):
        reader.open("instruments/tokens/?embed")
    assert not reader.fetched(r"share\.")


@pytest.mark.parametrize(("leaves", "boxes"), [(False, 1), (True, 0)])
def test_a_slow_tool_opens_once_and_only_on_the_page_that_asked(reader, site, leaves, boxes):
    reader.open("instruments/tokens/")
    with held_back(reader, "/data."):
        reader.figure.locator("[data-tool=data]").dblclick()
        if leaves:
            follow(reader, f"{reader.root}instruments/next-token/")
    [script] = site.glob("assets/data.*.js")
    reader.page.evaluate("(script) => import(script).then(() => {})", f"{reader.root}assets/{script.name}")
    reader.page.wait_for_function("() => document.querySelector(`link[href*='/data.']`).sheet")
    reader.settle()
    assert reader.page.locator("dialog").count() == boxes


def test_a_covered_figure_gives_nothing_away_until_asked(reader):
    reader.open("chapters/the-next-word/")
    sentence, cover = reader.figure.locator(".readout").text_content(), reader.figure.locator(".cover")
    reader.click("[data-do=reset]")
    with tool(reader, "share") as dialog:
        expect(dialog.locator(".warnings")).to_contain_text("the link keeps it so")
        link = link_in(dialog)
    reader.page.goto("about:blank")
    reader.page.goto(link)
    with tool(reader, "data") as dialog:
        expect(dialog).not_to_contain_text(sentence)
    expect(cover).to_be_visible()
    with tool(reader, "data") as dialog:
        dialog.get_by_role("button", name="I have guessed").click()
        expect(dialog).to_contain_text(sentence)
    expect(cover).to_have_count(0)


def test_data_asks_first_on_a_slide_whose_outcome_is_hidden(reader):
    reader.open("chapters/attention/?slide=1")
    reader.page.wait_for_selector(".deck")
    while not reader.page.locator(".deck figure").count():
        reader.page.keyboard.press("PageDown")
    if not reader.page.locator(".covered").count():
        reader.page.locator("nav [data-run=hide]").click()
    reader.page.locator(".deck [data-tool=data]").dispatch_event("click")
    reader.page.get_by_role("button", name="I have guessed").click()
    expect(reader.page.locator("dialog .sentence")).to_be_visible()
    expect(reader.page.locator(".covered")).to_have_count(0)
