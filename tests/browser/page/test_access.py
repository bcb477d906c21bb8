"""For every reader: themes, axe, small and zoomed windows, fingers, keys and paper."""

import threading
import time

import pytest
from playwright.sync_api import expect

from tests.browser.support.access import (
    AXE,
    DARK,
    LIGHT,
    OVERFLOW,
    PHONE,
    SHIFTS,
    VIOLATIONS,
    use_theme,
)
from tests.browser.support.scripts import script


def test_own_text_works_on_a_phone(warm):
    warm.page.set_viewport_size(PHONE)
    warm.open("instruments/attention-matrix/", model="pocket", layer=2, head=2)
    warm.type("My grandmother weaves unquestionably magnificent rugs")
    assert warm.figure.get_attribute("data-source") == "live"
    assert "grandmother" in warm.says(".drawing")
    assert warm.page.evaluate(OVERFLOW) == 0
    warm.type("")
    expect(warm.figure.get_by_role("alert")).to_be_in_viewport()
    assert warm.page.evaluate(OVERFLOW) == 0


def test_a_refusal_passes_axe_in_both_themes(reader):
    reader.open("instruments/head-ablation/")
    reader.type("")
    expect(reader.figure.locator(".readout")).not_to_have_css("opacity", "1")
    reader.page.evaluate(AXE)
    for theme in ("light", "dark"):
        use_theme(reader.page, theme)
        assert reader.page.evaluate(VIOLATIONS) == []


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_a_number_reads_on_every_shade(reader, theme):
    reader.open("instruments/causal-mask/")
    use_theme(reader.page, theme)
    worst = reader.page.evaluate(script("contrast.js"))
    assert worst["ratio"] >= 4.5, worst


def test_the_chosen_theme_outlasts_a_change_of_page_and_a_reload(reader):
    page, body = reader.page, reader.page.locator("body")
    reader.open("chapters/no-peeking/")
    page.get_by_role("button", name="Use the dark theme").click()
    page.click("[rel=next]")
    expect(page.locator("#arrival")).to_have_text("Order · Glass Loom")
    expect(body).to_have_css("background-color", DARK)
    page.reload()
    expect(body).to_have_css("background-color", DARK)
    page.get_by_role("button", name="Use the light theme").click()
    expect(body).to_have_css("background-color", LIGHT)
    use_theme(page, "dark")  # it follows the system again


def test_the_switch_works_where_storage_is_denied(reader):
    reader.page.add_init_script("Object.defineProperty(window, 'localStorage', { get() { throw Error() } })")
    reader.open("glossary/")
    reader.page.get_by_role("button", name="Use the dark theme").click()
    expect(reader.page.locator("body")).to_have_css("background-color", DARK)


def test_the_system_sets_the_theme_without_javascript(browser, site):
    with browser.new_context(java_script_enabled=False, color_scheme="dark") as context:
        page = context.new_page()
        page.goto((site / "chapters/the-next-word/index.html").as_uri())
        assert page.evaluate("() => getComputedStyle(document.body).backgroundColor") == DARK
        assert page.locator(".readout").first.is_visible()
        assert page.locator(".theme-switch").is_hidden()


def test_the_first_key_skips_to_the_text_and_keeps_the_address(reader):
    reader.open("instruments/causal-mask/", row=3)
    reader.page.keyboard.press("Tab")
    expect(reader.page.get_by_role("link", name="Skip to the text")).to_be_in_viewport(ratio=1)
    reader.page.keyboard.press("Enter")
    expect(reader.page.locator("main")).to_be_focused()
    assert "row=3" in reader.page.url


def test_a_link_to_a_heading_takes_the_keyboard_with_it(reader):
    for address in ("", "glossary/"):
        reader.open(address)
        reader.page.get_by_role("link", name="Chapters", exact=True).press("Enter")
        expect(reader.page.locator("#chapters")).to_be_focused()


def test_the_sentence_never_hides_the_keyboards_place(reader):
    page = reader.page
    page.set_viewport_size(PHONE)
    reader.open("instruments/logit-lens/")
    rows = reader.figure.locator(".drawing svg [role=button] >> visible=true")
    top = min(rows.all(), key=lambda row: row.bounding_box()["y"])
    top.evaluate("(row) => scrollBy(0, row.getBoundingClientRect().top - 20)")
    page.keyboard.press("Shift")
    top.focus()
    reader.settle()
    sentence = reader.figure.locator(".verdict")
    assert top.bounding_box()["y"] >= sentence.evaluate("(box) => box.getBoundingClientRect().bottom")
    expect(top).to_have_css("outline-style", "solid")
    page.set_viewport_size({"width": 320, "height": 256})  # a laptop at 400%
    reader.figure.locator(".legend").last.scroll_into_view_if_needed()
    expect(sentence).not_to_be_in_viewport()


def test_a_cover_hides_the_outcome_from_screen_readers_and_keys(reader):
    reader.open("chapters/the-next-word/")
    stage = reader.figure.locator(".stage")
    assert stage.aria_snapshot() == '- button "I have guessed. Show me!"'
    stage.locator(".cover").press("Tab")
    expect(stage.locator(":focus")).to_have_count(0)
    stage.locator(".cover").press("Enter")
    expect(stage.locator(".readout")).to_be_focused()
    assert "leads with" in stage.aria_snapshot()


def test_a_phrase_shows_what_it_changed_on_a_phone(reader):
    reader.page.set_viewport_size(PHONE)
    reader.open("chapters/the-whole-machine/")
    reader.page.locator("a.phrase[href$='stage=5']").first.click()
    reader.settle()
    forecast = reader.figure.locator(".narrow .tab[aria-pressed=true][data-select='stage=5']")
    expect(forecast).to_be_in_viewport(ratio=1)
    expect(reader.figure.locator(".readout")).to_be_in_viewport()
    expect(reader.page.get_by_role("button", name="Back to the text")).to_be_visible()


def test_controls_fit_a_finger(browser, site):
    with browser.new_context(viewport=PHONE, has_touch=True, is_mobile=True) as context:
        page = context.new_page()
        page.goto((site / "chapters/no-peeking/index.html").as_uri())
        controls = page.locator(":is(.masthead, .colophon, form) :is(a, button, select) >> visible=true")
        sizes = controls.evaluate_all("(all) => all.map((c) => [c.offsetWidth, c.offsetHeight, c.innerText])")
        assert len(sizes) > 20
        assert [size for size in sizes if size[0] < 40 or size[1] < 44] == []


def test_paper_is_light_and_shows_settings_and_answers_but_no_controls(reader):
    page = reader.page
    reader.open("chapters/the-next-word/")
    page.get_by_role("button", name="Use the dark theme").click()
    page.emulate_media(media="print")
    expect(page.locator("body")).to_have_css("color", "rgb(31, 35, 48)")
    expect(page.locator("button >> visible=true")).to_have_count(0)
    for part in [reader.figure.locator(".readout"), reader.input("text"), reader.input("model")]:
        expect(part).to_be_visible()
    assert page.locator(".question > p").first.evaluate("(answer) => answer.checkVisibility()")


def test_forced_colours_keep_the_shades_and_the_chosen_preset(reader):
    reader.open("instruments/causal-mask/")
    reader.page.emulate_media(forced_colors="active")
    looks = "(all, name) => new Set(all.map((part) => getComputedStyle(part)[name])).size"
    assert reader.figure.locator(".cell rect").evaluate_all(looks, "fill") > 10
    assert reader.figure.locator("[data-preset]").evaluate_all(looks, "backgroundColor") == 2
    expect(reader.figure.locator(".swatch.scale").first).not_to_have_css("background-image", "none")


def test_reduced_motion_stills_every_figure(reader):
    reader.page.emulate_media(reduced_motion="reduce")
    reader.open("instruments/whole-model/")
    reader.click("[data-step]")
    assert (
        reader.page.evaluate("() => document.querySelector('.drawing').getAnimations({subtree: true})") == []
    )


def test_a_page_that_trickles_in_moves_nothing(reader):
    def trickle(handler, content):
        cut = content.index(b'<div class="ask">')
        handler.wfile.write(handler.answer(200, content[:cut], len(content)))
        time.sleep(1)
        return content[cut:]

    reader.page.set_viewport_size(PHONE)
    reader.server.faults["index.html"] = trickle
    reader.open("index.html")
    reader.settle()
    assert reader.page.evaluate(SHIFTS) == []


def test_late_fonts_move_nothing_and_serve_the_next_page(reader):
    painted = threading.Event()

    def late(handler, content):
        painted.wait(60)
        return handler.answer(200, content)

    page = reader.page
    reader.server.faults[".woff2"] = late
    page.goto(reader.root + "chapters/no-peeking/", wait_until="domcontentloaded")
    page.wait_for_function("() => performance.getEntriesByName('first-contentful-paint').length")
    width = "(brand) => brand.offsetWidth"
    in_fallback = page.locator(".brand").evaluate(width)
    painted.set()
    page.evaluate("() => document.fonts.ready")
    reader.settle()
    assert page.evaluate(SHIFTS) == []
    assert page.locator(".brand").evaluate(width) == in_fallback
    page.click("[rel=next]")
    expect(page.locator("h1")).to_have_text("Order")
    assert page.locator(".brand").evaluate(width) != in_fallback
