"""What readers bring: other scripts, odd spaces, long texts, code, and hands quicker than the network."""

import json
import random
import re
import threading
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit
from xml.etree import ElementTree

import pytest
import tokenizers
from playwright.sync_api import expect

from glassloom.figures.results import load_model
from glassloom.models.checkpoints import CHECKPOINTS
from instruments.kit.catalogue import find
from tests.browser.moves import FOLLOW, follow, link_in, rows_of, saved, tool, words_of

HERE = Path(__file__).parent
COLLISIONS, WITNESS = ((HERE / f"{n}.js").read_text("utf-8").rstrip(";\n") for n in ("collisions", "witness"))
# A row of tokens, a square, a forecast, and a text that the model adds to.
KINDS = ["tokens", "attention-matrix", "residual-cut", "next-token"]
SCRIPTS = "猫が好き 🧶 שלום עולם cafe\u0301"
SPACES = " “It’s”  two\tgaps\nwide "
CODE = "=1+1 <img src=x onerror=alert(1)></script>{{ 7*7 }}<|endoftext|>"
LABELS = """(figure) => [...figure.querySelectorAll("text.mono")]
    .filter((label) => label.getClientRects().length)
    .map((label) => ({ words: label.textContent, ...label.getBoundingClientRect().toJSON() }))"""


def visit(reader, name, text=None):
    follow(reader, f"{reader.root}instruments/{name}/#model=pocket")
    expect(reader.input("model")).to_have_value("pocket")
    if text is not None:
        reader.type(text)
        assert reader.says("[role=alert]") == ""
        assert reader.figure.get_attribute("data-source") == "live"


def token_row(reader):
    return reader.figure.locator(".wide").first.locator(".cell .mono").all_text_contents()


def ids_on_show(reader):
    return [int(id) for id in reader.figure.locator(".wide svg > text").all_text_contents()]


def reference_ids(text):
    reference = tokenizers.Tokenizer.from_file(str(CHECKPOINTS["pocket"].download("tokenizer.json")))
    return [0, *reference.compile().encode(text, encode_special_tokens=True).ids]


def compose(reader, text):
    composition = {"text": text, "selectionStart": len(text), "selectionEnd": len(text)}
    reader.context.new_cdp_session(reader.page).send("Input.imeSetComposition", composition)


def assert_dimmed(reader, dimmed=True):
    expect(reader.figure.locator(".drawing svg[role]").first).to_have_css(
        "opacity", "0.35" if dimmed else "1"
    )


@contextmanager
def held_back(reader, part):
    """The server keeps these files until the block ends."""
    released = threading.Event()

    def answer(server, content):
        released.wait()
        with server.send_head() as body:
            return body.read()

    reader.server.faults[part] = answer
    try:
        yield
    finally:
        del reader.server.faults[part]
        released.set()


@pytest.mark.parametrize("text", [SCRIPTS, SPACES, CODE], ids=["scripts", "spaces", "code"])
def test_the_ids_on_show_are_the_reference_tokenizers(regular, text):
    visit(regular, "tokens", text)
    assert ids_on_show(regular) == reference_ids(text)


@pytest.mark.parametrize("name", KINDS)
def test_odd_text_stays_whole_in_the_page_the_link_and_the_files(regular, name):
    text = CODE + SCRIPTS + SPACES
    visit(regular, name, text)
    markup = regular.figure.inner_html()
    assert "\ufffd" not in markup
    assert "Your text ends in a space" in regular.says(".drawing")
    assert regular.page.locator("img, main script").count() == 0
    with tool(regular, "share") as dialog:
        link, svg, rows = link_in(dialog), saved(dialog, "svg"), rows_of(saved(dialog, "csv"))
    assert dict(parse_qsl(urlsplit(link).fragment))["text"] == text
    assert "".join(text.split()) in words_of(svg)
    assert not any(part.tag.endswith(("img", "script")) for part in ElementTree.fromstring(svg).iter())
    assert ["Text", f"'{text}"] in rows
    cells = [cell for row in rows for cell in row]
    assert not any(re.match(r"\s*([=+@]|-[^\d])", cell) for cell in cells)
    assert "\ufffd" not in svg.decode() + "".join(cells)

    sentence = regular.says()
    regular.click("[data-do=reset]")
    regular.page.wait_for_url(lambda url: "onerror" not in url)
    follow(regular, link)
    expect(regular.input("text")).to_have_value(text)
    regular.settle()
    assert regular.says() == sentence


def test_spaces_show_and_the_pieces_of_a_character_stand_under_it(regular):
    visit(regular, "tokens", SPACES)
    assert "".join(token_row(regular)) == "start·“It’s”··two⇥gaps↵wide·"
    regular.type("🧶e\u0301")
    assert token_row(regular) == ["start", "🧶¹", "🧶²", "🧶³", "é"]
    assert "ends in a space" not in regular.says(".drawing")


def test_right_to_left_text_keeps_the_order_of_both_axes(regular):
    visit(regular, "attention-matrix", "שלום עולם")
    row, labels = token_row(regular), regular.figure.evaluate(LABELS)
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
def test_next_to_no_text_gives_a_figure_or_a_prompt(regular, name):
    visit(regular, name)
    for text in ["", "   ", "a"]:
        regular.type(text)
        prompt = regular.says("[role=alert]")
        assert re.fullmatch(r"(Type|Give|Add) [\w ,.]+\.", prompt) or (text and not prompt)
        assert not re.search(r"\b(NaN|nan|inf)\b", regular.figure.inner_html())


@pytest.mark.parametrize("name", KINDS)
def test_two_hundred_tokens_can_be_read(regular, name):
    text = " ".join(["The quick brown fox jumps over the lazy dog."] * 20)
    assert len(reference_ids(text)) > 200
    visit(regular, name, text)
    for width in (360, 1280):
        regular.page.set_viewport_size({"width": width, "height": 900})
        assert regular.page.evaluate(COLLISIONS) == []


def test_a_pasted_megabyte_is_refused_at_once_and_kept(reader):
    reader.open("instruments/attention-matrix/")
    text = "megabytes " * 100_000
    paste = "(box, text) => { box.value = text; box.dispatchEvent(new Event('input', { bubbles: true })) }"
    reader.input("text").evaluate(paste, text)
    assert reader.says("[role=alert]") == "That text has 1,000,000 characters, and the limit is 5,000."
    assert reader.figure.locator("[data-preset][aria-pressed=true]").count() == 0
    reader.figure.locator("[data-select][aria-pressed=false]").first.dispatch_event("click")
    reader.page.wait_for_url(re.compile("row=0"))
    assert len(reader.page.url) < 1000
    assert reader.input("text").input_value() == text
    assert not reader.workers


def test_half_composed_text_is_marked_and_not_run(regular):
    visit(regular, "tokens", "a cat")
    row = token_row(regular)
    regular.input("text").press("Home")
    compose(regular, "ねこ")
    assert_dimmed(regular)
    assert (regular.figure.get_attribute("aria-busy"), token_row(regular)) == ("false", row)
    regular.page.keyboard.insert_text("猫")
    regular.page.keyboard.type(" is ")
    regular.settle()
    assert ids_on_show(regular) == reference_ids("猫 is a cat")
    assert regular.page.evaluate("() => document.activeElement.selectionStart") == len("猫 is ")
    assert_dimmed(regular, False)


def test_enter_adds_nothing_but_shift_enter_and_a_paste_break_the_line(regular):
    visit(regular, "tokens", "a\ncat")
    box, keyboard = regular.input("text"), regular.page.keyboard
    box.press("Enter")
    expect(box).to_be_focused()
    assert box.input_value() == "a\ncat"
    for key in ["Shift+Enter", "Enter", "Control+a", "Control+c", "Control+End", "Control+v"]:
        keyboard.press(key)
    regular.settle()
    assert ids_on_show(regular) == reference_ids("a\ncat\n" * 2)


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


def test_an_instruments_page_fetches_no_tool_unless_it_is_embedded(reader):
    reader.open("instruments/tokens/")
    reader.page.wait_for_load_state("networkidle")
    assert not reader.fetched(r"(share|framed)\.")
    with reader.page.expect_response(re.compile(r"/framed\.")):
        reader.open("instruments/tokens/?embed")
    assert not reader.fetched(r"share\.")


@pytest.mark.parametrize(("leaves", "boxes"), [(False, 1), (True, 0)])
def test_a_slow_tool_opens_once_and_only_on_the_page_that_asked(reader, leaves, boxes):
    reader.open("instruments/tokens/")
    with held_back(reader, "/data."):
        reader.figure.locator("[data-tool=data]").dblclick()
        if leaves:
            follow(reader, f"{reader.root}instruments/next-token/")
    expect(reader.page.locator("head link[href*='/data.']")).to_have_count(0)
    assert reader.page.locator("dialog").count() == boxes


def test_a_slider_dragged_during_a_run_ends_on_its_last_stop(regular):
    visit(regular, "next-token", "Seven owls sat")
    slider, mouse = regular.input("temperature"), regular.page.mouse
    slider.scroll_into_view_if_needed()
    box = slider.bounding_box()
    regular.figure.locator("button[aria-label='Roll 12']").dispatch_event("click")
    mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    mouse.down()
    mouse.move(box["x"] - 9, box["y"] + box["height"] / 2, steps=12)
    mouse.up()
    regular.settle()
    expect(slider).to_be_focused()
    assert slider.input_value() == "0"
    assert "(100% with your settings)" in regular.says()


def test_quick_taps_on_roll_and_undo_all_count(regular):
    def tap(label, times):
        button = regular.figure.locator(f"button[aria-label='{label}']")
        button.evaluate("(button, times) => { while (times--) button.click() }", times)
        regular.settle()
        return token_row(regular)

    visit(regular, "next-token", "Seven owls sat")
    slow = [tap("Roll once", 1) for _ in range(3)][-1]
    assert tap("Undo", 3) == slow[:-3]
    regular.type("0", "seed")
    assert tap("Roll once", 3) == slow


def test_not_now_returns_to_the_model_that_drew_the_readers_text(regular):
    visit(regular, "attention-matrix", "Seven owls sat")
    regular.input("model").select_option("gpt2")
    regular.click("[data-do=back]")
    assert [regular.input(name).input_value() for name in ("model", "text")] == ["pocket", "Seven owls sat"]
    assert_dimmed(regular, False)


def test_controls_used_before_the_script_arrives_are_obeyed(reader):
    with held_back(reader, "/page."):
        reader.page.goto(f"{reader.root}instruments/attention-matrix/", wait_until="commit")
        reader.input("layer").fill("7")
    expect(reader.figure.locator(".readout")).to_contain_text("In layer 7")


def test_stop_ends_the_wait_for_a_recording_too(reader):
    reader.open("instruments/attention-matrix/")
    with held_back(reader, ".bin"):
        reader.input("layer").fill("7")
        reader.figure.locator("[data-do=stop]").dispatch_event("click")
        assert reader.says("[role=alert]") == "Stopped."
    reader.click("[data-do=retry]")
    assert reader.says().startswith("In layer 7")


def test_a_covered_figure_gives_nothing_away_until_asked(reader):
    reader.open("chapters/the-next-word/")
    sentence, cover = reader.figure.locator(".readout").text_content(), reader.figure.locator(".cover")
    reader.click("[data-do=reset]")
    with tool(reader, "share") as dialog:
        expect(dialog.locator(".warnings")).to_contain_text("the link keeps it so")
        link = link_in(dialog)
    reader.page.goto("about:blank")
    reader.page.goto(link)
    with tool(reader, "data") as dialog:
        expect(dialog).not_to_contain_text(sentence)
    expect(cover).to_be_visible()
    with tool(reader, "data") as dialog:
        dialog.get_by_role("button", name="I have guessed").click()
        expect(dialog).to_contain_text(sentence)
    expect(cover).to_have_count(0)


def test_data_asks_first_on_a_slide_whose_outcome_is_hidden(reader):
    reader.open("chapters/attention/?slide=1")
    reader.page.wait_for_selector(".deck")
    while not reader.page.locator(".deck figure").count():
        reader.page.keyboard.press("PageDown")
    if not reader.page.locator(".covered").count():
        reader.page.locator("nav [data-run=hide]").click()
    reader.page.locator(".deck [data-tool=data]").dispatch_event("click")
    reader.page.get_by_role("button", name="I have guessed").click()
    expect(reader.page.locator("dialog .sentence")).to_be_visible()
    expect(reader.page.locator(".covered")).to_have_count(0)


class Fidget:
    """Does things to a figure at random, and never waits for it."""

    NAMES = ("attention-matrix", "next-token")
    TEXTS = ("Owls hunt at night", "猫 and dog", "a", "", "one, two, ", " a" * 256)
    PRESS = """([selector, share]) => {
        const parts = [...document.querySelectorAll(selector)].filter((part) => part.getClientRects().length);
        parts[Math.floor(share * parts.length)]?.dispatchEvent(new MouseEvent("click", { bubbles: true }));
    }"""

    def __init__(self, reader, seed):
        self.reader, self.page, self.dice = reader, reader.page, random.Random(seed)

    def act(self):
        moves = [self.paste, self.type, self.compose, self.adjust, self.switch, self.link, self.travel]
        self.dice.choice([*moves, self.adjust, self.touch, self.touch, self.button, self.answer])()
        self.page.wait_for_timeout(self.dice.choice([0, 0, 10, 40, 150]))

    def press(self, selector):
        self.page.evaluate(self.PRESS, [selector, self.dice.random()])

    def paste(self):
        self.reader.input("text").fill(self.dice.choice(self.TEXTS))

    def type(self):
        self.reader.input("text").press_sequentially(self.dice.choice([" so", "s", " it"]))

    def compose(self):
        self.reader.input("text").focus()
        compose(self.reader, "ねこ")
        self.dice.choice([self.touch, self.button, self.answer])()
        self.page.wait_for_timeout(60)
        self.page.keyboard.insert_text("猫")

    def adjust(self):
        self.dice.choice(self.reader.figure.locator("[type=range], [type=number]").all()).focus()
        for key in self.dice.choices(["ArrowUp", "ArrowDown"], k=3):
            self.page.keyboard.press(key)

    def switch(self):
        self.reader.input("model").select_option(self.dice.choice(["gpt2", "pocket", "pocket"]))

    def touch(self):
        self.press(".drawing :is([data-set], [data-select])")

    def button(self):
        self.press("[data-preset], [data-nudge], [data-do=reset]")

    def answer(self):
        """Stop, Retry, Not now or Use Pocket, whichever is on offer."""
        self.press(".messages [data-do]:not([data-do=accept])")

    def link(self):
        settings = {
            "model": "pocket",
            "text": self.dice.choice(self.TEXTS[:3]),
            "layer": self.dice.randrange(9),
        }
        self.page.evaluate("(hash) => { location.hash = hash }", urlencode(settings))

    def travel(self):
        here = self.reader.figure.get_attribute("data-instrument")
        (there,) = set(self.NAMES) - {here}
        self.page.evaluate(FOLLOW, f"{self.reader.root}instruments/{there}/")
        self.page.wait_for_selector(f"figure[data-instrument={there}]")
        if self.dice.random() < 0.5:
            self.button()
            self.page.evaluate("() => history.back()")
            self.page.wait_for_selector(f"figure[data-instrument={here}]")


def assert_same_but_for_rounding(seen, drawn, state):
    number = r"(\d+(?:\.\d+)?)"
    seen, drawn = re.split(number, seen), re.split(number, drawn)
    assert seen[::2] == drawn[::2], state
    for ours, hosts in zip(seen[1::2], drawn[1::2], strict=True):
        assert abs(float(ours) - float(hosts)) <= 1.01 * 10 ** -len(hosts.partition(".")[2]), state


@pytest.mark.parametrize("seed", [1])
def test_a_figure_is_the_hosts_drawing_of_its_controls_or_is_marked(reader, seed):
    def slowly(server, content):
        time.sleep(random.Random(f"{seed}{server.path}").uniform(0.05, 0.4))
        return server.answer(200, content)

    reader.server.faults |= {".bin": slowly}
    reader.open("instruments/attention-matrix/")
    witness, fidget = reader.page.evaluate_handle(WITNESS), Fidget(reader, seed)
    for _ in range(14):
        for _ in range(6):
            fidget.act()
        reader.settle()
        assert_dimmed(reader, reader.figure.get_attribute("data-status") in ("offer", "problem"))

    sights = [json.loads(sight) for sight in witness.evaluate("({ sights }) => [...sights]")]
    assert len(sights) > 10
    assert {sight["source"] for sight in sights} == {"recorded", "live"}
    for sight in sights:
        instrument = find(sight["instrument"])
        reading = instrument.read(sight["settings"], load_model)
        shown = instrument.show(reading, instrument.compute(reading))
        markup = f'<p class="readout">{shown["readout"]}</p><div class="drawing">{shown["drawing"]}</div>'
        drawn = witness.evaluate("({ read }, markup) => read(markup)", markup)
        assert_same_but_for_rounding(sight["content"], drawn, sight["settings"])
