"""A checkpoint that is damaged in Hugging Face's cache, or on its way there."""

import huggingface_hub
import pytest

from glassloom.errors import BuildError
from glassloom.models.checkpoints import CHECKPOINTS

POCKET = CHECKPOINTS["pocket"]


@pytest.fixture(params=["model.safetensors", "tokenizer.json"])
def cut_short(request, tmp_path, monkeypatch):
    """Cuts one file short in the cache, and with `always` in every new download too."""
    whole = {file: POCKET.download(file) for file in ("model.safetensors", "tokenizer.json")}
    short = tmp_path / request.param
    short.write_bytes(whole[request.param].read_bytes()[:100_000])

    def cut(always):
        def download(repository, file, revision, force_download):
            return short if file == request.param and (always or not force_download) else whole[file]

        monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)

    return cut


def test_a_damaged_copy_is_fetched_again(cut_short):
    expected = POCKET.read()
    cut_short(always=False)
    files = POCKET.read()
    assert (files["embed"]["table"] == expected["embed"]["table"]).all()
    assert (files["tokenizer"]["merges"] == expected["tokenizer"]["merges"]).all()


def test_one_that_arrives_damaged_again_is_named(cut_short):
    cut_short(always=True)
    with pytest.raises(BuildError, match="pythia-14m arrived damaged"):
        POCKET.read()
