"""Reading: what a page's figures do without Python."""

import pytest
from playwright.sync_api import expect


def test_clicks_set_and_toggle(reader):
    reader.open("instruments/attention-matrix/")
    reader.click('[data-set="layer=4&head=11"]')
    assert reader.says() == "In layer 4, head 11, it gives >99% of its attention to that."
    reader.open("instruments/residual-cut/")
    reader.click('[data-toggle="cut=10"]')
    reader.click('[data-toggle="cut=5"]')
    assert reader.says().startswith("With blocks 6 and 10 cut")
    assert reader.input("cut").input_value() == "6,10"
    assert not reader.workers


def test_dragging_and_arrow_keys_move_a_parameter(reader):
    reader.open("instruments/positional-swap/")
    slider = reader.figure.locator("[data-drag]")
    box = slider.bounding_box()
    reader.page.mouse.move(box["x"] + box["width"] * 0.45, box["y"] + 50)
    reader.page.mouse.down()
    reader.page.mouse.move(box["x"] + box["width"] + 30, box["y"] + 50, steps=8)
    reader.page.mouse.up()
    expect(slider).to_have_attribute("aria-valuenow", "11")
    slider.press("ArrowLeft")
    expect(slider).to_have_attribute("aria-valuenow", "10")
    expect(slider).to_be_focused()


def test_the_keyboard_reaches_a_head(reader):
    reader.open("instruments/attention-matrix/")
    reader.figure.locator('.wide [data-set][tabindex="0"]').focus()
    for key in ["ArrowUp", "ArrowRight", "Enter"]:
        reader.page.keyboard.press(key)
    expect(reader.figure.locator(".readout")).to_contain_text("layer 5, head 4")


def test_selecting_stepping_and_playing_fetch_nothing_and_a_link_restores_them(reader):
    reader.open("instruments/causal-mask/")
    reader.page.wait_for_load_state("networkidle")
    reader.server.sent.clear()
    reader.click('[data-select="row=3"]')
    assert "sat sees 4 tokens" in reader.says()
    reader.click('[data-step="row=1"]')
    assert "on sees 5 tokens" in reader.says()
    reader.click("[data-play]")
    expect(reader.figure.locator(".readout")).to_contain_text("mat is last")
    assert reader.fetched() == []
    reader.page.wait_for_url("**row=6")
    reader.page.reload()
    expect(reader.figure.locator(".readout")).to_contain_text("mat is last")


def test_a_link_into_a_chapter_names_its_figure(reader):
    reader.open("chapters/many-heads/", figure="mary", off="10.7,11.10", sweep="true")
    reader.figure = reader.page.locator("[data-figure=mary]")
    assert reader.says().startswith("With heads 10.7 and 11.10 off, Mary rises")
    expect(reader.figure.locator(".readout")).to_be_in_viewport()


def test_python_and_the_readers_words_survive_a_change_of_chapter(reader):
    reader.open("chapters/no-peeking/", figure="cat", model="pocket", head=0, text="my own words")
    readout = reader.says()
    reader.page.click("[rel=next]")
    expect(reader.page.locator("h1")).to_have_text("Order")
    reader.page.go_back()
    expect(reader.page.locator("h1")).to_have_text("No peeking")
    reader.settle()
    assert (reader.says(), reader.input("text").input_value()) == (readout, "my own words")
    assert len(reader.workers) == 1


def test_back_restores_the_place_the_address_and_even_refused_text(reader):
    reader.open("chapters/attention/")
    page, last = reader.page, reader.page.locator("figure").last
    last.locator("[data-preset]").last.click()
    reader.type("my own words")
    page.wait_for_url(lambda url: "#" not in url)
    reader.type("x" * 5001)
    page.locator("[rel=next]").scroll_into_view_if_needed()
    reader.settle()
    address, place = page.url, page.evaluate("scrollY")
    page.click("[rel=next]")
    expect(page.locator("h1")).to_have_text("No peeking")
    page.go_back()
    expect(reader.input("text")).to_have_value("x" * 5001)
    reader.settle()
    expect(last.locator("[data-preset]").last).to_have_attribute("aria-pressed", "true")
    assert page.evaluate("scrollY") == pytest.approx(place, abs=300)  # long text makes the box taller
    assert page.url == address


def test_a_covered_figure_waits_for_a_guess(reader):
    reader.open("chapters/the-next-word/")
    expect(reader.figure.locator(".cover")).to_be_visible()
    reader.click(".cover")
    expect(reader.figure.locator(".cover")).to_have_count(0)


def test_a_term_opens_in_place(reader):
    reader.page.set_viewport_size({"width": 390, "height": 800})
    reader.open("chapters/attention/")
    reader.page.locator("[data-term=token]").first.click()
    meaning = reader.page.locator("#term-token")
    expect(meaning).to_be_in_viewport(ratio=1)
    expect(meaning).to_contain_text("A piece of text as a model reads it")
    reader.page.keyboard.press("Escape")
    expect(meaning).to_be_hidden()


def test_a_distant_phrase_offers_a_way_back(reader):
    reader.open("chapters/the-shared-stream/")
    phrase = reader.page.locator("a.phrase", has_text="cut them both")
    phrase.evaluate("(phrase) => phrase.scrollIntoView()")
    phrase.click()
    expect(reader.page.locator("[data-figure=days] .readout")).to_be_in_viewport()
    reader.page.click("text=Back to the text")
    expect(phrase).to_be_in_viewport()


def test_figures_show_without_javascript(browser, site):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto((site / "instruments/attention-matrix/index.html").as_uri())
        assert "of its attention to boat" in page.inner_text(".readout")
        assert "Turn JavaScript on" in page.inner_text("figure")


def test_the_gallery_is_as_light_as_a_chapter(reader):
    reader.open("instruments/")
    reader.page.wait_for_load_state("networkidle")
    assert sum(size for _, size in reader.fetched()) <= 250_000
