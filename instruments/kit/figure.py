"""What `draw` returns: one sentence, and panels that sit side by side or stack on a phone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from instruments.model import Array

from .actions import View, button, sets
from .markup import Child, Markup, join, tag
from .shapes import NARROW, WIDE
from .tables import Table


@dataclass(frozen=True)
class Figure:
    readout: Markup
    panels: Sequence[Markup]
    views: Sequence[View] = ()
    tables: Sequence[Table] = ()  # without any, the result's fields make some
    sound: Array | None = None  # what Listen plays, if not the sound as chosen: 16,000 samples a second


class Panel(Markup):
    noted: Callable[..., Markup]  # the same panel, with more entries in its legend


def panel(title: str, picture: Child, *legend: Child, full: bool = False, tools: Child = None) -> Markup:
    """A titled picture. It takes half of a wide figure, or all of it with `full`."""
    picture, legend = join(picture), tuple(map(join, legend))  # a generator could not be read again
    head = tag("div", tag("span", title), tools, class_="panel-title")
    foot = tag("div", legend, class_="legend") if legend else None
    made = Panel(tag("div", head, picture, foot, class_="panel full" if full else "panel"))
    made.noted = partial(panel, title, picture, *legend, full=full, tools=tools)
    return made


def with_notes(panels: Sequence[Markup], notes: Sequence[Sequence[Markup]]) -> list[Markup]:
    """The first list of notes joins the first panel's legend, and so on. The last panel takes any more."""
    noted = list(panels) or [Markup()]
    for place, entries in enumerate(notes):
        if entries:
            old = noted[place := min(place, len(noted) - 1)]
            noted[place] = old.noted(entries) if isinstance(old, Panel) else join(old, entries)
    return noted


def arranged(narrow: Child, wide: Child) -> list[Markup]:
    """Two arrangements of one thing, of which the page shows the one that fits."""
    return [tag("div", narrow, class_="narrow"), tag("div", wide, class_="wide")]


def both_widths(picture: Callable[[float], Child]) -> list[Markup]:
    """For a full panel: the picture drawn at a phone's width and at a wide figure's."""
    return arranged(picture(NARROW), picture(WIDE))


def key(swatch: str, meaning: Child) -> Markup:
    """One entry of a legend. `swatch` is bar, scale, hatch or before, with a hue if it is not indigo."""
    return tag("span", tag("i", class_=f"swatch {swatch}"), meaning)


def note(words: Child) -> Markup:
    """An entry of a legend that is only words."""
    return tag("span", words)


def sweep_button(offer: str) -> Markup:
    """An entry of a legend that asks for the slow work of a `sweep` parameter."""
    return note(button(offer, sets(offer, sweep=True)))
