"""When things go wrong, the reader gets a plain message and keeps their text and the last good figure."""

import threading

import pytest
from playwright.sync_api import expect

from tests.browser.support.texts import held_back

TEXT = "Owls hunt at night"
TOKEN_LIMIT = "counting the start token, and the limit is 256."
FAULTS = {
    "refused": lambda server, content: server.answer(403, b"No"),
    "replaced": lambda server, content: server.answer(200, b"<html>Blocked by the school filter</html>"),
    "dropped": lambda server, content: server.answer(200, content[:999], length=len(content)),
    "corrupt": lambda server, content: server.answer(200, content[:999] + b"????" + content[1003:]),
}


def on_pocket(reader, name="attention-matrix"):
    reader.open(f"instruments/{name}/")
    reader.click("text=on Pocket")


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("text", "", "Type a few words first."),
        ("text", "🧶" * 5001, "That text has 5,001 characters, and the limit is 5,000."),
        ("text", "a " * 256, f"That text makes at least 257 tokens, {TOKEN_LIMIT}"),
        ("layer", "6", "Layer must be a whole number from 0 to 5."),
    ],
    ids=["empty", "long", "wordy", "range"],
)
def test_plain_mistakes_are_refused_without_python(reader, name, value, message):
    on_pocket(reader)
    readout = reader.says()
    reader.type(value, name)
    assert reader.says("[role=alert]") == message
    assert (reader.input(name).input_value(), reader.says()) == (value, readout)
    assert not reader.workers


def test_too_many_tokens_are_refused_and_the_next_text_runs(warm):
    on_pocket(warm)
    readout = warm.says()
    warm.type(" a" * 256)
    assert "257 tokens" in warm.says("[role=alert]")
    assert (warm.input("text").input_value(), warm.says()) == (" a" * 256, readout)
    warm.type(" a" * 255)
    assert warm.says("[role=alert]") == ""
    assert warm.page.evaluate("() => document.documentElement.scrollWidth <= innerWidth")


def test_the_last_text_typed_wins_and_stays_text(warm):
    on_pocket(warm)
    hostile = "<img src=x onerror=alert(1)></script>"
    warm.input("text").fill("")
    warm.input("text").press_sequentially(hostile, delay=30)
    warm.settle()
    expect(warm.input("text")).to_be_focused()
    assert warm.input("text").input_value() == hostile
    shown = warm.figure.locator(".wide .cell .mono").all_text_contents()
    assert "".join(shown) == "start" + hostile.replace(" ", "")
    assert warm.page.locator("img").count() == 0


def test_a_change_of_model_keeps_the_state_valid_and_says_so(warm):
    warm.open("instruments/attention-matrix/", layer=11, head=0)
    warm.input("model").select_option("pocket")
    warm.settle()
    assert warm.says().startswith("In layer 5, head 0")
    assert warm.says(".notes") == "Layer must be a whole number from 0 to 5. It is now 5."


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [("cut", "12", "GPT-2 has no “12”"), ("text", " a" * 256, "257 tokens")],
    ids=["part", "text"],
)
def test_a_mistake_is_reported_before_a_download_is_offered(warm, name, value, message):
    warm.open("instruments/residual-cut/")
    warm.type(value, name)
    assert message in warm.says("[role=alert]")
    assert warm.input(name).input_value() == value


def test_a_link_that_leaves_settings_out_means_what_the_command_line_does(warm):
    warm.open("instruments/head-ablation/", model="pocket", text=TEXT)
    assert warm.figure.get_attribute("data-source") == "live"
    assert [warm.input(name).input_value() for name in ("off", "sweep")] == ["", "false"]
    assert warm.says(".notes") == ""


def test_a_link_with_bad_values_opens_a_valid_state(warm):
    warm.open("instruments/causal-mask/", layer="many", mask="maybe", colour="red", row=99)
    assert warm.figure.get_attribute("data-status") == "ready"
    assert all(word in warm.says(".notes") for word in ["Layer", "Mask", "colour"])


def test_a_failed_download_is_reported_and_retry_fetches_only_that_file(reader):
    on_pocket(reader, "residual-cut")
    readout = reader.says()
    reader.server.faults = {"numpy.": FAULTS["corrupt"]}
    reader.type(TEXT)
    for file, next_fault in zip(
        ["numpy.", *["block-1."] * len(FAULTS)], [*FAULTS.values(), None], strict=True
    ):
        assert f"A download failed ({file}" in reader.says("[role=alert]")
        assert (reader.input("text").input_value(), reader.says()) == (TEXT, readout)
        reader.server.faults = {"block-1.": next_fault} if next_fault else {}
        tries = len(reader.fetched(file))
        reader.click("[data-do=retry]")
        assert len(reader.fetched(file)) > tries
    assert reader.figure.get_attribute("data-source") == "live"
    others = [name for name, _ in reader.fetched(r"(?!numpy\.|block-1\.).*\.bin")]
    assert len(others) == len(set(others))
    reader.errors = [error for error in reader.errors if "Failed to load resource" not in error]


def test_a_quick_retry_does_not_fetch_again_what_is_still_on_its_way(reader):
    on_pocket(reader)
    reader.server.faults["numpy."] = FAULTS["corrupt"]
    with held_back(reader, "/python."):
        with reader.page.expect_request("**/python.*"):
            reader.type(TEXT)
        del reader.server.faults["numpy."]
        with reader.page.expect_response("**/numpy.*"):
            reader.figure.locator("[data-do=retry]").click()
    reader.settle()
    assert reader.figure.get_attribute("data-source") == "live"
    assert sum("/python." in url for url in reader.requests) == 1


def test_it_works_when_storage_is_denied(reader):
    reader.page.add_init_script(
        "IDBFactory.prototype.open = () => { throw new DOMException('', 'SecurityError') }"
    )
    on_pocket(reader)
    reader.type(TEXT)
    assert reader.figure.get_attribute("data-source") == "live"


def test_a_browser_that_saves_data_is_asked_first(reader):
    reader.page.add_init_script("Object.defineProperty(navigator, 'connection', {value: {saveData: true}})")
    on_pocket(reader)
    reader.type(TEXT)
    assert "Download Pocket" in reader.says(".offer")
    assert not reader.workers


def test_half_composed_text_is_not_written_over(warm):
    on_pocket(warm)
    warm.input("text").fill("cat ")
    warm.page.evaluate(
        "() => document.querySelector('[data-nudge]').click()"
    )  # a run that typing did not ask for
    composition = {"text": "ねこ", "selectionStart": 2, "selectionEnd": 2}
    warm.context.new_cdp_session(warm.page).send("Input.imeSetComposition", composition)
    warm.settle()
    assert warm.input("text").input_value() == "cat ねこ"


def test_a_download_goes_on_while_any_figure_wants_it_and_no_longer(reader):
    released = threading.Event()
    reader.server.faults["embed-0."] = lambda server, content: released.wait(180) and server.answer(200, b"")
    aborted = []
    reader.page.on("requestfailed", lambda request: aborted.append(request.url))
    reader.open("chapters/attention/")
    first, second = reader.page.locator("figure").all()[:2]
    first.locator("[name=text]").fill(TEXT)
    first.locator("[data-do=accept]").click()
    second.locator("[name=text]").fill(TEXT)
    for figure in (first, second):
        expect(figure.locator(".progress")).to_contain_text("Loading GPT-2", timeout=120_000)
    second.locator("[data-do=reset]").click()
    reader.page.wait_for_timeout(3000)
    assert (aborted, first.get_attribute("data-status")) == ([], "busy")
    with reader.page.expect_event("requestfailed", lambda request: "embed-0." in request.url):
        first.locator("[data-do=reset]").click()
    released.set()


def test_progress_shows_and_stop_ends_a_run(reader):
    on_pocket(reader)
    reader.input("text").fill(TEXT)
    expect(reader.figure.locator(".progress")).to_contain_text("Python")
    reader.figure.locator("[data-do=stop]").dispatch_event("click")
    expect(reader.figure.locator("[role=alert]")).to_have_text("Stopped.")
    reader.click("[data-do=retry]")
    assert reader.figure.get_attribute("data-source") == "live"
