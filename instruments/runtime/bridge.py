"""The Python end of the page's worker. `site/js/messages.d.ts` lists what passes between them."""

import io
import json
from collections.abc import Callable
from typing import Any

import numpy as np

from instruments.kit.parameters import BadInputError
from instruments.model import make_model
from instruments.model.weights import Arrays, MissingFilesError, Weights

from .catalogue import find


def read_arrays(content: bytes) -> Arrays:
    """What one file of weights holds."""
    return np.load(io.BytesIO(content))


class Bridge:
    def __init__(self, files_by_model: str, rude: str, on_block: Callable[[int, int], object]) -> None:
        self.rude = frozenset(rude.split())
        self.models = {
            name: make_model(Weights(name, files), on_block)
            for name, files in json.loads(files_by_model).items()
        }

    def add_file(self, model: str, file: str, content: bytes) -> None:
        self.models[model].weights.add(file, read_arrays(content))

    def _only(self, name: str) -> Any:
        """A model. The others forget their runs, since a phone has room for one full cache."""
        for other in self.models.keys() - {name}:
            self.models[other].forget()
        return self.models[name]

    def answer(self, message: str) -> str:
        request = json.loads(message)
        try:
            instrument = find(request["instrument"])
            reading = instrument.read(request["settings"], self._only, request["firm"])
            if request["draw"]:
                reply = instrument.show(reading, instrument.compute(reading), self.rude)
            else:
                reply = instrument.describe(reading)
        except BadInputError as error:
            reply = {"problem": str(error)}
        except MissingFilesError as error:
            reply = {"missing": error.files, "model": error.model}
        return json.dumps(reply)
