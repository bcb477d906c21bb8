"""The boxes that a reader types in: input methods, Enter, and keeping still and in sight."""

import pytest
from playwright.sync_api import expect

from tests.browser.support.texts import assert_dimmed, compose, ids_on_show, reference_ids, token_row, visit


def test_half_composed_text_is_marked_and_not_run(warm):
    visit(warm, "tokens", "a cat")
    row = token_row(warm)
    warm.input("text").press("Home")
    compose(warm, "ねこ")
    assert_dimmed(warm)
    assert (warm.figure.get_attribute("aria-busy"), token_row(warm)) == ("false", row)
    warm.page.keyboard.insert_text("猫")
    warm.page.keyboard.type(" is ")
    warm.settle()
    assert ids_on_show(warm) == reference_ids("猫 is a cat")
    assert warm.page.evaluate("() => document.activeElement.selectionStart") == len("猫 is ")
    assert_dimmed(warm, False)


def test_enter_adds_nothing_but_shift_enter_and_a_paste_break_the_line(warm):
    visit(warm, "tokens", "a\ncat")
    box, keyboard = warm.input("text"), warm.page.keyboard
    box.press("Enter")
    expect(box).to_be_focused()
    assert box.input_value() == "a\ncat"
    for key in ["Shift+Enter", "Enter", "Control+a", "Control+c", "Control+End", "Control+v"]:
        keyboard.press(key)
    warm.settle()
    assert ids_on_show(warm) == reference_ids("a\ncat\n" * 2)


def test_enter_puts_a_phones_keyboard_away_but_is_left_to_an_ime(reader):
    reader.open("instruments/tokens/?light")
    box, session = reader.input("text"), reader.context.new_cdp_session(reader.page)
    session.send("Emulation.setTouchEmulationEnabled", {"enabled": True})
    box.fill("a ")
    compose(reader, "ねこ")
    taken = """(box) => [
        new KeyboardEvent("keydown", { key: "Enter", isComposing: true, cancelable: true, bubbles: true }),
        new InputEvent("beforeinput", { inputType: "insertLineBreak", isComposing: true, cancelable: true }),
    ].some((event) => !box.dispatchEvent(event))"""
    assert not box.evaluate(taken)
    reader.page.keyboard.insert_text("猫")
    expect(box).to_be_focused()
    box.press("Enter")
    expect(reader.figure.locator(".stage")).to_be_focused()
    assert box.input_value() == "a 猫"


def test_the_box_grows_for_a_key_but_not_for_text_that_comes_without_one(reader):
    reader.open("instruments/tokens/?light")
    box, keyboard = reader.input("text"), reader.page.keyboard
    box.focus()
    height = box.bounding_box()["height"]
    keyboard.insert_text("as if it were dictated " * 9)
    reader.settle()
    assert box.bounding_box()["height"] == pytest.approx(height, abs=0.1)
    keyboard.press("End")
    assert box.bounding_box()["height"] > height + 9


@pytest.mark.parametrize(
    ("width", "name", "value", "message"),
    [(390, "layer", "9", ".offer"), (390, "layer", "99", ".problem"), (768, "text", "Owls", ".offer")],
)
def test_a_message_does_not_hide_the_box_that_is_typed_in(warm, width, name, value, message):
    warm.page.set_viewport_size({"width": width, "height": 500})
    warm.open("instruments/attention-matrix/")
    warm.type("Owls hunt")
    box = warm.input(name)
    box.evaluate("(box) => { box.focus(); scrollBy(0, box.getBoundingClientRect().top - 90) }")
    warm.type(value, name)
    over, under = warm.figure.locator(message).bounding_box(), box.bounding_box()
    assert 0 < over["y"] < over["y"] + over["height"] < under["y"] < 500 - under["height"]
