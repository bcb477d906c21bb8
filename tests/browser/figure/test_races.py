"""Hands that are quicker than the network. The last state wins, and a drawing that is behind it is marked."""

import json
import random
import time
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.browser.support.moves import FOLLOW
from tests.browser.support.scripts import script
from tests.browser.support.sights import assert_drawn_as_on_the_host
from tests.browser.support.texts import (
    assert_dimmed,
    compose,
    held_back,
    token_row,
    visit,
)

WITNESS = script("witness.js")


def test_a_slider_dragged_during_a_run_ends_on_its_last_stop(warm):
    visit(warm, "next-token", "Seven owls sat")
    slider, mouse = warm.input("temperature"), warm.page.mouse
    slider.scroll_into_view_if_needed()
    box = slider.bounding_box()
    warm.figure.locator("button[aria-label='Roll 12']").dispatch_event("click")
    mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    mouse.down()
    mouse.move(box["x"] - 9, box["y"] + box["height"] / 2, steps=12)
    mouse.up()
    warm.settle()
    expect(slider).to_be_focused()
    assert slider.input_value() == "0"
    assert "(100% with your settings)" in warm.says()


def test_quick_taps_on_roll_and_undo_all_count(warm):
    def tap(label, times):
        button = warm.figure.locator(f"button[aria-label='{label}']")
        button.evaluate("(button, times) => { while (times--) button.click() }", times)
        warm.settle()
        return token_row(warm)

    visit(warm, "next-token", "Seven owls sat")
    slow = [tap("Roll once", 1) for _ in range(3)][-1]
    assert tap("Undo", 3) == slow[:-3]
    assert tap("Roll once", 3) == slow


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


@pytest.mark.parametrize("seed", [1])
def test_a_figure_is_the_hosts_drawing_of_its_controls_or_is_marked(reader, seed):
    def slowly(server, content):
        time.sleep(random.Random(f"{seed}{server.path}").uniform(0.05, 0.4))
        return server.answer(200, content)

    reader.server.faults |= {".bin": slowly}
    reader.open("instruments/attention-matrix/")
    witness, fidget = reader.page.evaluate_handle(WITNESS, True), Fidget(reader, seed)
    for _ in range(14):
        for _ in range(6):
            fidget.act()
        reader.settle()
        assert_dimmed(reader, reader.figure.get_attribute("data-status") in ("offer", "problem"))

    sights = [json.loads(sight) for sight in witness.evaluate("({ sights }) => [...sights]")]
    assert len(sights) > 10
    assert {sight["source"] for sight in sights} == {"recorded", "live"}
    assert_drawn_as_on_the_host(witness, sights)
