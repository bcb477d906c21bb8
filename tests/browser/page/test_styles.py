"""Stylesheets and fonts: when they are fetched, and what becomes of a damaged one."""

import threading

import pytest
from playwright.sync_api import expect

PAGE = "chapters/order/"
PAPER = "rgb(250, 247, 240)"
# What each tool shows, and a style that only its own stylesheet gives that.
TOOLS = {
    "code": (".code-panel .spots", "display", "flex"),
    "data": ("dialog .facts", "display", "grid"),
    "present": (".deck", "position", "fixed"),
    "search": ("dialog input", "border-radius", "10px"),
    "share": ("dialog .share", "display", "grid"),
}


def block_page(server, content):
    """Once, and one that the browser would keep."""
    server.server.faults.clear()
    headers = {"Content-Type": "text/html", "Cache-Control": "max-age=3600"}
    return server.answer(200, b"<html>Blocked</html>", headers=headers)


def wait_for_second_fetch(reader, pattern):
    for _ in range(300):
        if len(reader.fetched(pattern)) > 1:
            return reader.page.wait_for_timeout(300)
        reader.page.wait_for_timeout(100)
    pytest.fail(f"{pattern} was not fetched afresh")


def sheet_of(site, tool):
    [sheet] = site.glob(f"assets/{tool}.*.css")
    return sheet.name


def press(page, tool):
    page.locator(f"[data-tool={tool}]").first.click()


@pytest.mark.parametrize("tool", TOOLS)
def test_a_tool_brings_its_styles_and_shows_nothing_until_they_come(reader, site, tool):
    page, released = reader.page, threading.Event()
    selector, name, value = TOOLS[tool]
    reader.open("instruments/rotary/" if tool == "data" else PAGE)
    assert [file.split(".")[0] for file, _ in reader.fetched(r".*\.css")] == ["site"]
    reader.server.faults[sheet_of(site, tool)] = lambda server, content: (
        released.wait(60) and server.answer(200, content, headers={"Content-Type": "text/css"})
    )
    with page.expect_response(lambda response: response.url.endswith(".js")):
        press(page, tool)
    page.wait_for_timeout(500)
    assert page.locator(selector).count() == 0
    released.set()
    expect(page.locator(selector).first).to_have_css(name, value)


def test_a_tools_styles_outlast_a_change_of_page_and_give_way_to_forced_colours(reader):
    page = reader.page
    reader.open(PAGE)
    press(page, "share")
    page.get_by_role("button", name="Close").click()
    title = page.inner_text("h1")
    page.locator("[rel=next]").click()
    expect(page.locator("h1")).not_to_have_text(title)
    page.emulate_media(forced_colors="active")
    press(page, "share")
    expect(page.locator("dialog .share")).to_have_css("display", "grid")
    assert page.locator("link[href*='/share.'][rel=stylesheet]").count() == 1
    chosen = page.locator("[data-preset][aria-pressed=true]").first
    colour = chosen.evaluate("(button) => getComputedStyle(button).backgroundColor")
    expect(page.locator("dialog button.main").first).to_have_css("background-color", colour)


def test_a_tools_blocked_styles_are_reported_and_a_reload_mends_them(reader, site):
    page = reader.page
    reader.open(PAGE)
    sheet = sheet_of(site, "search")
    reader.server.faults[sheet] = block_page
    press(page, "search")
    expect(page.get_by_text("That did not load")).to_be_visible()
    wait_for_second_fetch(reader, sheet)
    page.reload()
    press(page, "search")
    expect(page.locator("dialog input")).to_have_css("border-radius", "10px")
    reader.errors.clear()


def test_a_blocked_stylesheet_is_named_and_no_drawing_shows_without_it(reader):
    page = reader.page
    reader.server.faults["assets/site."] = block_page
    reader.open(PAGE)
    expect(page.get_by_text(".css did not load")).to_be_in_viewport()
    expect(page.locator(".drawing >> visible=true")).to_have_count(0)
    wait_for_second_fetch(reader, r"site\.")
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", PAPER)
    expect(page.get_by_text(".css did not load")).to_have_count(0)
    reader.errors.clear()


def test_a_blocked_font_is_refused_and_a_reload_mends_it(reader):
    state = "() => document.fonts.load('1em Inter').then(() => 'loaded', () => 'refused')"
    reader.server.faults["assets/inter."] = block_page
    reader.open(PAGE)
    assert reader.page.evaluate(state) == "refused"
    wait_for_second_fetch(reader, r"inter\.")
    reader.page.reload()
    assert reader.page.evaluate(state) == "loaded"
    reader.errors.clear()


@pytest.mark.parametrize("scripts", [True, False])
def test_from_a_folder_the_book_keeps_its_looks(browser, site, scripts):
    with browser.new_context(java_script_enabled=scripts) as context:
        page = context.new_page()
        page.goto((site / PAGE / "index.html").as_uri())
        assert page.evaluate("() => getComputedStyle(document.body).backgroundColor") == PAPER
        assert "did not load" not in page.inner_text("body")
        assert page.evaluate("() => [...document.fonts].some((font) => font.status === 'loaded')")


def test_the_gallerys_first_card_is_filled_by_its_picture(reader):
    reader.open("instruments/")
    for width in 390, 700, 1280:
        reader.page.set_viewport_size({"width": width, "height": 900})
        picture = reader.page.locator(".preview > svg").first
        box = picture.bounding_box()
        drawn = picture.evaluate("({ viewBox }) => viewBox.baseVal.width / viewBox.baseVal.height")
        assert box["width"] / box["height"] == pytest.approx(drawn, rel=0.15)
