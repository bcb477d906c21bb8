"""The language models against Hugging Face `transformers`, and against published values."""

import json
from pathlib import Path

import numpy as np
import pytest

from glassloom.book.rendering import gather
from glassloom.models import load_model
from glassloom.models.checkpoints import CHECKPOINTS
from glassloom.models.fidelity import measure
from glassloom.models.reading import PLACES
from glassloom.paths import DATA
from instruments.model import Edits
from instruments.model.arithmetic import softmax

REFERENCE = {
    name: np.load(Path(__file__).parents[1] / "fixtures" / f"{name}.npz") for name in ["gpt2", "pocket"]
}
CASES = json.loads(str(REFERENCE["gpt2"]["cases"]))


def as_tuples(value):
    return tuple(map(as_tuples, value)) if isinstance(value, list) else value


def errors(model, case):
    """The largest difference from the reference in the top logits, their chances, and each attention row."""
    reference = REFERENCE[model.name]
    tokens = model.tokenize(str(reference["text"]))
    assert [token.id for token in tokens] == reference["ids"].tolist()
    run = model.run(tokens, Edits(**{name: as_tuples(value) for name, value in CASES[case].items()}))
    logits, top = model.logits(run.stream()), reference[f"{case}.top"]
    attention = np.stack([run.attention(layer) for layer in reference["layers"]])
    return (
        np.abs(np.take_along_axis(logits, top, -1) - reference[f"{case}.logits"]).max(),
        np.abs(np.take_along_axis(softmax(logits), top, -1) - reference[f"{case}.chances"]).max(),
        np.abs(attention - reference[f"{case}.attention"]).max(axis=-1),
    )


@pytest.mark.parametrize("case", CASES)
def test_float32_equals_the_reference(model, float32, case):
    logits, chances, rows = errors(float32(model.name), case)
    # The reference itself rounds Pocket's scores, which reach 100,000, to about a hundredth.
    tolerance = 5e-4 if model.name == "gpt2" else 1e-2
    assert logits < tolerance
    assert chances < tolerance / 5
    assert rows.max() < tolerance


@pytest.mark.parametrize("case", CASES)
def test_packed_is_close_to_the_reference(model, case):
    _, chances, rows = errors(model, case)
    # Twelve tokens are too few for the bounds that prose is held to below, and edits magnify rounding.
    assert chances < 0.1
    assert rows.mean() < 0.015
    assert rows.max() < 0.15


@pytest.mark.parametrize("case", [case for case in CASES if case != "whole"])
def test_each_edit_in_the_fixtures_has_an_effect(model, case):
    reference = REFERENCE[model.name]
    assert np.abs(reference[f"{case}.attention"] - reference["whole.attention"]).max() > 0.1


def test_weights_kept_as_bytes_give_what_widened_ones_give(model):
    tokens = model.tokenize("A phone has less memory than a laptop")
    np.testing.assert_allclose(load_model(model.name).forecast(tokens), model.forecast(tokens), atol=1e-4)


def test_packing_keeps_its_accuracy_on_prose(model):
    chapters = [document for document in gather(DATA / "chapters") if document.number]
    lines = [
        line
        for chapter in chapters
        for block in chapter.blocks
        if block.kind == "prose"
        for line in block.lines
    ]
    fidelity = measure(
        model.name, " ".join(line for line in lines if not set(line) & set("{[#|")), limit=2040
    )
    assert fidelity.tokens == 2040
    assert fidelity.mean_kl <= 0.002
    assert fidelity.top_1 >= 0.95
    assert fidelity.close_rows >= 0.99


def test_gpt2_has_its_published_number_of_parameters():
    files = CHECKPOINTS["gpt2"].read()
    kept = sum(
        array.size for file, arrays in files.items() if file != "tokenizer" for array in arrays.values()
    )
    assert kept + (1024 - PLACES) * 768 == 124_439_808


def test_gpt2_gives_the_values_published_by_transformer_lens(float32):
    gpt2 = float32("gpt2")
    _, mary, john = gpt2.tokenize(" Mary John")
    milk = gpt2.tokenize("After John and Mary went to the store, John gave a bottle of milk to")
    assert gpt2.forecast(milk)[mary.id] == pytest.approx(0.7007, abs=1e-4)
    bag = gpt2.tokenize("When John and Mary went to the shops, John gave the bag to")
    logits = gpt2.logits(gpt2.run(bag).stream()[-1:])[0]
    assert logits[mary.id] - logits[john.id] == pytest.approx(3.337, abs=1e-3)
