"""A model's files, and the weights in them. `docs/models.md` describes the format."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .arithmetic import Array, Linear, Matrix, Norm
from .matrices import Packed, Plain, Stacked

Arrays = Mapping[str, NDArray[Any]]


class MissingFilesError(Exception):
    """A run needs files that have not arrived. The page fetches them and asks again."""

    def __init__(self, model: str, files: list[str]) -> None:
        super().__init__(f"{model} needs {', '.join(files)}")
        self.model, self.files = model, files


class Weights:
    def __init__(
        self,
        model: str,
        files: Iterable[str],
        read: Callable[[str], Arrays] | None = None,
        widen: bool = False,
    ) -> None:
        """With `read`, files are opened when first needed. Without, they must be handed to `add`.

        `widen` unpacks to float32 once, which takes four times the memory and speeds up later runs.
        """
        self.model, self.files, self._read, self._widen = model, list(files), read, widen
        self._arrays: dict[str, dict[str, NDArray[Any]]] = {}

    def add(self, file: str, stored: Arrays) -> None:
        arrays: dict[str, NDArray[Any]] = {
            name: a.astype(np.float32 if a.dtype == np.float16 else a.dtype, order="C", copy=False)
            for name, a in stored.items()
        }
        if self._widen:
            for name in [name.removesuffix(".codes") for name in arrays if name.endswith(".codes")]:
                arrays[name] = Packed(*(arrays.pop(f"{name}.{f}") for f in Packed._fields)).rows(slice(None))
        self._arrays[file] = arrays

    def require(self, files: Iterable[str]) -> None:
        missing = [file for file in dict.fromkeys(files) if file not in self._arrays]
        if self._read:
            for file in missing:
                self.add(file, self._read(file))
        elif missing:
            raise MissingFilesError(self.model, missing)

    def arrays(self, file: str) -> Arrays:
        self.require([file])
        return self._arrays[file]

    def parts(self, table: str) -> list[str]:
        """The files that hold a large table, in order."""
        return [file for file in self.files if file.rpartition("-")[0] == table]

    def table(self, table: str) -> Matrix:
        files = self.parts(table)
        self.require(files)
        height = int(self.arrays(files[0])["height"])
        return Stacked([self.matrix(file, "table") for file in files], height)

    def matrix(self, file: str, name: str) -> Matrix:
        arrays = self.arrays(file)
        if name in arrays:
            return Plain(arrays[name])
        return Packed(*(arrays[f"{name}.{field}"] for field in Packed._fields))

    def vector(self, file: str, name: str) -> Array:
        return self.arrays(file)[name]

    def linear(self, file: str, name: str) -> Linear:
        return Linear(self.matrix(file, f"{name}.weight"), self.vector(file, f"{name}.bias"))

    def norm(self, file: str, name: str, epsilon: float) -> Norm:
        return Norm(self.vector(file, f"{name}.weight"), self.vector(file, f"{name}.bias"), epsilon)
