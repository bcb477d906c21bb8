"""A reader's code is never lost, shown or run unasked, and what runs is what the editor holds."""

import json

import pytest
from playwright.sync_api import expect

from instruments.runtime.overlay import original_source

ROAD, FILE = "instruments/gradient-highway/", "gradient_highway.py"
CHAPTER = "chapters/the-shared-stream/"
START = "    dice = np.random.default_rng(seed)\n"
STATUS = ".code-panel [role=status]"


def button(reader, name):
    return reader.figure.get_by_role("button", name=name, exact=True)


def add(reader, code):
    """Put one line at the top of the core, in place of any earlier change."""
    reader.write_code(FILE, START, f"    {code}\n{START}")


def stored(reader):
    """The text of each draft on the device."""
    entries = reader.page.evaluate("Object.entries(localStorage)")
    return sorted(json.loads(draft)[FILE]["text"] for key, draft in entries if "draft" in key)


def having(*lines):
    return sorted(original_source(FILE).replace(START, f"    {line}\n{START}") for line in lines)


def turn_to(reader, page):
    reader.page, reader.figure = page, page.locator("figure").first


@pytest.fixture
def editing(reader):
    reader.open(ROAD)
    reader.show_code()
    return reader


@pytest.mark.parametrize("duplicate", [False, True])
def test_two_tabs_keep_a_draft_each(editing, duplicate):
    first = editing.page
    add(editing, "early = 0")
    with editing.context.expect_page() as opened:  # a window with an opener starts with a copy of its storage
        first.evaluate("features => void open(location, '', features)", "" if duplicate else "noopener")
    turn_to(editing, opened.value)
    editing.page.wait_for_load_state()
    editing.show_code()
    assert ("early" in editing.says(".cm-content")) == duplicate
    add(editing, "second = 2")
    turn_to(editing, first)
    add(editing, "first = 1")
    assert stored(editing) == having("first = 1", "second = 2")
    for page, line in (first, "first = 1"), (opened.value, "second = 2"):
        turn_to(editing, page)
        page.reload()
        expect(editing.figure.locator(".cm-activeLine")).to_contain_text(line)


def test_reset_code_loses_nothing_to_a_key_or_a_reload(editing):
    add(editing, "first = 1")
    button(editing, "Reset code").click()
    assert "first = 1" not in editing.says(".cm-content")
    add(editing, "second = 2")
    button(editing, "Reset code").click()
    editing.page.reload()
    editing.show_code()
    assert stored(editing) == having("first = 1", "second = 2")
    button(editing, "Bring my changes back").last.click()
    assert editing.says(".cm-activeLine").strip() == "first = 1"
    editing.figure.get_by_text("Drafts on this device (1)").click()
    button(editing, "Delete").click()
    assert stored(editing) == having("first = 1")


def test_the_next_pupil_is_asked_before_a_draft_is_shown(editing):
    add(editing, "print('secret')")
    editing.run_code()
    editing.page.close()
    turn_to(editing, editing.context.new_page())
    editing.open(ROAD)
    editing.show_code()
    assert "secret" not in editing.says(".cm-content") + editing.says(".code-panel")
    assert "Is it yours?" in editing.says(".drafts")
    button(editing, "Open this draft").click()
    assert "secret" in editing.says(".cm-activeLine")

    editing.page.reload()
    expect(editing.figure.locator(".cm-activeLine")).to_contain_text("secret")
    editing.settle()
    assert (editing.page.workers, editing.figure.get_attribute("data-edited")) == ([], None)
    add(editing, "mine = 1")
    assert stored(editing) == having("print('secret')", "mine = 1")


@pytest.mark.parametrize(("text", "composed"), [("a\n  b", False), ("\n", False), ("a\nb", True)])
def test_lines_in_one_input_event_change_nothing_else(editing, text, composed):
    editing.figure.get_by_role("button", name="The drawing").click()
    editing.figure.locator(".cm-content").focus()
    line = editing.says(".cm-activeLine")
    editing.settle()
    if composed:
        composition = {"text": "a", "selectionStart": 1, "selectionEnd": 1}
        editing.context.new_cdp_session(editing.page).send("Input.imeSetComposition", composition)
    editing.page.keyboard.insert_text(text)
    editing.settle()
    assert stored(editing) == [original_source(FILE).replace(line, line + text)]


def test_retry_and_the_controls_run_the_code_on_screen(editing):
    log = editing.figure.get_by_role("log")
    add(editing, "print('going'); all(iter(lambda: 1, 0))")
    editing.figure.locator(".cm-content").press("Control+Enter")
    expect(log).to_have_text("going", timeout=120_000)
    editing.click("[data-code=stop]")
    add(editing, "print('mended')")
    button(editing, "Retry").click()
    expect(log).to_have_text("mended", timeout=120_000)

    add(editing, "sead")
    editing.run_code()
    assert "sead" in editing.says("[role=alert]")
    add(editing, "print('mended again')")
    editing.click("[data-preset='1']")
    assert (log.inner_text().strip(), editing.says("[role=alert]")) == ("mended again", "")

    editing.write_code(FILE, START, START)  # mended by hand, all the way back
    editing.settle()
    assert editing.figure.get_attribute("data-edited") is None


def test_an_edit_and_its_tick_outlast_a_reload_and_open_on_its_own(reader):
    reader.open(CHAPTER)
    page, reader.figure = reader.page, reader.page.locator("#figure-road")
    page.get_by_role("button", name="Try it in the code").click()
    reader.write_code(FILE, "remembered = []", "remembered, residual = [], False")
    reader.run_code()
    assert reader.says(STATUS).startswith("Solved")
    sentence, top = reader.says(), reader.figure.bounding_box()["y"]

    page.reload()
    expect(page.locator(".challenge .outcome")).to_have_text("✓ Solved")
    expect(reader.figure.locator(STATUS)).to_contain_text("Solved", timeout=120_000)
    assert reader.says() == sentence
    assert reader.figure.bounding_box()["y"] == pytest.approx(top, abs=2)

    reader.figure.get_by_role("link", name="Open on its own").click()
    page.wait_for_url("**/instruments/**")
    turn_to(reader, page)
    expect(reader.figure.locator(STATUS)).to_have_text("Your code drew this figure.", timeout=120_000)
    assert reader.says() == sentence
    assert "residual = [], False" in reader.says(".cm-activeLine")

    reader.click("[data-do=reset]")
    page.reload()
    expect(reader.figure.locator(STATUS)).to_contain_text("Press Run")
    assert (page.workers, reader.figure.get_attribute("data-edited")) == ([], None)
