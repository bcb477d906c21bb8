"""A `/// challenge` block: a task to do in a figure's code, and the test of it."""

from typing import Any

from .blocks import Block
from .prose import Prose


def read_challenge(block: Block, prose: Prose) -> dict[str, Any]:
    raise NotImplementedError
