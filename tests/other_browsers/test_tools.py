"""One use of each tool. tests/browser/ goes into the detail, in Chromium."""

import pytest
from selenium.webdriver import ActionChains, Keys

from tests.other_browsers.visitor import Visitor

CHAPTER, MATRIX = "chapters/attention/", "instruments/attention-matrix/"
ON_POCKET = {"model": "pocket", "text": "Owls hunt at night", "layer": 2, "head": 2}

# Keeps the file that would be saved, since the drivers have no common way to reach a download.
CATCH_FILE = """() => {
    const address = URL.createObjectURL;
    URL.createObjectURL = (file) => address((window.saved = file));
    HTMLAnchorElement.prototype.click = () => {};
}"""
COLOURS = """async () => {
    const image = await createImageBitmap(saved);
    const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
    pen.drawImage(image, 0, 0);
    return new Set(new Uint32Array(pen.getImageData(0, 0, image.width, image.height).data.buffer)).size;
}"""


def test_the_theme_changes(visitor):
    visitor.open(CHAPTER)
    before = visitor.find("h1").value_of_css_property("color")
    visitor.click(".theme-switch")
    assert visitor.find("h1").value_of_css_property("color") != before
    visitor.click(".theme-switch")


@pytest.mark.parametrize(("link", "style"), [("a.term", "dashed"), ("a.phrase", "dotted")])
def test_each_kind_of_link_has_its_own_underline(visitor, link, style):
    visitor.open(CHAPTER)
    assert visitor.find(link).value_of_css_property("text-decoration-line") == "underline"
    assert visitor.find(link).value_of_css_property("text-decoration-style") == style


def test_a_long_text_shows_two_whole_lines(visitor):
    visitor.open(MATRIX)
    script = """(box) => {
        box.value = "one\\ntwo";
        return box.scrollHeight - box.clientHeight;
    }"""
    assert visitor.evaluate(script, visitor.find("textarea")) == 0


def test_a_chapter_is_presented(visitor):
    visitor.open(CHAPTER)
    visitor.click("[data-tool=present]")
    visitor.find(".presenting")
    visitor.type(Keys.PAGE_DOWN)
    visitor.wait(lambda: "slide=2" in visitor.driver.current_url, "The slide did not change.")
    visitor.click("[data-run=leave]")
    visitor.find("html:not(.presenting)")


def test_search_leads_to_a_page(visitor):
    visitor.open("")
    visitor.click("[data-tool=search]")
    visitor.find("dialog input").send_keys("softmax")
    visitor.click("dialog li a")
    visitor.wait(lambda: visitor.driver.current_url != visitor.root, "The result led nowhere.")
    visitor.hear("main", "oftmax")


def test_a_figure_is_saved_as_a_picture(visitor):
    visitor.open(MATRIX)
    visitor.click("[data-tool=share]")
    visitor.find(".qr svg")
    visitor.evaluate(CATCH_FILE)
    visitor.click("[data-save=png]")
    visitor.hear(".files [role=status]", ".png in your downloads")
    assert visitor.evaluate("() => saved.type") == "image/png"
    assert visitor.evaluate(COLOURS) > 100


def test_a_figure_gives_its_data(visitor):
    visitor.open(MATRIX)
    visitor.click("[data-tool=data]")
    assert visitor.find("dialog td").text


def run_at_the_end(visitor, code):
    visitor.click(".code-panel .editor")
    ActionChains(visitor.driver).key_down(Keys.CONTROL).send_keys(Keys.END).key_up(Keys.CONTROL).perform()
    visitor.type(code.replace("\n", Keys.ENTER))
    visitor.click("[data-code=run]")


def test_edited_code_runs_and_can_be_stopped(visitor):
    visitor.open(MATRIX, **ON_POCKET)
    visitor.click("[data-tool=code]")
    assert visitor.find(".code-panel .editor").size["width"] < visitor.find(".code-panel").size["width"]
    run_at_the_end(visitor, "print(6 * 7)\n")
    visitor.settle()
    assert visitor.says("figure [role=alert]") == ""
    assert visitor.says("[role=log]").strip() == "42"
    assert visitor.find("figure").get_attribute("data-edited") is not None

    run_at_the_end(visitor, "print(7 * 8)\nwhile True: pass")
    visitor.hear("[role=log]", "56")
    visitor.click("[data-code=stop]")
    visitor.hear("figure [role=alert]", "Stopped.")
    visitor.click("[data-code=reset]")
    visitor.settle()
    assert visitor.find("figure").get_attribute("data-edited") is None


@pytest.fixture
def newcomer(driver, site):
    newcomer = Visitor(driver, site)
    yield newcomer
    newcomer.stop_server()


def test_a_saved_book_works_with_the_server_stopped(newcomer):
    newcomer.open("offline/")
    newcomer.hear(".saving [role=status]", "not saved yet")
    newcomer.click("[data-do=save]")
    newcomer.hear(".saving [role=status]", "The book is saved, with Pocket.")
    newcomer.stop_server()
    # Firefox's driver makes its own refresh a forced one, which goes past a service worker.
    newcomer.evaluate("() => { document.body.className = 'left'; setTimeout(() => location.reload()); }")
    newcomer.find("body:not(.left)")
    newcomer.hear(".saving [role=status]", "It works with the network off")
    newcomer.open(CHAPTER)
    newcomer.find("figure .readout")
    newcomer.open(MATRIX, **ON_POCKET)
    assert newcomer.find("figure").get_attribute("data-source") == "live"
    assert "night" in newcomer.says(".drawing")
