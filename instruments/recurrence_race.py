"""Race a recurrent network against attention, and watch its first token fade (a simulation)."""

import math
from dataclasses import dataclass, field
from typing import Annotated

import numpy as np

from instruments.kit.actions import View, sets
from instruments.kit.charts import Scale, axes
from instruments.kit.figure import Figure, key, note, panel
from instruments.kit.markup import Child, Markup
from instruments.kit.parameters import Choice, Seed, Slider
from instruments.kit.shapes import HALF, group, path, pixels, rect, svg, text
from instruments.kit.tables import Table, significant, table
from instruments.kit.words import counted, percent, say, strong
from instruments.model import Array

TITLE = "The race (a simulation)"
PRESETS: dict[str, dict[str, object]] = {
    "A team of 16": {},
    "One processor": {"processors": 1},
    "A crowd": {"length": 16, "processors": 256},
    "A wild note": {"length": 16, "strength": 4, "first": "memory"},
}
TEAMS = ("1", "4", "16", "64", "256")
SIZE, TEXTS, NUDGE = 32, 64, 1e-6  # numbers in the note, random texts tried, and the size of the change

Length = Annotated[int, Slider("Tokens", 2, 16)]
Processors = Annotated[str, Choice("Processors", TEAMS)]
Strength = Annotated[float, Slider("Note strength", 0.5, 4, 0.5)]
First = Annotated[str, Choice("Show first", ("race", "memory"))]


@dataclass(frozen=True)
class Race:
    length: int
    processors: int
    first: str  # the panel that leads the figure, and that the readout describes
    recurrent: list[int]  # [token]: the tick on which each job is done, from 1
    attention: list[int]  # [pair]: the same, for the masked square row by row
    influence: list[float]  # [token]: how far a nudge to the first token moves each note; the first is 1
    traces: Array = field(repr=False)  # [token, size]: that change, number by number, in one text


def schedule(waits_for: list[int | None], processors: int) -> list[int]:
    """The tick on which each job is done. On a tick, each processor does one job that is not waiting."""
    done: dict[int, int] = {}
    tick = 0
    while len(done) < len(waits_for):
        tick += 1
        ready = [
            job for job, need in enumerate(waits_for) if job not in done and (need is None or need in done)
        ]
        done |= dict.fromkeys(ready[:processors], tick)
    return [done[job] for job in range(len(waits_for))]


def recur(inputs: Array, weights: Array) -> Array:
    """A recurrent network: each note is made from the last note and one new token."""
    notes = [np.zeros_like(inputs[0])]
    for token in inputs:  # this loop cannot be shared out
        notes.append(np.tanh(notes[-1] @ weights + token))
    return np.stack(notes[1:])  # [token, text, size]


def fading(length: int, strength: float, seed: int) -> Array:
    """Nudge the first token. Each note's move [token, text, size], where the first is 1 long."""
    random = np.random.default_rng(seed)
    weights = random.normal(0, strength / math.sqrt(SIZE), (SIZE, SIZE))
    nudge = random.normal(0, NUDGE, (TEXTS, SIZE))
    inputs = random.normal(0, 0.5, (length, TEXTS, SIZE))
    nudged = np.concatenate([inputs[:1] + nudge, inputs[1:]])
    moved = recur(nudged, weights) - recur(inputs, weights)
    return np.asarray(moved / np.linalg.norm(moved[0], axis=-1, keepdims=True))


def recurrence_race(
    length: Length = 12,
    processors: Processors = "16",
    strength: Strength = 1,
    seed: Seed = 0,
    first: First = "race",
) -> Race:
    """Share out the jobs of both networks among the processors, and follow a nudge to the first token."""
    team, moved = int(processors), fading(length, strength, seed)
    chain = schedule([None, *range(length - 1)], team)  # each token waits for the one before
    pairs = schedule([None] * (length * (length + 1) // 2), team)  # no pair waits for another
    influence = np.median(np.linalg.norm(moved, axis=-1), axis=1)  # [token]
    return Race(length, team, first, chain, pairs, influence.tolist(), moved[:, 0])


HEIGHT = 414  # of both pictures


def job(x: float, y: float, width: float, height: float, tick: int, clock: View, hue: str = "") -> Markup:
    shades = clock.shades(0 if now < tick else 1 if now == tick else 0.3 for now in range(clock.count))
    number = text(x + width / 2, y + height / 2, tick, "middle", 10)
    return group(rect(x, y, width, height), number, shades, class_=f"cell {hue}")


def progress(ticks: list[int], now: int, processors: int) -> str:
    if now >= max(ticks):
        return f"finished on tick {max(ticks)}"
    return f"tick {now}: {ticks.count(now)} of {processors} busy"


def track(result: Race, clock: View) -> Markup:
    n, left, top, tall = result.length, 20, 136, 216
    first, second, teams = 12, 104, 396  # the heights of the three headings
    wide, high = 55, 30  # of a button
    pitch, drop = (HALF - left) / n, tall / n
    drawn: list[Child] = [
        text(0, first, f"Recurrent: {counted(n, 'job')}", "ink bold", 13),
        text(left, 72, f"first token to last: {counted(n - 1, 'hop')}", size=11),
        text(0, second, f"Attention: {len(result.attention)} jobs", "ink bold", 13),
        text(left, top - 11, "token looked at →", size=11),
        text(7, top + tall / 2, "← token that looks", "middle", 11, turn=-90),
        path("M", left + pitch / 2, top + tall + 1, "v", 11, "h", 8, kind="line neutral", thickness=1),
        text(left + pitch / 2 + 12, top + tall + 12, "first token to last: 1 hop", size=11),
    ]
    gap = max(7, pitch / 4)
    for place, tick in enumerate(result.recurrent):
        x = left + place * pitch
        drawn.append(job(x, 30, pitch - gap, 28, tick, clock, "neutral"))
        if place:
            drawn.append(
                path("M", x - gap / 2 - 1.5, 40, "l", 3, 4, "l", -3, 4, kind="line neutral", thickness=1.4)
            )
    for row, column, tick in zip(*np.tril_indices(n), result.attention, strict=True):
        drawn.append(job(left + column * pitch, top + row * drop, pitch - 2, drop - 1.5, tick, clock))
    for now in range(clock.count):
        lanes = [(first, result.recurrent), (second, result.attention)]
        states = [text(HALF, y, progress(ticks, now, result.processors), "end") for y, ticks in lanes]
        drawn.append(group(states, clock.only(now)))
    drawn.append(text(0, teams, "Processors", "ink"))
    for index, team in enumerate(TEAMS):
        x = 80 + index * (wide + 6)
        choose = sets(counted(int(team), "processor"), int(team) == result.processors, processors=team)
        face = rect(x, teams - high / 2, wide, high), text(x + wide / 2, teams, team, "middle")
        drawn.append(group(face, choose, class_="cell"))
    return svg(HALF, HEIGHT, "The jobs of both networks, and the tick on which each is done", drawn)


def fade_picture(result: Race) -> Markup:
    n, left, tallest = result.length, 44, max(result.influence)
    x, y = Scale(0.5, n + 0.5, left, HALF), Scale(0, tallest, 376, 190)
    levels = {0: "0", tallest: f"{tallest:.3g}" if tallest < 100 else f"{tallest:,.0f}"} | (
        {1: "1"} if 1.2 < tallest < 12 else {}
    )
    marks: dict[float, str] = {place: str(place) for place in range(1, n + 1)}
    shades = np.sqrt(np.abs(result.traces.T) / np.abs(result.traces).max())  # [size, token]
    pitch, top, tall = (HALF - left) / n, 30, 116
    drawn: list[Child] = [
        text(0, 12, "What a nudge to token 1 does to each note", "ink bold", 13),
        text(left - 12, top + tall / 2, f"a note’s {SIZE} numbers", "middle", 11, turn=-90),
        rect(left, top, HALF - left, tall, "track"),
        pixels(left, top, HALF - left, tall, shades),
        axes(x, y, "the note after each token", "how much the whole note changes", marks, levels),
    ]
    for place, size in enumerate(result.influence, 1):
        drawn.append(rect(x(place) - pitch * 0.4, y(size), pitch * 0.8, y(0) - y(size), "bar"))
    return svg(HALF, HEIGHT, "How much the first token changes each later note", drawn)


def tables(result: Race) -> list[Table]:
    ticks, places = range(1, max(result.recurrent + result.attention) + 1), range(1, result.length + 1)
    busy = {
        "tick": ticks,
        "recurrent jobs done": [result.recurrent.count(tick) for tick in ticks],
        "attention jobs done": [result.attention.count(tick) for tick in ticks],
    }
    memory = {"note after token": places, "change (the first is 1)": significant(result.influence)}
    return [
        table(f"The race, with {counted(result.processors, 'processor')} each", busy),
        table("How much a nudge to token 1 changes each whole note", memory),
    ]


def draw(result: Race, tick: int = -1) -> Figure:
    recurrent, attention = max(result.recurrent), max(result.attention)
    clock = View("tick", max(recurrent, attention) + 1, min(recurrent, attention) if tick < 0 else tick)
    last = result.influence[-1]
    times = say(
        "With {} each, the recurrent network takes {} and attention takes {}.",
        counted(result.processors, "processor"),
        strong(counted(recurrent, "tick")),
        strong(str(attention)),
    )
    trace = say(
        "By note {}, the nudge to token 1 has {} to {} its size.",
        result.length,
        "faded" if last < 1 else "grown",
        strong(f"{percent(last)} of" if last < 2 else f"{last:,.0f} times"),
    )
    jobs = [key("bar", "at work"), key("before", "done"), note("A box’s number is its tick.")]
    fade = [key("scale", "how much one number changes"), note("Not trained.")]
    panels = [
        panel("Run the clock", track(result, clock), *jobs, tools=clock.player("tick")),
        panel("The recurrent network’s memory", fade_picture(result), *fade),
    ]
    if result.first == "race":
        return Figure(times, panels, [clock], tables(result))
    return Figure(trace, panels[::-1], [clock], tables(result)[::-1])
