"""Search across the book."""

import gzip
import re

import pytest
from playwright.sync_api import expect


def search(reader, words, start="chapters/order/"):
    reader.open(start)
    reader.page.click("[data-tool=search]")
    reader.page.get_by_role("searchbox").fill(words)
    expect(reader.page.locator("dialog [role=status]")).to_contain_text(re.compile("found|best"))
    return reader.page.locator("dialog li a")


@pytest.mark.parametrize(
    ("words", "address"),
    [
        ("softmax", "chapters/attention/#asking-and-answering"),
        ("SOFTMAKS", "chapters/attention/#asking-and-answering"),
        ("layer norm", "chapters/the-shared-stream/#why-build-it-this-way"),
        ("staircase cells", "chapters/no-peeking/#counting-the-cells"),
    ],
)
def test_enter_opens_the_best_match(regular, words, address):
    search(regular, words)
    regular.page.keyboard.press("Enter")
    expect(regular.page).to_have_url(regular.root + address)
    expect(regular.page.locator("#" + address.partition("#")[2])).to_be_in_viewport()
    expect(regular.page.locator("dialog")).to_have_count(0)


def test_a_terms_meaning_comes_second_and_no_hit_is_named_after_the_heading_above_its_fold(regular):
    found = search(regular, "layer norm")
    assert found.nth(1).get_attribute("href").endswith("glossary/#layernorm")
    assert "Check yourself" not in found.locator("strong").all_inner_texts()
    expect(found.first.locator("mark").first).to_have_text("LayerNorm")


@pytest.mark.parametrize("start", ["chapters/order/", "chapters/attention/"])
def test_a_hit_keeps_its_maths_and_opens_its_fold(regular, start):
    found = search(regular, "Jacobian softmax", start)
    expect(found.first).to_contain_text("For weights p, the Jacobian")
    found.first.click()
    fold = regular.page.locator(".deeper[open]")
    expect(fold).to_contain_text("Jacobian")
    expect(fold.locator("summary").first).to_be_focused()
    expect(fold.locator("summary")).to_be_in_viewport()


def test_arrow_keys_walk_the_results_and_matches_are_marked(regular):
    found = search(regular, "temperature")
    for _ in range(2):
        regular.page.keyboard.press("ArrowDown")
    expect(found.nth(1)).to_be_focused()
    assert "temperature" in [words.lower() for words in found.locator("mark").all_inner_texts()]


def test_a_search_stays_on_the_device_and_may_find_nothing(regular):
    expect(search(regular, "<zqxjzq>")).to_have_count(0)
    expect(regular.page.locator("dialog")).to_contain_text("Nothing found")
    assert not any("zqxjzq" in address for address in regular.requests)


def test_a_damaged_text_is_refused_and_the_next_search_fetches_it_again(reader, site):
    [text] = site.glob("assets/search.*.bin")
    reader.server.faults[text.name] = lambda server, content: server.answer(
        200, gzip.compress(b"[]"), headers={"Cache-Control": "max-age=3600"}
    )
    reader.open("glossary/")
    reader.page.click("[data-tool=search]")
    expect(reader.page.locator("dialog")).to_contain_text("did not load")
    reader.server.faults.clear()
    expect(search(reader, "softmax").first).to_be_visible()
