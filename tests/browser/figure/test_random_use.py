"""Typing, pressing, leaving and reloading at random never loses a text or shows a false figure."""

import json
import random

import pytest
from playwright.sync_api import expect

from tests.browser.support.scripts import script
from tests.browser.support.sights import assert_drawn_as_on_the_host

WORDS = ["owls", "hunt", "zebras", "quietly", "at", "dusk"]


class Wanderer:
    """Uses the first figure of a chapter, and knows only what a reader would: what they last typed."""

    def __init__(self, reader, seed):
        self.reader, self.page, self.dice = reader, reader.page, random.Random(seed)
        self.box, self.words = reader.input("text"), None

    def retype(self):
        self.box.fill("Zany")
        self.type()

    def type(self):
        self.box.press("Control+End")
        self.page.keyboard.type(f" {self.dice.choice(WORDS)}")
        self.words = self.box.input_value()

    def preset(self):
        self.dice.choice(self.reader.figure.locator("[data-preset], [data-do=reset]").all()).click()

    def phrase(self):
        id = self.reader.figure.get_attribute("data-figure")
        self.dice.choice(self.page.locator(f"a.phrase[href^='#figure={id}&']:visible").all()).click()

    def switch(self):
        self.reader.input("model").select_option(self.dice.choice(["gpt2", "pocket"]))

    def nudge(self):
        self.dice.choice(self.reader.figure.locator("[data-nudge]").all()).dispatch_event("click")

    def back(self):
        title = self.page.inner_text("h1")
        self.page.click("[rel=next]")
        expect(self.page.locator("h1")).not_to_have_text(title)
        self.page.go_back()
        expect(self.page.locator("h1")).to_have_text(title)

    def reload(self):
        self.page.reload()

    def controls(self):
        return self.reader.figure.locator("[name]").evaluate_all(
            "(all) => all.map((c) => [c.value, c.checked])"
        )

    def step(self, move):
        before = self.controls()
        move()
        self.reader.settle()
        if move in (self.back, self.reload):
            assert self.controls() == before
        if self.words and self.box.input_value() != self.words:
            way_back = self.reader.figure.locator("[data-do=return]")
            expect(way_back).to_be_visible()
            if self.dice.random() < 0.5:
                way_back.click()
                self.reader.settle()
                assert self.box.input_value() == self.words
        if self.reader.figure.get_attribute("data-status") == "offer" and self.dice.random() < 0.7:
            self.reader.click(".offer [data-do=small]")
        assert not any(word in self.page.url for word in WORDS if len(word) > 2)


@pytest.mark.parametrize(("chapter", "seed"), [("attention", 1), ("order", 2)])
def test_after_each_step_the_figure_is_true_and_the_readers_words_are_at_hand(reader, chapter, seed):
    reader.open(f"chapters/{chapter}/")
    one, sights = Wanderer(reader, seed), []
    moves = [one.retype, one.type, one.preset, one.preset, one.phrase, one.switch, one.nudge, one.back]
    moves = [*moves * 3, one.reload, one.reload]
    one.dice.shuffle(moves)
    for move in [one.retype, *moves]:
        one.step(move)
        seen = reader.page.evaluate(f"() => [...({script('witness.js')})(false).sights]")
        assert seen or reader.figure.get_attribute("data-status") == "offer"
        sights += map(json.loads, seen)
    assert {sight["source"] for sight in sights} == {"recorded", "live"}
    assert_drawn_as_on_the_host(reader.page.evaluate_handle(script("witness.js"), False), sights)
