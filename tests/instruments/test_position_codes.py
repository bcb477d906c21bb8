import math

import numpy as np
import pytest

from glassloom.figures.results import load_model
from instruments.kit.parameters import BadInputError
from instruments.model import Edits
from instruments.position_codes import position_codes, sinusoids
from instruments.runtime.catalogue import find


def test_the_waves_follow_the_papers_formula() -> None:
    angle = 37 / 10000 ** (2 * 5 / 512)
    assert sinusoids(40, 512)[37, 10:12] == pytest.approx([math.sin(angle), math.cos(angle)])


def test_the_likeness_of_waves_depends_only_on_distance() -> None:
    early, late = (position_codes(load_model("gpt2"), place).waves.likeness for place in (50, 200))
    np.testing.assert_allclose(early[:100], late[150:250], atol=1e-9)


def test_the_learned_codes_are_what_the_model_adds() -> None:
    model = load_model("gpt2")
    tokens = model.tokenize("one two three four five six seven eight nine ten eleven")
    added = model.run(tokens, until=0).embedded - model.run(tokens, Edits(positions=False), until=0).embedded
    learned = position_codes(model, 10).learned
    np.testing.assert_allclose(learned.threads[:, : len(tokens)], added[:, learned.numbers].T, atol=1e-5)
    cosine = added[10] @ added[2] / np.linalg.norm(added[10]) / np.linalg.norm(added[2])
    assert learned.likeness[2] == pytest.approx(cosine, abs=1e-5)


def test_a_model_with_no_table_is_refused() -> None:
    with pytest.raises(BadInputError, match="pocket"):
        find("position-codes").read({"model": "pocket"}, load_model)
