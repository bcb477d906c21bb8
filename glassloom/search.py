"""The index behind the search box."""

from .output import Output


def add_search(output: Output) -> None:
    pass
