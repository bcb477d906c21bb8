"""An author at work, with the page open."""

import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from glassloom.paths import DATA


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1280, "height": 700}) as context:
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(str(error)))
        yield page
        assert errors == []


def test_the_tutorial_goes_from_nothing_to_live_in_a_chapter(author, page):
    tutorial = (DATA / "docs" / "tutorial.md").read_text(encoding="utf-8")
    code, chapter, test = re.findall(r"(?s)```(?:python|markdown)\n(.*?)```", tutorial)
    assert (code + chapter + test).count("\n") < 60
    author.run("new", "word-surprise", "--book=.")
    server = author.serve("--book=.")
    page.goto(f"{server}instruments/word-surprise/")
    expect(page.locator(".readout")).to_contain_text("first choice")

    author.write("chapters/15-surprise.md", chapter)
    author.write("instruments/word_surprise.py", code)
    expect(page.locator(".readout")).to_contain_text("The biggest surprise", timeout=180_000)
    page.goto(f"{server}chapters/surprise/")
    page.get_by_text("spoil the ending").click()
    expect(page.locator(".readout")).to_contain_text("The biggest surprise is cheese,")
    page.locator("[name=text]").fill("Thank you very tiger")
    expect(page.locator("figure")).to_have_attribute("data-source", "live", timeout=180_000)
    expect(page.locator(".readout")).to_contain_text("The biggest surprise is tiger,")

    file = author.book / "tests" / "test_word_surprise.py"
    file.write_text(file.read_text().partition("def test_")[0] + test)
    subprocess.run(
        [sys.executable, "-m", "pytest", "-q"], cwd=author.book, env=author.environment, check=True
    )


def test_a_drawing_links_only_to_chapters_that_the_book_has(author, page):
    links = 'key("bar", "chance"), to_chapter("guesses", "Here"), to_chapter("attention", "Absent")'
    author.edit(author.instrument, 'key("bar", "chance of coming next")', links)
    author.edit(author.instrument, "TITLE =", "from instruments.kit.actions import to_chapter\nTITLE =")
    page.goto(author.serve("--book=.") + "instruments/my-idea/")
    expect(page.locator("[data-chapter]:visible")).to_have_text(["Here"])
    page.get_by_role("button", name="Counting").click()
    expect(page.locator(".readout")).to_contain_text("4,")
    expect(page.locator("[data-chapter]:visible")).to_have_text(["Here"])
    page.click("[data-chapter]:visible")
    expect(page.locator("h1")).to_have_text("Guesses")


def test_the_open_page_follows_each_save_and_keeps_the_readers_place(author, checkout, page):
    author.environment["PYTHONPATH"] = str(checkout)
    second = "\n/// figure | my-idea\nid: second\n///\n\n/// question | Why?\nBecause.\n///\n"
    author.write(author.chapter, author.chapter.read_text() + second + "\nMore.\n" * 40)
    place = author.edit(author.chapter, "term:token", "term:tokn")
    page.goto(author.serve("--book=.") + "chapters/guesses/")
    problem, counts = page.locator("#live"), page.locator("figure [name=count]")
    expect(problem).to_contain_text(place)
    assert place in author.heard
    author.edit(author.chapter, "term:tokn", "term:token")
    expect(counts).to_have_count(2)
    page.wait_for_load_state()

    for figure, nudge in zip(page.locator("figure").all(), ["1", "-1"], strict=True):
        figure.locator(f'[data-nudge="{nudge}"]').click()
        expect(figure.locator("a.alone")).to_have_attribute("href", re.compile("count=[46]"))
    page.get_by_text("Why?").click()
    page.evaluate("() => { scrollTo({top: 1500, behavior: 'instant'}); window.sameLife = true }")

    def assert_kept(same_life):
        expect(problem).to_have_count(0)
        expect(counts.first).to_have_value("6")
        expect(counts.last).to_have_value("4")
        expect(page.locator("details.question")).to_have_attribute("open", "")
        assert page.evaluate("scrollY") == pytest.approx(1500, abs=40)
        assert page.evaluate("!!window.sameLife") == same_life

    author.edit(author.chapter, "Because.", "Since <em>then</em>.")
    expect(page.locator("details.question")).to_contain_text("Since then.")
    assert_kept(same_life=True)
    style = checkout / "site" / "css" / "site.css"
    style.write_text(style.read_text() + "main h1 { color: rgb(1, 2, 3) }")
    expect(page.locator("h1")).to_have_css("color", "rgb(1, 2, 3)")
    assert_kept(same_life=True)

    place = author.edit(author.instrument, "tokens =", "tokns; tokens =")
    expect(problem).to_contain_text(f"{place}: The instrument my-idea failed")
    author.edit(author.instrument, "first choice", "best guess")
    author.edit(author.instrument, "tokns; ", "")
    expect(page.locator(".readout").first).to_contain_text("best guess")
    assert_kept(same_life=False)
    author.edit(checkout / "templates" / "base.html", "</footer>", "<p>For Year 9</p></footer>")
    expect(page.locator("footer")).to_contain_text("For Year 9")
    assert_kept(same_life=False)
    script = checkout / "site" / "js" / "page" / "page.js"
    script.write_text(script.read_text() + 'document.body.dataset.script = "new";')
    expect(page.locator("body")).to_have_attribute("data-script", "new")
    assert_kept(same_life=False)
