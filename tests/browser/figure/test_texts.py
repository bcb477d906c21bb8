"""What readers bring: other scripts, odd spaces, code, and texts that are very short or long."""

import re
from urllib.parse import parse_qsl, urlsplit
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from glassloom.figures.rude_words import rude_words
from instruments.runtime.masking import words_in
from tests.browser.support.moves import follow, link_in, rows_of, saved, tool, words_of
from tests.browser.support.scripts import script
from tests.browser.support.texts import ids_on_show, reference_ids, token_row, visit

COLLISIONS = script("collisions.js")
# A row of tokens, a square, a forecast, and a text that the model adds to.
KINDS = ["tokens", "attention-matrix", "residual-cut", "next-token"]
SCRIPTS = "猫が好き 🧶 שלום עולם cafe\u0301"
SPACES = " “It’s”  two\tgaps\nwide "
CODE = "=1+1 <img src=x onerror=alert(1)></script>{{ 7*7 }}<|endoftext|>"
LABELS = """(figure) => [...figure.querySelectorAll("text.mono")]
    .filter((label) => label.getClientRects().length)
    .map((label) => ({ words: label.textContent, ...label.getBoundingClientRect().toJSON() }))"""


@pytest.mark.parametrize("text", [SCRIPTS, SPACES, CODE], ids=["scripts", "spaces", "code"])
def test_the_ids_on_show_are_the_reference_tokenizers(warm, text):
    visit(warm, "tokens", text)
    assert ids_on_show(warm) == reference_ids(text)


@pytest.mark.parametrize("name", KINDS)
def test_odd_text_stays_whole_in_the_page_the_link_and_the_files(warm, name):
    text = CODE + SCRIPTS + SPACES
    visit(warm, name, text)
    markup = warm.figure.inner_html()
    assert "\ufffd" not in markup
    assert "Your text ends in a space" in warm.says(".drawing")
    assert warm.page.locator("img, main script").count() == 0
    with tool(warm, "share") as dialog:
        link, svg, rows = link_in(dialog), saved(dialog, "svg"), rows_of(saved(dialog, "csv"))
    assert dict(parse_qsl(urlsplit(link).fragment))["text"] == text
    assert "".join(text.split()) in words_of(svg)
    assert not any(part.tag.endswith(("img", "script")) for part in ElementTree.fromstring(svg).iter())
    assert ["Text", f"'{text}"] in rows
    cells = [cell for row in rows for cell in row]
    assert not any(re.match(r"\s*([=+@]|-[^\d])", cell) for cell in cells)
    assert "\ufffd" not in svg.decode() + "".join(cells)

    sentence = warm.says()
    warm.click("[data-do=reset]")
    warm.page.wait_for_url(lambda url: "onerror" not in url)
    follow(warm, link)
    expect(warm.input("text")).to_have_value(text)
    warm.settle()
    assert warm.says() == sentence


def test_spaces_show_and_the_pieces_of_a_character_stand_under_it(warm):
    visit(warm, "tokens", SPACES)
    assert "".join(token_row(warm)) == "start·“It’s”··two⇥gaps↵wide·"
    warm.type("🧶e\u0301")
    assert token_row(warm) == ["start", "🧶¹", "🧶²", "🧶³", "é"]
    assert "ends in a space" not in warm.says(".drawing")


def test_right_to_left_text_keeps_the_order_of_both_axes(warm):
    visit(warm, "attention-matrix", "שלום עולם")
    row, labels = token_row(warm), warm.figure.evaluate(LABELS)
    words = [label["words"] for label in labels]
    assert "".join(row).startswith("startש")
    assert sorted(words) == sorted(row * 3)
    square = labels[len(row) :]
    lines = [labels[: len(row)], square[0::2], square[1::2]]
    for line in lines:
        assert [label["words"] for label in line] == row
        across, down = (
            [label[a] + label[b] / 2 for label in line] for a, b in [("x", "width"), ("y", "height")]
        )
        along = max(across, down, key=lambda places: max(places) - min(places))
        assert along == sorted(along)


@pytest.mark.parametrize("name", [*KINDS, "positional-swap"])
def test_next_to_no_text_gives_a_figure_or_a_prompt(warm, name):
    visit(warm, name)
    for text in ["", "   ", "a"]:
        warm.type(text)
        prompt = warm.says("[role=alert]")
        assert re.fullmatch(r"(Type|Give|Add) [\w ,.]+\.", prompt) or (text and not prompt)
        assert not re.search(r"\b(NaN|nan|inf)\b", warm.figure.inner_html())


@pytest.mark.parametrize("name", KINDS)
def test_two_hundred_tokens_can_be_read(warm, name):
    text = " ".join(["The quick brown fox jumps over the lazy dog."] * 20)
    assert len(reference_ids(text)) > 200
    visit(warm, name, text)
    for width in (360, 1280):
        warm.page.set_viewport_size({"width": width, "height": 900})
        assert warm.page.evaluate(COLLISIONS) == []


def test_a_pasted_megabyte_is_refused_at_once_and_kept(reader):
    reader.open("instruments/attention-matrix/")
    text = "megabytes " * 100_000
    paste = "(box, text) => { box.value = text; box.dispatchEvent(new Event('input', { bubbles: true })) }"
    reader.input("text").evaluate(paste, text)
    assert reader.says("[role=alert]") == "That text has 1,000,000 characters, and the limit is 5,000."
    assert reader.figure.locator("[data-preset][aria-pressed=true]").count() == 0
    reader.figure.locator("[data-select][aria-pressed=false]").first.dispatch_event("click")
    expect(reader.figure.locator("[data-select='row=0']").first).to_have_attribute("aria-pressed", "true")
    assert "#" not in reader.page.url
    assert reader.input("text").input_value() == text
    assert not reader.workers


def test_marks_for_unseen_characters_fit_a_phone(warm):
    visit(warm, "residual-cut", "\u200b" * 6 + "\u2003" * 20 + "a")
    assert "U+2003" in warm.says(".drawing")
    warm.page.set_viewport_size({"width": 360, "height": 900})
    assert warm.page.evaluate("() => document.documentElement.scrollWidth <= innerWidth")


def test_a_rude_word_has_stars_unless_the_address_says_unmasked(warm, reader):
    seen = []
    for who, query in (warm, ""), (reader, "?unmasked"):
        who.open(f"instruments/tokens/{query}", model="pocket", text=" crap", place=1)
        seen.append((words_in(who.says(".drawing")) & rude_words(), who.says(".notes")))
        assert ("***" in who.says(".drawing")) == (not query)
    assert seen[0] == (set(), "A rude word from the model is shown with stars.")
    assert seen[1][0]
    assert seen[1][1] == ""
