"""A private copy of the `instruments` package, with some of its files changed."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib import import_module
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

import instruments


def file_of(module: str) -> str:
    """What a reader calls a module: `model/transformer.py` for `instruments.model.transformer`."""
    return module.removeprefix("instruments.").replace(".", "/") + ".py"


def original_source(file: str) -> str:
    """A file as the book has it, in whichever folder of instruments holds it."""
    paths = (Path(folder, file) for folder in instruments.__path__)
    return next(path for path in paths if path.is_file()).read_text(encoding="utf-8-sig")


def _swap(modules: Mapping[str, ModuleType]) -> dict[str, ModuleType]:
    """Put these in place of all the package's modules, and return those."""
    ours = [name for name in sys.modules if name.partition(".")[0] == "instruments"]
    taken = {name: sys.modules.pop(name) for name in ours}
    sys.modules.update(modules)
    return taken


class Overlay:
    """Every module is imported afresh, so no function, class or cache is shared with another overlay."""

    def __init__(self, changed: Mapping[str, str]) -> None:
        self.changed = changed
        root = ModuleType("instruments")
        root.__path__ = list(instruments.__path__)
        self._modules = {"instruments": root}

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Meanwhile, `import instruments.anything` gives this overlay's."""
        if sys.modules["instruments"] is self._modules["instruments"]:
            yield
            return
        finder: Any = self
        others = _swap(self._modules)
        sys.meta_path.insert(0, finder)
        try:
            yield
        finally:
            sys.meta_path.remove(finder)
            self._modules = _swap(others)

    def module(self, name: str) -> Any:
        with self.in_use():
            return import_module(f"instruments.{name}")

    # Python's import system calls the rest.

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        loader: Any = self
        mine = name.startswith("instruments.") and file_of(name) in self.changed
        return ModuleSpec(name, loader) if mine else None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        file = file_of(module.__name__)
        exec(compile(self.changed[file], file, "exec"), vars(module))
