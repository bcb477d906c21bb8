"""The functions in this folder that tests evaluate in a page."""

from pathlib import Path


def script(name):
    return Path(__file__).with_name(name).read_text(encoding="utf-8").rstrip(";\n")
