"""MiniLM, DINOv2 and Whisper, against what `fixtures/make_encoder_fixtures.py` got from transformers."""

import json
import unicodedata
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import tokenizers
from hypothesis import given
from hypothesis import strategies as st

from glassloom.downloads import read_index
from glassloom.models import load_model, packed_folder
from glassloom.models.checkpoints import CHECKPOINTS
from glassloom.models.packing import unpacked
from glassloom.models.reading_encoders import SAMPLES
from glassloom.paths import DATA
from instruments.model import Edits, make_model, speech
from instruments.model.spectrogram import RATE, log_mel
from instruments.model.weights import MissingFilesError, Weights
from tests.support.generated import cases

EXPECTED = np.load(Path(__file__).parents[1] / "fixtures" / "encoders.npz")
NAMES = ["minilm", "dino", "whisper"]
SPOKEN = {
    "bread": "Please bring some bread and a bottle of milk.",
    "hat": "Wait, where did you put my red hat?",
    "moon": "How far away is the moon tonight?",
}
# The largest error allowed in a vector, as a share of its length, and in an attention weight.
PRECISIONS = pytest.mark.parametrize(("packed", "error"), [(False, 1e-4), (True, 0.07)])


@cache
def model_of(name, packed=True):
    return load_model(name) if packed else make_model(unpacked(name, CHECKPOINTS[name].read()))


def example(name):
    model = model_of(name)
    if name == "minilm":
        return model.tokenize(str(EXPECTED["minilm.text"]))
    return model.weights.arrays("samples")["cat" if name == "dino" else "bread"]


@PRECISIONS
@pytest.mark.parametrize("name", NAMES)
def test_output_equals_the_reference(name, packed, error):
    model, expected = model_of(name, packed), EXPECTED[f"{name}.output"]
    found = model.output(model.run(example(name)))[:: 1 if name == "minilm" else 16]
    assert found.dtype == np.float32
    assert (np.linalg.norm(found - expected, axis=1) / np.linalg.norm(expected, axis=1)).max() < error


@PRECISIONS
@pytest.mark.parametrize(("name", "every"), [("minilm", 1), ("dino", 128)])
def test_attention_equals_the_reference(name, every, packed, error):
    model = model_of(name, packed)
    found = model.run(example(name)).attention(model.design.layers - 1)[:, ::every]
    np.testing.assert_allclose(found, EXPECTED[f"{name}.attention"], atol=error)


@PRECISIONS
def test_transcript_and_cross_attention_equal_the_reference(packed, error):
    transcript = model_of("whisper", packed).transcribe(example("whisper"))
    assert [token.id for token in transcript.tokens] == EXPECTED["whisper.ids"].tolist()
    np.testing.assert_allclose(transcript.attention[::4], EXPECTED["whisper.across"], atol=error)


def test_spectrogram_equals_the_reference():
    found = log_mel(speech.padded(example("whisper")))[::16]
    np.testing.assert_allclose(found, EXPECTED["whisper.mel"], atol=1e-3)


@pytest.mark.parametrize("sample", SPOKEN)
def test_each_sample_is_transcribed_once_and_followed_in_order(sample):
    model = model_of("whisper")
    transcript = model.transcribe(model.weights.arrays("samples")[sample])
    assert (transcript.text, transcript.finished) == (SPOKEN[sample], True)
    peaks = transcript.alignment().argmax(axis=1)[:-1].tolist()  # the closing mark is not spoken
    assert peaks == sorted(peaks)
    assert peaks[-1] - peaks[0] > 50


def test_a_transcript_is_bounded(monkeypatch):
    monkeypatch.setattr(speech, "MOST_TOKENS", 2)
    transcript = make_model(model_of("whisper").weights).transcribe(example("whisper"))
    assert (transcript.text, transcript.finished) == ("Please bring", False)


@pytest.mark.parametrize(("samples", "frames"), [(0, 0), (1, 1), (11 * RATE, 500)])
def test_a_sound_of_any_length_gives_finite_numbers(samples, frames):
    transcript = model_of("whisper").transcribe(np.zeros(samples, np.float32))
    assert transcript.alignment().shape == (len(transcript.tokens), frames)
    assert np.isfinite(transcript.attention).all()


@pytest.mark.parametrize(
    ("name", "bad"),
    [
        ("dino", np.zeros((224, 224, 3))),
        ("dino", np.zeros((224, 224, 4), np.uint8)),
        ("whisper", np.zeros((9, 2))),
        ("whisper", np.zeros(9, np.int16)),
        ("whisper", np.array([np.nan])),
    ],
)
def test_input_of_the_wrong_kind_is_refused(name, bad):
    with pytest.raises(ValueError, match="must be"):
        model_of(name).run(bad)


@cache
def reference_tokenizer():
    described = json.loads(CHECKPOINTS["minilm"].download("tokenizer.json").read_bytes())
    described |= {"padding": None, "truncation": None, "added_tokens": []}  # a typed [SEP] is ordinary text
    return tokenizers.Tokenizer.from_str(json.dumps(described)).compile()


# Python and `tokenizers` know different editions of Unicode, so only long-settled characters are used.
SETTLED = st.characters(exclude_categories=["Cs", "Cn"]).filter(
    lambda c: unicodedata.category(c) == unicodedata.ucd_3_2_0.category(c)
)
AWKWARD = st.sampled_from([*" \n\t\x00\x1f\x85\xa0\u2028\ufffd\u0301İΣß$猫한🧶", "##", "[SEP]", "a" * 50])


@cases(500)
@given(st.lists(SETTLED | AWKWARD | st.text("aeinstU", max_size=9), max_size=20).map("".join))
def test_wordpiece_equals_the_reference(text):
    found = [token.id for token in model_of("minilm").tokenize(text)]
    assert found == list(reference_tokenizer().encode(text).ids)


def test_like_meanings_get_like_vectors():
    model = model_of("minilm")
    texts = ["The cat is asleep.", "A kitten naps.", "The bank is closed."]
    cat, kitten, bank = (model.meaning(model.run(model.tokenize(text))) for text in texts)
    assert cat @ cat == pytest.approx(1)
    assert cat @ kitten > cat @ bank + 0.2


def test_without_positions_an_encoder_ignores_order():
    model, tokens, edits = model_of("minilm"), example("minilm"), Edits(positions=False)
    forwards, backwards = model.run(tokens, edits).stream(), model.run(tokens[::-1], edits).stream()
    np.testing.assert_allclose(forwards, backwards[::-1], atol=1e-4)


@pytest.mark.parametrize(
    ("name", "more"), [("minilm", {"embed-0", "embed-1"}), ("dino", set()), ("whisper", set())]
)
def test_a_run_asks_once_for_just_its_files_and_is_remembered(name, more):
    whole, steps = model_of(name), []
    model = make_model(Weights(name, whole.weights.files), lambda *step: steps.append(step))
    with pytest.raises(MissingFilesError) as missing:
        model.run(example(name), until=1)
    assert set(missing.value.files) == {"ends", "block-0", "block-1", *more}
    for file in missing.value.files:
        model.weights.add(file, whole.weights.arrays(file))
    for _ in range(2):
        found = model.run(example(name), until=1).stream()
        np.testing.assert_array_equal(found, whole.run(example(name)).stream(1))
    assert steps == [(0, 2), (1, 2)]


def test_transcribing_asks_once_for_all_its_files():
    files = model_of("whisper").weights.files
    with pytest.raises(MissingFilesError) as missing:
        make_model(Weights("whisper", files)).transcribe(example("whisper"))
    assert set(missing.value.files) == set(files) - {"samples"}


@pytest.mark.parametrize(("name", "megabytes"), [("minilm", 23), ("dino", 23), ("whisper", 38)])
def test_packed_files_are_small(name, megabytes):
    sizes = [download.size for download in read_index(packed_folder(name)).values()]
    assert max(sizes) < 10e6
    assert sum(sizes) < megabytes * 1e6


def test_the_site_credits_every_sample():
    credits = (SAMPLES / "CREDITS.txt").read_text()
    assert credits == (DATA / "site" / "licences" / "Samples.txt").read_text()
    assert all(f"  {file.stem} " in credits for file in SAMPLES.glob("*/*"))
