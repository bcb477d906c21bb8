"""Holds a figure that a browser computed against the same run on the host."""

import re
from base64 import b64encode
from itertools import cycle

import numpy as np
import pytest

from glassloom.figures.results import load_model
from instruments.kit.media import Sounds
from instruments.kit.parameters import Models, OnRequest, Slider, Whole, Words

TEXT = "Mia saw a red kite, and Tom saw a red"
HEART = ["attention-matrix", "causal-mask", "positional-swap", "head-ablation", "residual-cut"]
EDITS = {
    "causal-mask": {"mask": "false"},
    "head-ablation": {"off": "0.1,3.1"},
    "residual-cut": {"cut": "1,4"},
}

# Every word and every measurement, in order, of the page's first figure and of the host's markup.
CONTENTS = """(html) => [document.querySelector("figure"), new DOMParser().parseFromString(html, "text/html")]
    .map((root) => [...root.querySelectorAll(".readout, text, rect, circle, .cell")].map((part) => [
        part.matches(".cell") ? "" : part.textContent,
        ...["x", "y", "cx", "cy", "width", "height"].map((name) => Number(part.getAttribute(name))),
        Number(part.style.getPropertyValue("--v")),
    ]))"""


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


def assert_same_as_host(evaluate, instrument, reading):
    """`evaluate(function, argument)` calls some JavaScript in the page that shows this reading."""
    shown = instrument.show(reading, instrument.compute(reading))
    actual, expected = evaluate(CONTENTS, f'<p class="readout">{shown["readout"]}</p>{shown["drawing"]}')
    assert len(actual) == len(expected) > 10, (len(actual), len(expected))
    for (words, *sizes), (host_words, *host_sizes) in zip(actual, expected, strict=True):
        assert sizes == pytest.approx(host_sizes, abs=0.11), (words, sizes, host_sizes)
        (frame, numbers), (host_frame, host_numbers) = numbers_apart(words), numbers_apart(host_words)
        assert frame == host_frame, (words, host_words)
        for number, host_number in zip(numbers, host_numbers, strict=True):  # the last digit may round apart
            last_digit = 10 ** -len(host_number.partition(".")[2])
            assert abs(float(number) - float(host_number)) <= 1.01 * last_digit, (words, host_words)
