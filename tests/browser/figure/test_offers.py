"""The offer of a download: what is checked before it, and where each answer to it leads."""

from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from glassloom.figures.results import load_model
from glassloom.models import packed_folder
from instruments.runtime.catalogue import find
from tests.browser.support.moves import follow
from tests.browser.support.texts import assert_dimmed, visit


def test_not_now_returns_to_the_model_that_drew_the_readers_text(warm):
    visit(warm, "attention-matrix", "Seven owls sat")
    warm.input("model").select_option("gpt2")
    warm.click("[data-do=back]")
    assert [warm.input(name).input_value() for name in ("model", "text")] == ["pocket", "Seven owls sat"]
    assert_dimmed(warm, False)


def test_too_many_tokens_cost_no_weights_and_bring_no_offer(reader):
    reader.open("instruments/attention-matrix/")
    for model in "gpt2", "pocket":
        reader.click("[data-do=reset]")
        reader.input("model").select_option(model)
        reader.type("a," * 128)
        for _ in "as typed", "after another change":
            assert reader.says("[role=alert]").startswith("That text makes 257 tokens")
            expect(reader.figure.locator(".offer")).to_be_hidden()
            reader.click("[data-nudge]")
        weights = {file.name.split(".")[0] for file in packed_folder(model).iterdir()} - {"tokenizer"}
        assert "block-0" in weights
        assert not weights & {name.split(".")[0] for name, _ in reader.fetched()}


@pytest.mark.parametrize(
    ("name", "link", "setting", "value"),
    [
        ("attention-matrix", {"layer": "99"}, "layer", "11"),
        ("attention-matrix", {"head": "x"}, "head", "3"),
        ("attention-matrix", {"model": "gpt9"}, "model", "gpt2"),
        ("causal-mask", {"model": "Pocket", "layer": "11", "head": "0"}, "layer", "5"),
        ("causal-mask", {"mask": "perhaps"}, "mask", "true"),
        ("rotary", {"gap": "99"}, "gap", "10"),
    ],
)
def test_a_light_link_is_put_right_as_python_would_and_with_no_offer(reader, name, link, setting, value):
    reader.open(f"instruments/{name}/?light", **link)
    _, state, _, notes, _ = find(name).read(link, load_model, firm=())
    assert [reader.says(".notes")] == notes
    assert notes[0].endswith(f" It is now {value}.")
    assert state[setting] == value
    assert reader.figure.get_attribute("data-status") == "ready"
    reader.page.wait_for_url(lambda url: dict(parse_qsl(urlsplit(url).fragment)).items() >= state.items())
    assert not reader.workers


def test_a_light_link_to_new_text_offers_a_real_model_and_an_unknown_setting_is_named(reader):
    reader.open("instruments/attention-matrix/?light", model="gpt9", text="Owls hunt")
    assert "your device needs its own copy of GPT-2" in reader.says(".offer")
    reader.open("instruments/causal-mask/?light", layr=1, row=1)
    assert reader.says(".notes") == "There is no setting called “layr”."


@pytest.mark.parametrize("by", ["button", "list"])
def test_a_token_that_the_reader_never_chose_is_fitted_without_a_word(warm, by):
    follow(warm, f"{warm.root}instruments/attention-steps/")
    warm.click("[data-do=reset]")
    warm.type("Owls hunt")
    if by == "button":
        warm.click("[data-do=small]")
    else:
        warm.input("model").select_option("pocket")
        warm.settle()
    assert (warm.input("place").input_value(), warm.says(".notes")) == ("3", "")
    warm.type("Owls")
    assert (warm.input("place").input_value(), warm.says(".notes")) == ("2", "")


def test_a_layer_that_the_reader_chose_is_not(warm):
    follow(warm, f"{warm.root}instruments/attention-steps/")
    warm.click("[data-do=reset]")
    warm.type("11", "layer")
    warm.type("Owls hunt")
    warm.input("model").select_option("pocket")
    warm.settle()
    assert warm.says(".notes") == "Layer must be a whole number from 0 to 5. It is now 5."


def test_a_refused_list_does_not_turn_later_recorded_clicks_into_offers(warm):
    warm.open("instruments/residual-cut/")
    warm.type("12", "cut")
    warm.click("[data-do=close]")
    warm.click("[data-toggle='cut=3']")
    assert warm.says(".notes").endswith("It is now 3.")
    assert (warm.input("cut").input_value(), warm.figure.get_attribute("data-status")) == ("3", "ready")
