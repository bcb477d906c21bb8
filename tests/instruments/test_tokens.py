import numpy as np
import pytest

from glassloom import models
from glassloom.figures.results import load_model, result_of
from instruments.model import Model
from instruments.model.matrices import Plain
from instruments.model.weights import MissingFilesError, Weights
from instruments.runtime.catalogue import find
from instruments.tokens import cosines, tokens


def test_ids_are_gpt2s_published_ones() -> None:
    result = result_of(find("tokens"), {"text": "Hello world"})
    assert result.ids == [50256, 15496, 995]
    assert result.vocabulary == 50257


def test_cosine_measures_direction_and_not_length() -> None:
    rows = np.array([[6.0, 8.0], [-4.0, 3.0], [-3.0, -4.0], [1.0, 0.0], [0.0, 0.0]])
    alike = cosines(np.array([3.0, 4.0]), Plain(rows), np.linalg.norm(rows, axis=1))
    assert alike == pytest.approx([1, 0, -1, 0.6, 0])


@pytest.mark.parametrize("widen", [True, False])
def test_neighbours_match_a_search_of_the_whole_table(widen: bool) -> None:
    model = load_model("pocket")
    result = tokens(load_model("pocket", widen=widen), "a king", 2)
    table = model.weights.arrays("embed-0")["table"].astype(float)
    unit = table / np.linalg.norm(table, axis=1, keepdims=True)
    alike = unit @ unit[result.ids[2]]
    nearest = np.argsort(-alike)[1:9]
    assert [neighbour.id for neighbour in result.neighbours] == nearest.tolist()
    assert [neighbour.cosine for neighbour in result.neighbours] == pytest.approx(alike[nearest], abs=1e-5)


@pytest.mark.parametrize("name", ["gpt2", "pocket"])
def test_packed_weights_find_other_days_near_tuesday(name: str) -> None:
    result = tokens(models.load_model(name), "On Tuesday", 2)
    assert {neighbour.token for neighbour in result.neighbours[:3]} == {" Monday", " Wednesday", " Thursday"}


def test_it_needs_only_the_tokenizer_and_the_embedding() -> None:
    stored = models.load_model("pocket").weights
    weights = Weights("pocket", stored.files)
    weights.add("tokenizer", stored.arrays("tokenizer"))
    with pytest.raises(MissingFilesError) as missing:
        tokens(Model(weights), "a king", 2)
    assert missing.value.files == ["embed-0"]
    weights.add("embed-0", stored.arrays("embed-0"))
    assert tokens(Model(weights), "a king", 2).neighbours[0].token == " prince"
