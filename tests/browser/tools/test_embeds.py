"""An embedded figure is the one that the teacher saw."""

import json

import pytest
from playwright.sync_api import expect

from glassloom.book.contents import blocks_of
from glassloom.book.rendering import gather
from glassloom.paths import DATA
from tests.browser.support.moves import tool

PAGES = [
    page.address for page in gather(DATA / "chapters") if any(b.kind == "figure" for b in blocks_of([page]))
]
SEEN = "(f) => [...f.querySelectorAll('.heading strong, .readout, [data-preset]')].map((p) => p.textContent)"


def states_of(teacher):
    """The figure untouched, then at each preset that is another state."""
    spec = json.loads(teacher.figure.get_attribute("data-spec"))
    yield
    for preset in teacher.figure.locator("[data-preset]").all():
        if spec["presets"][int(preset.get_attribute("data-preset"))] != spec["start"]:
            preset.dispatch_event("click")
            teacher.settle()
            yield


@pytest.mark.parametrize("address", PAGES)
def test_every_preset_embeds_with_its_title_and_sentence_and_fetches_no_model(reader, address):
    reader.open(address)
    with reader.context.browser.new_context() as newcomer:
        course, workers = newcomer.new_page(), []
        course.on("worker", workers.append)
        course.goto(reader.root + "licences.txt")
        framed = course.frame_locator("iframe").locator("figure")
        for figure in reader.page.locator("figure").all():
            reader.figure = figure
            start = reader.figure.locator(".readout").text_content()
            snippets = {}
            for _ in states_of(reader):
                with tool(reader, "share") as dialog:
                    snippets[dialog.locator("[data-field=embed]").input_value()] = reader.figure.evaluate(
                        SEEN
                    )
            for snippet, seen in snippets.items():
                course.evaluate("(snippet) => { document.body.innerHTML = snippet }", snippet)
                expect(framed).to_have_attribute("data-status", "ready")
                assert framed.evaluate(SEEN) == seen
            framed.locator("[data-do=reset]").dispatch_event("click")
            expect(framed.locator(".readout")).to_have_text(start)
    assert not workers
    assert not reader.fetched(r"(python|numpy|tokenizer|block-\d+)\.")
