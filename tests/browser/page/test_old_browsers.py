"""Chromium, with features taken away as older browsers lack them."""

import re

from playwright.sync_api import expect

AS_FIREFOX_115 = """
delete Intl.Segmenter;
for (const name of Object.keys(Element.prototype))
    if (/^(role$|aria)/.test(name)) delete Element.prototype[name];
for (const name of ["popover", "showPopover", "hidePopover"]) delete HTMLElement.prototype[name];
"""
SLIDES = "[data-run=menu]"


def test_a_browser_that_is_too_old_reads_the_book_and_is_told(reader):
    reader.page.add_init_script("delete self.DecompressionStream")
    reader.open("chapters/the-next-word/")
    expect(reader.page.get_by_text("Update to Safari 16.4")).to_be_in_viewport()
    expect(reader.figure.locator(".readout")).to_be_visible()
    expect(reader.input("text")).to_be_disabled()
    assert "too old" in reader.says(".notes")
    reader.page.locator("a.term").first.click()
    expect(reader.page).to_have_url(re.compile("glossary/#"))


def test_figures_and_slides_work_without_aria_properties_or_a_segmenter(reader):
    page = reader.page
    reader.open("chapters/attention/?slide=1")
    expect(page.locator(SLIDES)).to_contain_text("1")
    count = page.inner_text(SLIDES)
    page.add_init_script(AS_FIREFOX_115)
    page.reload()
    expect(page.locator(SLIDES)).to_have_text(count)
    expect(page.locator(".slide")).to_have_attribute("aria-label", re.compile("Slide 1 of"))
    reader.open("instruments/attention-matrix/")
    reader.click("[data-preset='1']")
    expect(reader.figure.locator("[data-preset][aria-pressed=true]")).to_have_attribute("data-preset", "1")


def test_answers_are_unfolded_while_the_page_is_printed(reader):
    reader.open("chapters/attention/")
    questions, opened = reader.page.locator(".question"), reader.page.locator(".question[open]")
    questions.first.locator("summary").click()
    reader.page.evaluate("() => dispatchEvent(new Event('beforeprint'))")
    assert opened.count() == questions.count() > 1
    reader.page.evaluate("() => dispatchEvent(new Event('afterprint'))")
    expect(opened).to_have_count(1)
