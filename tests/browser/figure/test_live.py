"""Every instrument, run by Pyodide on an input that was not recorded, against the same run on the host."""

from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from instruments.runtime.catalogue import find, names
from tests.support.comparison import HEART, TEXT, assert_same_as_host, unrecorded


def models_of(name):
    """Every model of an instrument. GPT-2 is slow, so only for the main five, or where it is alone."""
    options = find(name).parameters["model"].kind.options if "model" in find(name).parameters else [None]
    return [model for model in options if model != "gpt2" or name in HEART or len(options) == 1]


CASES = [(name, model) for name in names() for model in models_of(name)]


@pytest.fixture(scope="module")
def regular(regular):
    """With Python running and the recordings out of reach: a few instruments have every state recorded."""
    regular.open("instruments/causal-mask/", model="pocket", text=TEXT)
    regular.server.faults["-index."] = lambda server, content: server.answer(200, b"")
    regular.context.new_cdp_session(regular.page).send("Network.clearBrowserCache")
    return regular


@pytest.mark.parametrize(("name", "model"), CASES)
def test_the_browser_gives_the_hosts_numbers(regular, name, model):
    instrument, page = find(name), regular.page
    reading = unrecorded(instrument, model)
    page.get_by_role("link", name="Privacy").click()  # by links alone, so that one Python serves every case
    expect(page.locator("figure")).to_have_count(0)
    link = f"{regular.root}instruments/{name}/#{urlencode(reading.state)}"
    page.evaluate(
        "(href) => document.body.appendChild(Object.assign(document.createElement('a'), {href})).click()",
        link,
    )
    page.wait_for_selector(f"figure[data-instrument={name}]")
    regular.settle()
    if regular.figure.locator(".offer").is_visible():
        regular.click("[data-do=accept]")

    assert regular.says("[role=alert]") == ""
    assert regular.figure.get_attribute("data-source") == "live"
    assert len(regular.workers) == 1
    assert_same_as_host(page.evaluate, instrument, reading)


def test_own_text_on_pocket_is_light_and_is_kept_for_the_next_visit(reader):
    reader.open("instruments/head-ablation/")
    reader.type(TEXT)
    assert "different and much smaller model" in reader.says(".offer")
    assert not reader.workers
    reader.click("[data-do=small]")
    assert reader.says(".source") == "Pocket · computed on your device"
    assert (reader.input("text").input_value(), reader.input("off").input_value()) == (TEXT, "2.2")
    assert sum(size for _, size in reader.fetched()) <= 24_000_000

    readout = reader.says()
    assert reader.input("sweep").input_value() == "false"
    reader.server.sent.clear()
    reader.page.reload()
    reader.settle()
    assert reader.says() == readout
    assert reader.fetched(r".*\.bin") == []


def test_own_text_on_gpt2_is_within_its_budget_and_needs_only_the_layers_shown(reader):
    reader.open("instruments/causal-mask/")
    reader.type(TEXT)
    reader.click("[data-do=accept]")
    assert [name.split(".")[0] for name, _ in reader.fetched("block")] == ["block-0"]
    reader.type("11", "layer")
    assert reader.says(".source") == "GPT-2 · computed on your device"
    assert len(reader.fetched("block")) == 12
    assert sum(size for _, size in reader.fetched()) <= 125_000_000


def test_the_policy_holds_inside_the_worker(warm):
    warm.open("instruments/causal-mask/", model="pocket", text=TEXT)
    # The same server under another name is another origin.
    elsewhere = warm.root.replace("school.test", "127.0.0.1") + "licences.txt"
    script = """(url) => new Promise((resolve) => {
        addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
        const request = new XMLHttpRequest();
        request.open("GET", url);
        request.send();
    })"""
    assert warm.page.workers[0].evaluate(script, elsewhere) == "connect-src"
    assert warm.fetched("licences") == []
    warm.errors.clear()
    warm.requests = [url for url in warm.requests if url != elsewhere]
