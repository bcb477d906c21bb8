"""The instrument `my-idea` is the function `my_idea` of the module `instruments.my_idea`."""

import re
from functools import cache
from pathlib import Path

import instruments

NAME = re.compile("[a-z][a-z0-9]*(-[a-z0-9]+)*")


def core_of(name: str) -> str:
    return name.replace("-", "_")


def name_of(core: str) -> str:
    return core.replace("_", "-")


def module_of(name: str) -> str:
    return f"instruments.{core_of(name)}"


def file_of(module: str) -> Path | None:
    """Of a module inside `instruments`."""
    return _file_in(module, *instruments.__path__)


@cache
def _file_in(module: str, *folders: str) -> Path | None:
    top, *parts = module.split(".")
    stems = [Path(folder).resolve().joinpath(*parts) for folder in folders if top == "instruments" and parts]
    files = (file for stem in stems for file in (stem / "__init__.py", stem.with_suffix(".py")))
    return next(filter(Path.is_file, files), None)
