"""The published checkpoints."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from glassloom.errors import BuildError

from .reading import Fetch, Files, read_gpt2, read_pocket
from .reading_encoders import read_dino, read_minilm, read_whisper


@dataclass(frozen=True)
class Checkpoint:
    repository: str
    revision: str
    maker: str
    licence: str  # its notice is in site/licences/
    reader: Callable[[Fetch], Files]
    sha256: Mapping[str, str]  # of each file that the reader needs

    def _fetch(self, file: str, afresh: bool) -> Path:
        from huggingface_hub import hf_hub_download  # slow to import, and seldom needed

        try:
            return Path(hf_hub_download(self.repository, file, revision=self.revision, force_download=afresh))
        except Exception as error:
            raise BuildError(
                f"Could not download {file} of {self.repository} from huggingface.co. "
                f"The first build needs a network connection.\n{error}"
            ) from error

    def download(self, file: str) -> Path:
        """The copy in Hugging Face's cache, or a new one if that is damaged."""
        for afresh in False, True:
            path = self._fetch(file, afresh)
            with path.open("rb") as content:
                if hashlib.file_digest(content, "sha256").hexdigest() == self.sha256[file]:
                    return path
        raise BuildError(
            f"{file} of {self.repository} arrived damaged from huggingface.co: its SHA-256 is not the pinned "
            "one. A filter on the network may be replacing it."
        )

    def read(self) -> Files:
        """The model at full precision. Each table is still in one piece."""
        return self.reader(self.download)


CHECKPOINTS = {
    "gpt2": Checkpoint(
        "openai-community/gpt2",
        "607a30d783dfa663caf39e06633721c8d4cfcd7e",
        "OpenAI",
        "MIT",
        read_gpt2,
        {
            "model.safetensors": "248dfc3911869ec493c76e65bf2fcf7f615828b0254c12b473182f0f81d3a707",
            "tokenizer.json": "8414cab924d8b9b33013f0d221c5862f365ee9be39c5c2bfae8a5a9e970478a6",
        },
    ),
    "pocket": Checkpoint(
        "EleutherAI/pythia-14m",
        "cf967c0a9a04383db6f7b1108d86b2962634b4ac",
        "EleutherAI",
        "Apache-2.0",
        read_pocket,
        {
            "model.safetensors": "116a02532db461f91386a5b20f942ff2c8d4de7341e21b55caafc3d7b25f49a1",
            "tokenizer.json": "870f4e2baa6b683221fa52004d5d6f40ab8c9d31961617304b78c910c2c3caf2",
        },
    ),
    "minilm": Checkpoint(
        "sentence-transformers/all-MiniLM-L6-v2",
        "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        "Sentence Transformers",
        "Apache-2.0",
        read_minilm,
        {
            "model.safetensors": "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
            "tokenizer.json": "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
        },
    ),
    "dino": Checkpoint(
        "facebook/dinov2-small",
        "ed25f3a31f01632728cabb09d1542f84ab7b0056",
        "Meta AI",
        "Apache-2.0",
        read_dino,
        {"model.safetensors": "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1"},
    ),
    "whisper": Checkpoint(
        "openai/whisper-tiny",
        "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
        "OpenAI",
        "Apache-2.0",
        read_whisper,
        {
            "generation_config.json": "a5d5325911f16e74001a72fa13d6e208eee51548f994646de1f4b4cc8b35b512",
            "model.safetensors": "7ebd0e69e78190ffe1438491fa05cc1f5c1aa3a4c4db3bc1723adbb551ea2395",
            "tokenizer.json": "27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566",
        },
    ),
}
