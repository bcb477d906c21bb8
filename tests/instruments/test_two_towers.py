import base64
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

from glassloom.figures.results import load_model, result_of
from instruments import two_towers
from instruments.model import Array
from instruments.model.spectrogram import RATE
from instruments.runtime.catalogue import find
from instruments.two_towers import Heard, draw, stretch


def hear(**settings: str) -> Heard:
    result = result_of(find("two-towers"), settings)
    assert isinstance(result, Heard)
    return result


def own(samples: Array, seconds: float) -> str:
    return f"own:{seconds:.1f}:{base64.b64encode((samples * 32767).astype('<i2').tobytes()).decode()}"


def drawn(result: Heard) -> str:
    return "".join(draw(result).panels)


@pytest.mark.parametrize(
    ("look", "run"),
    [([0.3, 0, 0, 0.2, 0.25, 0.05], (3, 5)), ([0, 0, 0.1], (2, 3)), ([1, 1, 1, 1], (0, 2)), ([0.2], (0, 1))],
)
def test_a_stretch_is_the_shortest_run_with_half_the_attention(
    look: list[float], run: tuple[int, int]
) -> None:
    assert stretch(np.array(look)) == run


def test_the_words_listen_in_the_order_they_were_spoken() -> None:
    result = hear(sound="bread")
    assert result.text == "Please bring some bread and a bottle of milk."
    assert (np.diff(result.stretches[:-1].mean(axis=1)) > 0).all()


def test_a_second_of_silence_in_front_moves_a_word_a_second_later() -> None:
    clip = load_model("whisper").weights.arrays("samples")["bread"]
    early, late = hear(sound="bread"), hear(sound=own(np.pad(clip, (RATE, 0)), 3.9))
    assert early.tokens[6] == late.tokens[6] == " bottle"
    np.testing.assert_allclose(late.stretches[6] - early.stretches[6], 1, atol=0.12)


def test_the_model_is_given_the_changed_sound() -> None:
    forwards, backwards = hear(sound="moon"), hear(sound="moon", played="backwards")
    assert backwards.text != forwards.text
    assert backwards.chances.mean() < forwards.chances.mean()
    assert not hear(played="muted").clip.any()


@pytest.mark.parametrize(
    ("loudness", "seconds", "whole", "heard"),
    [(0, 1, 1, "all 1.0 seconds"), (0.2, 0.1, 0.1, "all 0.1 seconds"), (0.2, 10, 25, "the first 10 of 25.0")],
)
def test_silence_and_noise_are_drawn(loudness: float, seconds: float, whole: float, heard: str) -> None:
    noise = np.random.default_rng(0).uniform(-loudness, loudness, int(seconds * RATE))
    result = hear(sound=own(noise, whole))
    assert two_towers.loudness(result.clip).shape == (round(seconds * 50),) == result.looks.shape[1:]
    assert 0 <= result.stretches.min() < result.stretches.max() <= seconds + 1e-9
    markup = drawn(result)
    ElementTree.fromstring(f"<div>{markup}</div>")
    assert f"Whisper heard {heard}" in markup
    assert "A computer made the voice" not in markup


def test_the_figure_owns_up_to_a_synthetic_voice_and_an_unfinished_transcript() -> None:
    result = hear()
    assert "A computer made the voice" in drawn(result)
    assert "not finished" not in drawn(result)
    assert "not finished" in drawn(replace(result, finished=False))
