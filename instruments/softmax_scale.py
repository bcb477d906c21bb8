"""A simulation of why scores are divided by the square root of how many numbers a key holds."""

from dataclasses import dataclass

import numpy as np

from instruments.kit.actions import View
from instruments.kit.charts import Scale, axes, line
from instruments.kit.figure import Figure, key, note, panel
from instruments.kit.markup import Child, Markup
from instruments.kit.parameters import Seed
from instruments.kit.shapes import HALF, dot, group, rect, svg, text
from instruments.kit.tables import Table, percents, rounded, table
from instruments.kit.words import counted, percent, say, signed, strong
from instruments.model import Array
from instruments.model.arithmetic import softmax

TITLE = "Longer lists, wilder scores"
RECORDED = 8
PRESETS = {"64 numbers": {"doublings": 6}, "1 number": {"doublings": 0}, "1,024 numbers": {"doublings": 10}}
WIDTHS = [2**doublings for doublings in range(11)]
KEYS, ROLLS = 8, 300


@dataclass(frozen=True)
class Outcome:
    scores: Array  # [width, key], in the first roll
    weights: Array  # [width, key], in the first roll
    spread: Array  # [width]: the standard deviation of all the scores
    biggest: Array  # [width]: the largest weight, as the median of the rolls
    gradient: Array  # [width]: the size of softmax's gradient, as the median of the rolls


@dataclass(frozen=True)
class Scaling:
    widths: list[int]
    rolls: int
    raw: Outcome
    divided: Outcome


def gradient_size(weights: Array) -> Array:
    """How much the weights move when the scores are nudged: [..., key] -> [...]."""
    slopes = weights[..., :, None] * (np.eye(weights.shape[-1]) - weights[..., None, :])  # [weight, score]
    return np.linalg.norm(slopes, axis=(-2, -1))


def outcome(scores: Array) -> Outcome:
    weights = softmax(scores)  # [roll, width, key]
    biggest, gradient = np.median(weights.max(axis=-1), axis=0), np.median(gradient_size(weights), axis=0)
    return Outcome(scores[0], weights[0], scores.std(axis=(0, 2)), biggest, gradient)


def softmax_scale(seed: Seed = 0) -> Scaling:
    """Match random queries with random keys of every length, and share out the scores both ways."""
    dice, widths = np.random.default_rng(seed), np.array(WIDTHS)
    dots = np.empty((ROLLS, len(widths), KEYS))
    for roll in range(ROLLS):
        query = dice.standard_normal((widths[-1], 1))
        keys = dice.standard_normal((widths[-1], KEYS))
        dots[roll] = np.cumsum(query * keys, axis=0)[widths - 1]  # a short list is the start of a long one
    return Scaling(WIDTHS, ROLLS, raw=outcome(dots), divided=outcome(dots / np.sqrt(widths)[:, None]))


TIER = 168  # the height of each of a panel's two charts
LEFT, FLOOR = 44, TIER - 34  # where the bars start, and what they stand on
PITCH, BAR, TALLEST = (HALF - LEFT) / KEYS, 32, 94
SCORES = 12  # how far under the floor the scores are


def shares(scores: Array, weights: Array, top: float, title: str, hue: str) -> list[Child]:
    floor = top + FLOOR
    drawn: list[Child] = [text(0, top + 11, title, f"share {hue}", 13)]
    for index, (score, weight) in enumerate(zip(scores, weights, strict=True)):
        x, height = LEFT + (index + 0.5) * PITCH, max(1, TALLEST * weight)
        drawn += [
            rect(x - BAR / 2, floor - height, BAR, height, f"bar {hue}"),
            text(x, floor - height - 8, percent(weight), f"middle share {hue}", 11),
            text(x, floor + SCORES, signed(score, 1), "middle", 11),
        ]
    return drawn


def one_roll(result: Scaling, view: View) -> Markup:
    raw, divided = result.raw, result.divided
    lefts = [LEFT + (index + 0.5) * PITCH - BAR / 2 for index in range(KEYS)]
    tracks = [
        [
            text(0, floor - TALLEST / 2, "share"),
            text(0, floor + SCORES, "score"),
            [rect(x, floor - TALLEST, BAR, TALLEST, "track") for x in lefts],
        ]
        for floor in (FLOOR, TIER + FLOOR)
    ]
    frames = [
        group(
            shares(raw.scores[i], raw.weights[i], 0, f"{counted(width, 'number')}, not divided", "changed"),
            shares(divided.scores[i], divided.weights[i], TIER, f"Divided by {width**0.5:.3g}", ""),
            view.only(i),
        )
        for i, width in enumerate(result.widths)
    ]
    return svg(HALF, 2 * TIER, "The shares of eight keys, without and with the division", tracks, frames)


def trends(result: Scaling, view: View) -> Markup:
    widths, raw, divided = result.widths, result.raw, result.divided
    x = Scale(widths[0], widths[-1], 56, HALF - 18, log=True)
    ticks: dict[float, str] = {width: f"{width:,}" for width in widths[::2]}
    top, bottom = 28, TIER - 42
    biggest, gradient = Scale(0, 1, bottom, top), Scale(0, 0.5, TIER + bottom, TIER + top)
    across = "numbers in a query or key →"
    drawn: list[Child] = [
        axes(x, biggest, across, "the biggest share ↑", ticks, {at: percent(at) for at in (0, 0.5, 1)}),
        axes(
            x, gradient, across, "what a nudge can do (gradient) ↑", ticks, {0: "0", 0.25: "0.25", 0.5: "0.5"}
        ),
    ]
    for y, without, with_it in (
        (biggest, raw.biggest, divided.biggest),
        (gradient, raw.gradient, divided.gradient),
    ):
        for heights, kind in (without, "changed dashed"), (with_it, ""):
            drawn.append(line(x, y, widths, heights, kind))
            drawn += [dot(x(a), y(b), 3, f"bar {kind}") for a, b in zip(widths, heights, strict=True)]
        pitch = x(2) - x(1)
        for i, width in enumerate(widths):
            picks = view.picks(i, counted(width, "number"))
            left, right = max(x(width) - pitch / 2, x.start - 4), x(width) + pitch / 2  # clear of the labels
            drawn.append(rect(left, y.end - 7, right - left, y.start - y.end + 12, "ring", picks))
    return svg(HALF, 2 * TIER, "The biggest share and the gradient, against the width", drawn)


def describe(result: Scaling, index: int) -> Markup:
    undivided = strong(percent(result.raw.biggest[index]), changed=True)
    if result.widths[index] == 1:
        return say("With 1 number in each list, the luckiest key typically takes {}.", undivided)
    return say(
        "With {}, the luckiest key typically takes {}. Divide the scores by {}, and it takes {}.",
        counted(result.widths[index], "number"),
        undivided,
        f"{result.widths[index] ** 0.5:.3g}",
        strong(percent(result.divided.biggest[index])),
    )


def tables(result: Scaling) -> list[Table]:
    ways = {"not divided": result.raw, "divided": result.divided}
    typical, rolls = {"numbers in a list": result.widths}, []
    for name, way in ways.items():
        typical |= {
            f"biggest share, {name} (%)": percents(way.biggest),
            f"gradient, {name}": rounded(way.gradient, 4),
        }
        scores = {f"key {n}’s score": rounded(each) for n, each in enumerate(way.scores.T, 1)}
        weights = {f"key {n}’s share (%)": percents(each) for n, each in enumerate(way.weights.T, 1)}
        rolls.append(table(f"One roll, {name}", {"numbers in a list": result.widths, **scores, **weights}))
    return [table(f"Typical of {result.rolls} rolls", typical), *rolls]


def draw(result: Scaling, doublings: int = 6) -> Figure:
    view = View("doublings", len(result.widths), doublings)
    panels = [
        panel(
            "One roll of the dice",
            one_roll(result, view),
            note(f"A simulation: one random query meets {KEYS} random keys."),
            tools=view.player("length"),
        ),
        panel(
            f"Typical of {result.rolls} rolls · tap a length",
            trends(result, view),
            key("bar changed", "not divided (dashed)"),
            key("bar", "divided"),
        ),
    ]
    return Figure(
        view.says([describe(result, index) for index in range(view.count)]), panels, [view], tables(result)
    )
