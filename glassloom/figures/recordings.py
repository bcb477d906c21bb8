"""The states near a figure's presets, drawn by the build so that a click needs no Python.

`site/js/figure/recordings.js` is the other end.
"""

import html
import json
import re
from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any
from urllib.parse import parse_qsl

from instruments.kit.parameters import BadInputError, Choice, OnRequest, Slider, Switch, Whole
from instruments.runtime.catalogue import Instrument

from ..downloads import Download, compress
from ..output import Output
from .results import load_model, remembered, shown

State = dict[str, str]
Shown = dict[str, Any]
Bundle = tuple[list[list[str]], bytes]  # the states in it, and the file

# One click from a preset is always recorded. So is each further click, while all the states so far fit
# the instrument's RECORDED count. Round a phrase in the prose, they must fit NEAR_PHRASE too.
NEAR_PHRASE = 32
MOST_STOPS = 200  # of one slider
BUNDLE_BYTES = 300_000  # before compression, which takes it to about a tenth


def _toggled(members: str, member: str) -> str:
    chosen = set(filter(None, members.split(","))) ^ {member}
    return ",".join(sorted(chosen, key=lambda name: [int(number) for number in name.split(".")]))


def one_click(instrument: Instrument, figure: Shown) -> Iterator[State]:
    """Every state that one click on the drawing or the controls leads to."""
    state = figure["state"]
    for action, value in re.findall(r' data-(set|toggle|drag)="([^"]*)"', figure["drawing"]):
        pairs = parse_qsl(html.unescape(value), keep_blank_values=True)
        if action == "set":
            yield state | dict(pairs)
        elif action == "toggle":
            yield state | {name: _toggled(state[name], member) for name, member in pairs}
        elif value in figure["limits"]:  # a slider's stops come below, whether it is dragged or not
            low, high = figure["limits"][value]
            yield from (state | {value: str(number)} for number in range(low, high + 1)[:MOST_STOPS])
    for name, (kind, _) in instrument.parameters.items():
        if isinstance(kind, Choice):
            yield from (state | {name: option} for option in kind.options)
        elif isinstance(kind, Slider):
            yield from (state | {name: kind.write(stop)} for stop in kind.stops()[:MOST_STOPS])
        elif isinstance(kind, Switch) and not isinstance(kind, OnRequest):
            yield state | {name: "false" if state[name] == "true" else "true"}
        elif isinstance(kind, Whole):
            low, high = figure["limits"][name]
            yield from (
                state | {name: str(n)}
                for n in (int(state[name]) - 1, int(state[name]) + 1)
                if low <= n <= high
            )


def _around(instrument: Instrument, centre: State, preset: bool) -> Iterator[tuple[list[str], Shown]]:
    """The centre, then ring after ring of states, each ring one click further out."""
    ring, seen = {tuple(centre.values()): centre}, set[tuple[str, ...]]()
    budget = instrument.recorded if preset else min(instrument.recorded, NEAR_PHRASE)
    certain = 1 if preset else 0  # how many clicks out are recorded whatever the budget
    for clicks in count():
        if not ring or (clicks > certain and len(seen) + len(ring) > budget):
            return
        seen |= ring.keys()
        further: dict[tuple[str, ...], State] = {}
        for values, state in ring.items():
            try:
                figure = shown(instrument, instrument.read(state, load_model, firm=()))
            except BadInputError:  # a text can be too long for the other model's tokenizer
                continue
            yield list(values), figure
            further |= {tuple(near.values()): near for near in one_click(instrument, figure)}
        ring = {values: state for values, state in further.items() if values not in seen}


def _bundles(figures: Iterable[tuple[list[str], Shown]]) -> list[Bundle]:
    """Neighbouring states share most of their markup, so a bundle holds each piece of it once."""
    groups: list[tuple[list[list[str]], list[Shown], dict[str, int]]] = []
    for values, figure in figures:
        # A sound is large and shares nothing, so its state gets a file to itself.
        if not groups or "sound" in figure or sum(map(len, groups[-1][2])) > BUNDLE_BYTES:
            groups.append(([], [], {}))
        states, drawn, pieces = groups[-1]
        parts = re.split(r"(?=<(?:g|div|image|rect role)\b)", figure["drawing"])
        states.append(values)
        drawn.append(figure | {"drawing": [pieces.setdefault(part, len(pieces)) for part in parts]})
    return [(states, _packed({"pieces": list(pieces), "figures": drawn})) for states, drawn, pieces in groups]


def _packed(data: object) -> bytes:
    return compress(json.dumps(data, ensure_ascii=False, separators=(",", ":")).encode())


def record(output: Output, instrument: Instrument, presets: list[State], phrases: list[State]) -> Download:
    """Add the recordings for one figure. Returns their index."""
    index: list[tuple[Download, list[list[str]]]] = []

    def add(centre: State, preset: bool) -> None:
        question = ["recording", centre, preset]
        for states, packed in remembered(
            instrument, question, lambda: _bundles(_around(instrument, centre, preset))
        ):
            index.append((output.add_download(instrument.name, packed), states))

    for state in {tuple(state.values()): state for state in presets}.values():
        add(state, preset=True)
    for state in phrases:
        if not any(list(state.values()) in states for _, states in index):
            add(state, preset=False)
    return output.add_download(f"{instrument.name}-index", _packed(index))
