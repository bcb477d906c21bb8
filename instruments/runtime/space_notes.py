"""What a figure tells a reader about the spaces, tabs and line breaks in their text."""

import re

from instruments.kit.figure import note
from instruments.kit.markup import Markup, tag
from instruments.kit.parameters import Known, Words
from instruments.kit.words import say, spelt_out

# All but a single plain space, unless that starts the text.
ODD = re.compile(r"\s{2,}|[^\S ]|^ ")
NAMES = {" ": "· is a space", "\t": "⇥ is a tab", "\n": "↵ is a line break"}
TRAILING = "Your text ends in a space (·). That is a token too, and it changes the forecast."
AROUND, LONGEST, MOST = 6, 28, 3  # characters each side of an odd space, in one stretch, and stretches shown


def _stretches(text: str) -> list[str]:
    """The parts of a text that hold its odd spaces."""
    spans: list[list[int]] = []
    for odd in ODD.finditer(text):
        start, end = max(odd.start() - AROUND, 0), odd.end() + AROUND
        if spans and start <= spans[-1][1] and end <= spans[-1][0] + LONGEST:
            spans[-1][1] = end
        else:
            spans.append([start, min(end, start + LONGEST)])
    return ["…" * (start > 0) + text[start:end] + "…" * (end < len(text)) for start, end in spans]


def _marked(stretches: list[str]) -> Markup:
    shown = stretches[:MOST]
    chips = [[" ", tag("bdi", spelt_out(stretch), class_="token")] for stretch in shown]
    meanings = ", ".join(name for space, name in NAMES.items() if space in "".join(shown))
    return say(
        "The model reads the spacing too:{}{}{}.",
        chips,
        " and more" if len(stretches) > MOST else None,
        f" ({meanings})" if meanings else None,
    )


def space_notes(kind: Words, text: str, known: Known) -> list[Markup]:
    """Legend entries that show what is hard to see in a text, or say that the model is not given it."""
    stretches, trailing = _stretches(text), text.endswith(" ")
    if not kind.is_read(known) or not (stretches or trailing):
        return []
    if dropped := kind.dropped(text, known):
        return [note(dropped)]
    marks = [note(_marked(stretches))] if stretches else []
    return [*marks, note(TRAILING)] if trailing else marks
