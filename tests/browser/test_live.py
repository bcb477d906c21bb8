"""Every instrument, run by Pyodide on an input that was not recorded, against the same run on the host."""

import re
from base64 import b64encode
from itertools import cycle
from urllib.parse import parse_qsl, urlencode, urlsplit

import numpy as np
import pytest

from glassloom.results import load_model
from instruments.kit.catalogue import find, names
from instruments.kit.media import Sounds
from instruments.kit.parameters import Models, OnRequest, Slider, Whole, Words

TEXT = "Mia saw a red kite, and Tom saw a red"
HEART = ["attention-matrix", "causal-mask", "positional-swap", "head-ablation", "residual-cut"]
EDITS = {
    "causal-mask": {"mask": "false"},
    "head-ablation": {"off": "0.1,3.1"},
    "residual-cut": {"cut": "1,4"},
}


def models_of(name):
    """Every model of an instrument. GPT-2 is slow, so only for the main five, or where it is alone."""
    options = find(name).parameters["model"].kind.options if "model" in find(name).parameters else [None]
    return [model for model in options if model != "gpt2" or name in HEART or len(options) == 1]


CASES = [(name, model) for name in names() for model in models_of(name)]

# Every word and every measurement of a figure, in order.
CONTENT = """(root) => [...root.querySelectorAll(".readout, text, rect, circle, .cell")].map((part) => [
    part.matches(".cell") ? "" : part.textContent,
    ...["x", "y", "cx", "cy", "width", "height"].map((name) => Number(part.getAttribute(name))),
    Number(part.style.getPropertyValue("--v")),
])"""


def unrecorded(instrument, model):
    settings = dict(EDITS.get(instrument.name, {}))
    kinds = {name: parameter.kind for name, parameter in instrument.parameters.items()}
    texts = cycle([TEXT, "Tom found a blue hat, and Mia found a"])  # two the same would compare as ties
    has_text = any(isinstance(kind, Words) for kind in kinds.values())
    for name, kind in kinds.items():
        if isinstance(kind, Models):
            settings[name] = model
        elif isinstance(kind, Words):
            settings[name] = next(texts)
        elif isinstance(kind, Sounds):  # a sample, slowed and cut short
            clip = load_model("whisper").weights.arrays("samples")["hat"]
            slowed = np.interp(np.arange(0, 24_000, 0.9), np.arange(len(clip)), clip)
            settings[name] = "own:1.67:" + b64encode((slowed * 32767).astype("<i2").tobytes()).decode()
        elif isinstance(kind, OnRequest):
            settings[name] = "false"
        elif isinstance(kind, Slider) and not has_text:
            settings[name] = kind.write(kind.stops()[len(kind.stops()) // 3 + 1])
        elif isinstance(kind, Whole) and not has_text:
            settings[name] = str(int(instrument.parameters[name].default) + 3)
    return instrument.read(settings, load_model, firm=())


def numbers_apart(words):
    pattern = r"\d[\d,]*(?:\.\d+)?"
    return re.sub(pattern, "#", words), [number.replace(",", "") for number in re.findall(pattern, words)]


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
    page.click(".masthead >> text=Instruments")  # by links alone, so that one Python serves every case
    page.wait_for_selector(".gallery")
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
    shown = instrument.show(reading, instrument.compute(reading))
    markup = f'<p class="readout">{shown["readout"]}</p>{shown["drawing"]}'
    expected = page.evaluate(
        f"(html) => ({CONTENT})(new DOMParser().parseFromString(html, 'text/html'))", markup
    )
    actual = regular.figure.evaluate(CONTENT)
    assert len(actual) == len(expected) > 10
    for (words, *sizes), (host_words, *host_sizes) in zip(actual, expected, strict=True):
        assert sizes == pytest.approx(host_sizes, abs=0.11)
        (frame, numbers), (host_frame, host_numbers) = numbers_apart(words), numbers_apart(host_words)
        assert frame == host_frame
        for number, host_number in zip(numbers, host_numbers, strict=True):  # the last digit may round apart
            last_digit = 10 ** -len(host_number.partition(".")[2])
            assert float(number) == pytest.approx(float(host_number), abs=1.01 * last_digit)


def test_own_text_on_pocket_is_light_and_is_kept_for_the_next_visit(reader):
    reader.open("instruments/head-ablation/")
    reader.type(TEXT)
    assert "different and much smaller model" in reader.says(".offer")
    assert not reader.workers
    reader.click("[data-do=small]")
    assert reader.says(".source") == "Pocket · computed on your device"
    assert (reader.input("text").input_value(), reader.input("off").input_value()) == (TEXT, "2.2")
    assert sum(size for _, size in reader.fetched()) <= 27_000_000

    readout = reader.says()
    reader.page.wait_for_url(
        lambda url: dict(parse_qsl(urlsplit(url).fragment)).get("sweep") == "false" and "pocket" in url
    )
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
    assert sum(size for _, size in reader.fetched()) <= 130_000_000


def test_the_policy_holds_inside_the_worker(reader):
    reader.open("instruments/causal-mask/", model="pocket", text=TEXT)
    # The same server under another name is another origin.
    elsewhere = reader.root.replace("school.test", "127.0.0.1") + "licences.txt"
    script = """(url) => new Promise((resolve) => {
        addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
        const request = new XMLHttpRequest();
        request.open("GET", url);
        request.send();
    })"""
    assert reader.workers[0].evaluate(script, elsewhere) == "connect-src"
    assert reader.fetched("licences") == []
    reader.errors.clear()
    reader.requests = [url for url in reader.requests if url != elsewhere]
