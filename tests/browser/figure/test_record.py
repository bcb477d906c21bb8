"""What a reader has asked of a figure is never lost, and their words stay out of the address."""

from urllib.parse import unquote_plus

import pytest
from playwright.sync_api import expect

from tests.browser.support.texts import token_row, visit

TEXT = "Owls hunt at night"


def at(reader, address, id):
    reader.open(address)
    reader.figure = reader.page.locator(f"#figure-{id}")


def press(reader, label):
    reader.figure.get_by_role("button", name=label).first.click()
    reader.settle()


def values(reader, *names):
    return [reader.input(name).input_value() for name in names]


def reload(reader):
    reader.page.reload()
    reader.settle()


@pytest.fixture
def asked(reader):
    """As after a light link, so that no step waits for Python."""
    reader.page.add_init_script("sessionStorage.setItem('glassloom light', 'true')")
    return reader


@pytest.mark.parametrize(
    ("chapter", "id", "preset", "name", "value"),
    [
        ("attention", "boat", "On Pocket", "model", "pocket"),
        ("where-it-goes-wrong", "jobs", "On GPT-2", "model", "gpt2"),
        ("learning", "stride", "Medium", "rate", "medium"),
    ],
)
def test_a_preset_that_names_no_text_keeps_the_readers(asked, chapter, id, preset, name, value):
    at(asked, f"chapters/{chapter}/", id)
    asked.type(TEXT)
    press(asked, preset)
    assert values(asked, "text", name) == [TEXT, value]
    expect(asked.figure.get_by_role("button", name=preset)).to_have_attribute("aria-pressed", "true")
    expect(asked.figure.locator("[data-do=return]")).to_be_hidden()


@pytest.mark.parametrize("way", ["[data-preset='0']", "[data-preset='1']", "[data-do=reset]", "phrase"])
def test_whatever_replaces_a_text_leaves_one_tap_back_to_it_and_its_settings(asked, way):
    at(asked, "chapters/attention/", "boat")
    asked.type(TEXT)
    asked.type("2", "layer")
    (asked.page.locator("a.phrase") if way == "phrase" else asked.figure.locator(way)).first.click()
    asked.settle()
    assert asked.input("text").input_value().startswith("The boat")
    asked.page.evaluate("() => { location.hash = 'figure=boat&text=A+teacher+wrote+this' }")
    expect(asked.input("text")).to_have_value("A teacher wrote this")
    press(asked, "The boat")
    reload(asked)
    press(asked, "Back to your words")
    assert values(asked, "text", "layer") == [TEXT, "2"]


def test_every_figure_keeps_its_text_through_a_reload_and_none_enters_an_address(asked):
    page, addresses = asked.page, []
    page.on("framenavigated", lambda frame: addresses.append(frame.url))
    asked.open("chapters/attention/")
    boxes = page.locator("figure [name=text]")
    page.locator("[data-preset='1']").first.click()
    page.wait_for_url("**rock**")
    boxes.nth(0).press_sequentially("zebra ")
    boxes.nth(1).fill("zebras graze")
    typed = [box.input_value() for box in boxes.all()]
    page.wait_for_url(lambda url: "#" not in url)
    reload(asked)
    assert [box.input_value() for box in boxes.all()] == typed
    page.locator("a.alone").nth(1).click()
    expect(page.locator("figure")).to_have_count(1)
    expect(boxes).to_have_value("zebras graze")
    assert not any("zebra" in unquote_plus(address) for address in addresses)

    with asked.context.new_page() as next_pupil:
        next_pupil.goto(page.url)
        assert "zebra" not in next_pupil.locator("[name=text]").input_value()


def test_places_come_back_as_the_text_grows(warm):
    visit(warm, "positional-swap")
    warm.input("text").press("Control+a")
    seen = set()
    for key in "my cat ate your fish":
        warm.page.keyboard.type(key)
        warm.settle()
        seen.add(tuple(values(warm, "first", "second")))
        assert warm.says(".notes") == ""
    assert ("1", "1") in seen
    assert values(warm, "first", "second") == ["2", "5"]


def test_a_layer_comes_back_with_the_model_that_has_it(reader):
    reader.open("instruments/causal-mask/?light", layer=11, head=0)
    for model, layer in ("pocket", "5"), ("gpt2", "11"):
        reader.input("model").select_option(model)
        reader.settle()
        assert values(reader, "layer") == [layer]
        assert ("It is now 5." in reader.says(".notes")) == (model == "pocket")


def test_a_story_comes_back_with_its_beginning(warm):
    visit(warm, "next-token", "Seven owls sat")
    for label in "Roll 12", "Roll once":
        press(warm, label)
    story = token_row(warm)
    for key, same in ("x", False), ("Backspace", True):
        warm.input("text").press("End")
        warm.input("text").press(key)
        warm.settle()
        assert (token_row(warm) == story) == same


def test_pocket_takes_the_settings_that_it_can(warm):
    warm.open("chapters/the-next-word/")
    warm.figure = warm.page.locator("#figure-cake")
    warm.page.locator("a.phrase", has_text="At 0.7").first.click()
    warm.type(TEXT)
    warm.click("[data-do=small]")
    assert values(warm, "model", "text", "temperature") == ["pocket", TEXT, "0.7"]

    warm.figure = warm.page.locator("figure").first
    warm.page.click(".masthead >> text=Playground")
    expect(warm.page.locator("#figure-bench")).to_be_visible()
    warm.page.locator("a.phrase", has_text="Start with the days").click()
    warm.type("1,3", "cut")
    warm.click("[data-do=small]")
    assert values(warm, "model", "text", "cut") == ["pocket", "Monday, Tuesday, Wednesday,", "1,3"]


def test_tab_goes_from_the_box_through_its_offer_and_on(asked):
    asked.open("instruments/attention-matrix/")
    asked.type(TEXT)
    for key, selector in [
        ("Tab", ".offer [data-do=small]"),
        ("Shift+Tab", "[name=text]"),
        *(("Tab", f".offer [data-do={action}]") for action in ("small", "accept", "back")),
        ("Tab", "[data-preset='0']"),
    ]:
        asked.page.keyboard.press(key)
        expect(asked.figure.locator(selector)).to_be_focused()


def test_a_text_to_train_on_takes_lines(asked):
    asked.open("instruments/training/")
    asked.input("text").fill("")
    asked.page.keyboard.type("Roses are red\nViolets")
    assert values(asked, "text") == ["Roses are red\nViolets"]


def test_a_problem_can_be_closed(asked):
    asked.open("instruments/attention-matrix/")
    asked.type("99", "layer")
    press(asked, "Close")
    expect(asked.figure.locator(".messages > :visible")).to_have_count(0)
    assert (values(asked, "layer"), asked.says(".source")) == (["99"], "Showing the last figure that ran")


def test_without_storage_the_record_lasts_until_a_reload(asked):
    asked.page.add_init_script(
        "Storage.prototype.setItem = () => { throw new DOMException('', 'SecurityError') }"
    )
    asked.open("chapters/no-peeking/?light")
    asked.type(TEXT)
    asked.page.click("[rel=next]")
    expect(asked.page.locator("h1")).to_have_text("Order")
    asked.page.go_back()
    expect(asked.input("text")).to_have_value(TEXT)
