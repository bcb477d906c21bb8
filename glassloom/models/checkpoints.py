"""The published checkpoints."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from safetensors import SafetensorError

from glassloom.errors import BuildError

from .reading import Fetch, Files, read_gpt2, read_pocket
from .reading_encoders import read_dino, read_minilm, read_whisper

UNREADABLE = (SafetensorError, ValueError)


@dataclass(frozen=True)
class Checkpoint:
    repository: str
    revision: str
    maker: str
    licence: str  # its notice is in site/licences/
    reader: Callable[[Fetch], Files]

    def download(self, file: str, afresh: bool = False) -> Path:
        from huggingface_hub import hf_hub_download  # slow to import, and seldom needed

        try:
            return Path(hf_hub_download(self.repository, file, revision=self.revision, force_download=afresh))
        except Exception as error:
            raise BuildError(
                f"Could not download {file} of {self.repository} from huggingface.co. "
                f"The first build needs a network connection.\n{error}"
            ) from error

    def read(self) -> Files:
        """The model at full precision. Each table is still in one piece."""
        with suppress(*UNREADABLE):  # the copy in Hugging Face's cache may be damaged
            return self.reader(self.download)
        try:
            return self.reader(partial(self.download, afresh=True))
        except UNREADABLE as error:
            raise BuildError(
                f"{self.repository} arrived damaged from huggingface.co ({error}). "
                "A filter on the network may be replacing it."
            ) from error


CHECKPOINTS = {
    "gpt2": Checkpoint(
        "openai-community/gpt2", "607a30d783dfa663caf39e06633721c8d4cfcd7e", "OpenAI", "MIT", read_gpt2
    ),
    "pocket": Checkpoint(
        "EleutherAI/pythia-14m",
        "cf967c0a9a04383db6f7b1108d86b2962634b4ac",
        "EleutherAI",
        "Apache-2.0",
        read_pocket,
    ),
    "minilm": Checkpoint(
        "sentence-transformers/all-MiniLM-L6-v2",
        "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        "Sentence Transformers",
        "Apache-2.0",
        read_minilm,
    ),
    "dino": Checkpoint(
        "facebook/dinov2-small",
        "ed25f3a31f01632728cabb09d1542f84ab7b0056",
        "Meta AI",
        "Apache-2.0",
        read_dino,
    ),
    "whisper": Checkpoint(
        "openai/whisper-tiny",
        "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
        "OpenAI",
        "Apache-2.0",
        read_whisper,
    ),
}
