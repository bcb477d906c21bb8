"""The worksheets, as a pupil with a phone and a teacher with a printer meet them."""

import re

import pytest
from playwright.sync_api import expect

from glassloom.book.rendering import gather
from glassloom.paths import DATA

LESSONS = [document.address for document in gather(DATA / "chapters") if document.layout == "lesson"]

# For each task that needs a figure: its links, and the answers that are read straight from the figure.
TASKS = """tasks => tasks.map(task => ({
    links: [...task.querySelectorAll("a[href*='#figure=']")].map(link => link.href),
    answers: [...task.querySelectorAll(".gap")]
        .filter(gap => gap.matches("td *, :has(.token)") || gap.textContent.endsWith("%"))
        .map(gap => gap.textContent.trim()),
})).filter(task => task.links.length)"""


@pytest.mark.parametrize("lesson", LESSONS)
def test_the_figures_show_the_keys_answers_with_no_download(reader, lesson):
    page = reader.page
    page.set_viewport_size({"width": 390, "height": 800})
    reader.open(f"{lesson}key/")
    tasks = page.locator(".task").evaluate_all(TASKS)
    assert len(tasks) >= 3
    for task in tasks:
        seen = set()
        for link in task["links"]:
            page.goto("about:blank")  # so that the chapter loads afresh, as it does from the key
            page.goto(link)
            reader.settle()
            figure = page.locator("#figure-" + re.search(r"#figure=(\w+)", link)[1])
            expect(figure).to_have_attribute("data-source", "recorded")
            expect(figure.locator(".offer")).to_be_hidden()
            seen |= set(re.split(r"[\s·,.]+", figure.locator(".stage").inner_text()))
        assert task["answers"]
        assert set(task["answers"]) <= seen
    assert reader.workers == []


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_worksheet_and_its_key_print_on_two_sides_of_a4(reader, lesson):
    for name in ("worksheet", "key"):
        reader.open(f"{lesson}{name}/")
        printed = reader.page.pdf(format="A4", prefer_css_page_size=True)
        assert len(re.findall(rb"/Type /Page\b", printed)) in (1, 2)
