"""A checkpoint that is damaged in Hugging Face's cache, or on its way there."""

import huggingface_hub
import numpy as np
import pytest

from glassloom.errors import BuildError
from glassloom.models.checkpoints import CHECKPOINTS

POCKET = CHECKPOINTS["pocket"]


@pytest.fixture(params=["model.safetensors", "tokenizer.json"])
def damage(request, tmp_path, monkeypatch):
    """Spoils one file in the cache, and with `always` in every new download too. It can still be read."""
    whole = {file: POCKET.download(file) for file in POCKET.sha256}
    content = whole[request.param].read_bytes()
    if request.param == "tokenizer.json":
        content = content.replace(b'"h e"', b'"e h"')
    else:
        content = content[:2_000_000] + bytes(256_000) + content[2_256_000:]
    spoilt = tmp_path / request.param
    spoilt.write_bytes(content)

    def spoil(always):
        def download(repository, file, revision, force_download):
            return spoilt if file == request.param and (always or not force_download) else whole[file]

        monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)

    return spoil


def test_a_damaged_copy_is_fetched_again(damage):
    expected = POCKET.read()
    damage(always=False)
    np.testing.assert_equal(POCKET.read(), expected)


def test_one_that_arrives_damaged_again_is_named(damage):
    damage(always=True)
    with pytest.raises(BuildError, match="pythia-14m arrived damaged"):
        POCKET.read()
