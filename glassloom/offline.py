"""The pages and the service worker that let a reader keep the book."""

from collections.abc import Callable
from typing import Any

from .output import Output


def add_offline(output: Output, site: dict[str, Any], add_page: Callable[..., None]) -> None:
    pass
