"""A download is offered only if it is needed and could succeed."""

from playwright.sync_api import expect

from glassloom.models.reading_encoders import SAMPLES
from tests.browser.support.editions import abridge

TEXT = "Owls hunt at night"


def test_an_own_sound_outlasts_a_reload_and_another_needs_no_second_offer(reader):
    def bring(name):
        reader.figure.locator("[data-media=sound] [type=file]").first.set_input_files(
            SAMPLES / "whisper" / name
        )
        reader.settle()

    def is_live():
        return [reader.figure.get_attribute(f"data-{name}") for name in ("status", "source")] == [
            "ready",
            "live",
        ]

    reader.open("instruments/three-senses/", model="whisper")
    bring("hat.wav")
    reader.click("[data-do=accept]")
    sound, sentence = reader.input("sound").input_value(), reader.says()
    reader.server.sent.clear()
    reader.page.reload()
    reader.settle()
    assert is_live()
    assert (reader.input("sound").input_value(), reader.says(), reader.says(".notes")) == (
        sound,
        sentence,
        "",
    )
    bring("moon.wav")
    assert is_live()
    assert reader.input("sound").input_value() != sound
    assert reader.fetched("(encoder|block)") == []

    reader.input("sound").select_option("bread")
    reader.click("text=Back to your sound")
    assert reader.input("sound").input_value().startswith("own:")


def test_blocks_that_are_not_here_yet_are_still_offered_first(reader):
    reader.open("instruments/causal-mask/", text=TEXT)
    reader.click("[data-do=accept]")
    reader.page.reload()
    reader.settle()
    assert reader.figure.get_attribute("data-status") == "ready"
    reader.type("3", "layer")
    expect(reader.figure.locator("[data-do=accept]")).to_be_visible()
    assert len(reader.fetched("block")) == 1


def test_with_no_connection_pocket_is_offered_and_gpt2_is_not(local):
    abridge(local.folder)
    local.open("offline/")
    local.page.click("[data-do=save]")
    expect(local.page.locator(".saving [role=status]")).to_contain_text("saved, with Pocket", timeout=180_000)
    local.stop_server()
    local.open("instruments/attention-matrix/")
    local.type(TEXT)
    assert "GPT-2 is not saved on this device" in local.says("[role=alert]")
    buttons = local.figure.locator(".messages button:visible")
    expect(buttons).to_have_text(["Retry", "Use Pocket now", "Close"])
    buttons.nth(1).click()
    local.settle()
    assert (local.says(".source"), local.input("text").input_value()) == (
        "Pocket · computed on your device",
        TEXT,
    )
    local.errors = [error for error in local.errors if "Failed to load resource" not in error]
