"""The models on this computer: downloaded, packed and kept in the cache on first use."""

import inspect
import io
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from glassloom.cache import made_once
from glassloom.digests import digest, digest_files
from glassloom.downloads import read_file, read_index, write_folder
from glassloom.paths import console
from instruments.kit.parameters import BadInputError, quoted, suggestion
from instruments.model import DESIGNS, make_model
from instruments.model.kernel import ZERO
from instruments.model.matrices import Packed
from instruments.model.weights import Weights
from instruments.runtime.bridge import read_arrays

from .checkpoints import CHECKPOINTS
from .packing import PACKERS
from .reading import Tensors, read_gpt2
from .reading_encoders import SAMPLES


def _npz(tensors: Tensors) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **tensors)
    return buffer.getvalue()


def _version(name: str) -> str:
    """Changes with whatever this model's packed files are made from."""
    checkpoint = CHECKPOINTS[name]
    makers: list[Any] = [checkpoint.reader, read_gpt2, PACKERS[name], _npz, write_folder]
    code = {Path(inspect.getfile(maker)) for maker in makers}
    samples = sorted(SAMPLES.glob(f"{name}/*"))
    layout = [str(ZERO), *Packed._fields, *(file.name for file in samples)]
    return digest(checkpoint.revision, digest_files([*code, *samples]), *layout)


VERSION = digest(*map(_version, CHECKPOINTS))


def packed_folder(name: str) -> Path:
    def make(folder: Path) -> None:
        repository = CHECKPOINTS[name].repository
        console.print(f"Fetching and packing {DESIGNS[name].title} ({repository}). This happens once.")
        checkpoint = CHECKPOINTS[name].read()
        write_folder(folder, ((file, _npz(tensors)) for file, tensors in PACKERS[name](checkpoint).items()))

    return made_once(name, _version(name), make)


@cache
def load_model(name: str, widen: bool = False) -> Any:
    """A model with the same packed weights as the browser gets. `widen` pays off over many runs."""
    if name not in DESIGNS:
        raise BadInputError(f"There is no model called {quoted(name)}. {suggestion(name, list(DESIGNS))}")
    folder = packed_folder(name)
    weights = Weights(name, read_index(folder), lambda file: read_arrays(read_file(folder, file)), widen)
    return make_model(weights)
