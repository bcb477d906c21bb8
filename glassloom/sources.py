"""The code that "Show the code" opens."""

from .output import Output


def add_sources(output: Output) -> object:
    return None
