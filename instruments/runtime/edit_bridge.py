"""Runs code that a reader has edited. It takes the place of `Bridge` in a second, disposable worker."""

import ast
import io
import json
from collections.abc import Callable, Mapping
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

import numpy as np
from numpy.typing import NDArray

from instruments.kit.markup import plain

from .bridge import read_arrays
from .edit_errors import locate, require_numbers, require_shape
from .overlay import Overlay, file_of, original_source

Question = Mapping[str, Any]


class Variant:
    """The code with some files changed, or none, and models of its own over the bridge's weights."""

    def __init__(self, bridge: "EditBridge", changed: Mapping[str, str]) -> None:
        self.bridge, self.overlay = bridge, Overlay(changed)
        self.models: dict[str, Any] = {}
        self.compared = False  # whether its result is known to have the original's shape

    def model(self, name: str) -> Any:
        if name not in self.models:
            code, bridge = self.overlay.module("model"), self.bridge
            weights = code.Weights(name, bridge.files[name])
            for file, arrays in bridge.stored[name].items():
                weights.add(file, arrays)
            # To reuse the start of an earlier run is sound only under the book's own mask.
            doubted = any(file.startswith("model/") for file in self.overlay.changed)
            cache = self.overlay.module("model.cache").Cache(limit=0) if doubted else None
            self.models[name] = code.CLASSES[name](weights, cache=cache, on_block=bridge.on_block)
        return self.models[name]

    def read(self, question: Question) -> tuple[Any, Any]:
        with self.overlay.in_use():
            instrument = self.overlay.module("runtime.catalogue").find(question["instrument"])
            return instrument, instrument.read(question["settings"], self.model, question["firm"])

    def result(self, question: Question, /, **changes: object) -> Any:
        settings = question["settings"] | {name: plain(value) for name, value in changes.items()}
        instrument, reading = self.read({**question, "settings": settings})
        with self.overlay.in_use():
            return instrument.compute(reading)

    def show(self, question: Question, result: Any) -> dict[str, Any]:
        instrument, reading = self.read(question)
        with self.overlay.in_use():
            return instrument.show(reading, result, self.bridge.rude)


class Checked:
    """`yours` or `original` in a challenge's check: the core if it is called, and the names in one file."""

    def __init__(self, variant: Variant, question: Question) -> None:
        self._variant, self._question = variant, question

    def __call__(self, /, **changes: object) -> Any:
        return self._variant.result(self._question, **changes)

    def __getattr__(self, name: str) -> Any:
        module = self._question["edit"]["checked"].removesuffix(".py").replace("/", ".")
        return getattr(self._variant.overlay.module(module), name)


class Printer(io.TextIOBase):
    def __init__(self, on_print: Callable[[str], object]) -> None:
        self.on_print = on_print

    def write(self, text: str) -> int:
        self.on_print(text)
        return len(text)


def _redrawn(instrument: str, changed: Mapping[str, str]) -> bool:
    """Whether the reader has changed `draw`, and so may mean the result to have another shape."""
    file = file_of(instrument.replace("-", "_"))

    def draw(source: str) -> list[str]:
        return [ast.dump(node) for node in ast.parse(source).body if getattr(node, "name", "") == "draw"]

    return file in changed and draw(changed[file]) != draw(original_source(file))


class EditBridge:
    def __init__(
        self,
        files_by_model: str,
        rude: str,
        on_block: Callable[[int, int], object],
        on_print: Callable[[str], object],
    ) -> None:
        self.files: dict[str, list[str]] = json.loads(files_by_model)
        self.rude, self.on_block, self.printer = frozenset(rude.split()), on_block, Printer(on_print)
        self.stored: dict[str, dict[str, dict[str, NDArray[Any]]]] = {name: {} for name in self.files}
        self.original = Variant(self, {})
        self.edited = Variant(self, {})
        self.run = 0  # which press of Run made `edited`

    def add_file(self, model: str, file: str, content: bytes) -> None:
        arrays = self.stored[model][file] = dict(read_arrays(content))
        for array in arrays.values():
            array.flags.writeable = False  # every overlay shares them
        self.edited.models.pop(model, None)

    def answer(self, message: str) -> str:
        question = json.loads(message)
        changed, run = question["edit"]["files"], question["edit"]["run"]
        if (changed, run) != (self.edited.overlay.changed, self.run):
            self.edited, self.run = Variant(self, changed), run
        printer: Any = self.printer
        try:
            with redirect_stdout(printer), redirect_stderr(printer), np.errstate(all="ignore"):
                return json.dumps(self._reply(question), allow_nan=False)
        except BaseException as error:  # exit() too
            return json.dumps(self._refusal(error))
        finally:
            self.original.models.clear()  # to spare the memory

    def _reply(self, question: Question) -> dict[str, Any]:
        if checks := question["edit"].get("checks"):
            return {"passed": [self._passes(check, question) for check in checks]}
        if not question["draw"]:
            instrument, reading = self.edited.read(question)
            return instrument.describe(reading)
        # The original goes first. So the weights are here before the reader's code starts, and it runs once.
        usual = None if self.edited.compared else self._usual(question)
        result = self.edited.result(question)
        if usual is not None and not _redrawn(question["instrument"], self.edited.overlay.changed):
            require_shape(result, usual)
        require_numbers(result)
        shown = self.edited.show(question, result)
        self.edited.compared = True
        return shown | {"same": usual is not None and shown == self.original.show(question, usual)}

    def _usual(self, question: Question) -> Any:
        """The original code's result, unless the settings suit only the edited code."""
        try:
            return self.original.result(question)
        except self.original.overlay.module("kit.parameters").BadInputError:
            return None

    def _passes(self, check: str, question: Question) -> bool:
        yours, original = Checked(self.edited, question), Checked(self.original, question)
        return bool(eval(check, {"np": np, "yours": yours, "original": original}))

    def _refusal(self, error: BaseException) -> dict[str, Any]:
        # Each overlay has classes of its own, so these are known by name.
        refused: Any = error
        if type(error).__name__ == "MissingFilesError":
            return {"missing": refused.files, "model": refused.model}
        if type(error).__name__ == "BadInputError":
            return {"problem": str(error)}
        return {"fault": locate(error, self.edited.overlay.changed)}
