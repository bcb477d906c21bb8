"""The lines of a `/// figure` block."""

import shlex

from instruments.kit.parameters import BadInputError, quoted, suggestion
from instruments.runtime.catalogue import Settings, find

from ..figures.figure import PageFigure
from ..settings import from_pairs
from .blocks import Block, at

OPTIONS = ["id", "title", "caption", "covered", "preset"]


def words_of(text: str) -> list[str]:
    """Split at spaces, as a shell does, except that an apostrophe is only an apostrophe."""
    splitter = shlex.shlex(text, posix=True)
    splitter.whitespace_split, splitter.commenters, splitter.quotes = True, "", '"'
    try:
        return list(splitter)
    except ValueError as error:
        raise BadInputError(f"{quoted(text)} has a quotation mark or a backslash left open.") from error


def read_figure(block: Block) -> PageFigure:
    with at(block.file, block.line):
        instrument = find(block.argument)
    valid = [*instrument.parameters, *instrument.views, *OPTIONS]
    given: dict[str, tuple[int, str]] = {}
    presets: list[tuple[int, str]] = []
    for number, line in block.numbered():
        name, colon, value = (part.strip() for part in line.partition(":"))
        with at(block.file, number):
            if not colon:
                raise BadInputError("Each line of a figure is written name: value.")
            if name not in valid:
                raise BadInputError(
                    f"{instrument.name} has no setting {quoted(name)}. {suggestion(name, valid)}"
                )
            if name in given:
                raise BadInputError(f"“{name}” is set twice.")
            if name == "covered" and value not in ("true", "false"):
                raise BadInputError("“covered” must be true or false.")
            if name == "id" and not (value.isidentifier() and value.isascii()):
                raise BadInputError("An id is one word of letters, digits and underscores.")
        if name == "preset":
            presets.append((number, value))
        else:
            given[name] = number, value

    options = {name: given.pop(name)[1] for name in OPTIONS if name in given}
    id = options.get("id", instrument.name.replace("-", "_"))
    figure = PageFigure(
        instrument, id, options.get("title", instrument.title), caption=options.get("caption", "")
    )
    figure.covered = options.get("covered") == "true"
    for name in sorted(given, key=valid.index):  # one at a time, to blame the right line
        figure.settings = {**figure.settings, name: given[name][1]}
        with at(block.file, given[name][0]):
            figure.whole(figure.settings)
    for number, line in presets:
        label, _, changes = line.partition("|")
        with at(block.file, number):
            named = from_pairs(words_of(changes))
            settings: Settings = figure.varied(None, named)
            figure.whole(settings)
        figure.presets[label.strip()], figure.named[label.strip()] = settings, named
    return figure
