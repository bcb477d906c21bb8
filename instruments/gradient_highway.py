"""A simulation: send the learning signal down two untrained towers, one with a stream and one without."""

import math
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from instruments.kit.actions import View
from instruments.kit.charts import Scale, axes, line
from instruments.kit.figure import Figure, key, note, panel
from instruments.kit.markup import Child, Markup
from instruments.kit.parameters import Seed, Slider, Switch
from instruments.kit.shapes import HALF, dot, group, path, rect, svg, text
from instruments.kit.tables import Table, significant, table
from instruments.kit.words import counted, say, strong
from instruments.model import Array

TITLE = "The road back down (a simulation)"
PRESETS = {
    "Gentle blocks": {},
    "Strong blocks": {"strength": 1.5},
    "Strong blocks, with LayerNorm": {"strength": 1.5, "norm": True},
}
WIDTH, INNER = 64, 256

Blocks = list[tuple[Array, Array]]  # each block's two tables: [inner, width] and [width, inner]


@dataclass(frozen=True)
class Highway:
    """The gradient's size after going down through 0, 1, 2, ... blocks. It starts at 1."""

    plain: list[float]
    residual: list[float]


def random_blocks(depth: int, strength: float, dice: np.random.Generator) -> Blocks:
    """Scaled so that a block's output is about `strength` times the size of its input."""
    return [
        (
            dice.normal(0, math.sqrt(2 / WIDTH), (INNER, WIDTH)),
            dice.normal(0, strength / math.sqrt(INNER), (WIDTH, INNER)),
        )
        for _ in range(depth)
    ]


def gradients(blocks: Blocks, x: Array, gradient: Array, residual: bool, norm: bool) -> list[Array]:
    """Send x [width] up the tower, then `gradient` [width] back down. The top comes first."""
    remembered = []
    for widen, narrow in blocks:
        spread = x.std() if norm else 1.0
        read = (x - x.mean()) / spread if norm else x
        neurons = np.maximum(widen @ read, 0)  # [inner]
        remembered.append((read, spread, neurons > 0))
        x = x + narrow @ neurons if residual else narrow @ neurons
    found = [gradient]
    for (widen, narrow), (read, spread, fired) in zip(blocks[::-1], remembered[::-1], strict=True):
        through = (gradient @ narrow * fired) @ widen  # [width]: the chain rule, through the block
        if norm:
            through = (through - through.mean() - read * (through * read).mean()) / spread
        gradient = gradient + through if residual else through  # the stream is this one addition
        found.append(gradient)
    return found


def gradient_highway(
    depth: Annotated[int, Slider("Blocks", 4, 48, 4)] = 24,
    strength: Annotated[float, Slider("Block strength", 0.1, 1.5, 0.1)] = 0.5,
    norm: Annotated[bool, Switch("LayerNorm")] = False,
    seed: Seed = 0,
) -> Highway:
    """Send one gradient down the same random blocks twice: without a stream, and with one."""
    dice = np.random.default_rng(seed)
    x, top = dice.normal(size=(2, WIDTH))
    blocks, top = random_blocks(depth, strength, dice), top / np.linalg.norm(top)
    plain, residual = (gradients(blocks, x, top, stream, norm) for stream in (False, True))
    return Highway(*(np.linalg.norm(each, axis=1).tolist() for each in (plain, residual)))


FAINTEST, LOUDEST = 1e-9, 1e9  # the ends of the pictures' scales
TICKS = {1e-9: "÷ billion", 1e-6: "÷ million", 1e-3: "÷ 1,000", 1: "same", 1e3: "× 1,000"}
TICKS |= {1e6: "× million", 1e9: "× billion"}
HEIGHT = 380  # of both pictures


def in_words(size: float) -> str:
    """How a gradient compares with the one that set out, to two figures."""
    factor, way = (size, "stronger") if size > 1 else (1 / size, "weaker")
    if factor < 1.05:
        return "about the same"
    factor = float(f"{factor:.2g}")
    if factor >= 1e12:
        return f"over a trillion times {way}"
    unit, name = (1e9, " billion") if factor >= 1e9 else (1e6, " million") if factor >= 1e6 else (1, "")
    return f"{factor / unit:,g}{name} times {way}"


def towers(result: Highway, passed: View) -> Markup:
    """The gradient as a river: through the blocks on the left, and past them on the right."""
    depth = passed.count - 1
    y, half = Scale(0, depth, 44, 352), Scale(FAINTEST * 1e3, LOUDEST / 1e3, 0.15, 36, log=True)
    pitch = y(1) - y(0)
    height = min(pitch * 0.5, 22)
    drawn: list[Child] = [text(8, 198, "← the message travels down", "middle", turn=-90)]
    sides = [
        ("No stream", result.plain, 106, -46, "changed"),
        ("With a stream", result.residual, 258, 48, ""),
    ]
    for name, sizes, x, beside, hue in sides:
        left = [n for step, size in enumerate(sizes) for n in (x - half(size), y(step))]
        right = [n for step, size in reversed(list(enumerate(sizes))) for n in (x + half(size), y(step))]
        middles = [y(step + 0.5) for step in range(depth)]
        drawn += [
            text(x + max(beside, 0) / 2, 10, name, f"middle share {hue}", 13),
            text(x, 32, "top", "middle", 11),
            text(x, 366, "bottom", "middle", 11),
            [path("M", x, middle, "h", beside, kind="wire") for middle in middles if beside > 0],
            path("M", *left, *right, "Z", kind=f"bar {hue}"),
            [
                rect(x + beside, middle - height / 2, 60 if beside > 0 else 92, height, "outline neutral")
                for middle in middles
            ],
        ]
    for step in range(passed.count):
        choice, tall = passed.picks(step, f"After {counted(step, 'block')}"), min(pitch, 14)
        drawn.append(rect(30, y(step) - tall / 2, HALF - 34, tall, "ring", choice))
    return svg(HALF, HEIGHT, "Two towers, and the size of the message in each", drawn)


def chart(result: Highway, passed: View) -> Markup:
    steps = range(passed.count)
    x, y = Scale(0, steps[-1], 64, HALF - 12), Scale(FAINTEST, LOUDEST, 340, 30, log=True)
    marked: dict[float, str] = {step: str(step) for step in steps[:: steps[-1] // 4]}
    drawn: list[Child] = [axes(x, y, "blocks passed on the way down", "size of the message", marked, TICKS)]
    for sizes, hue in ((result.plain, "changed"), (result.residual, "")):
        seen = [step for step in steps if FAINTEST <= sizes[step] <= LOUDEST]
        drawn.append(line(x, y, seen, [sizes[step] for step in seen], f"{hue} dashed" if hue else ""))
        drawn += [dot_at(x(step), y(sizes[step]), hue, passed, step) for step in seen]
    return svg(HALF, HEIGHT, "The size of the gradient by depth", drawn)


def dot_at(x: float, y: float, hue: str, passed: View, step: int) -> Markup:
    return group(dot(x, y, 7, "bar gold"), dot(x, y, 4, f"bar {hue}"), passed.only(step))


def tables(result: Highway) -> list[Table]:
    sizes = {
        "blocks passed": range(len(result.plain)),
        "size with no stream": significant(result.plain),
        "size with a stream": significant(result.residual),
    }
    return [table("The message on its way down, starting at size 1", sizes)]


def draw(result: Highway, passed: int = -1) -> Figure:
    steps = View("passed", len(result.plain), passed)
    sentences = [say("At the top, the same message sets off down both towers.")] + [
        say(
            "{} down, the message is {} with no stream, and {} with one.",
            counted(step, "block"),
            strong(in_words(result.plain[step]), changed=True),
            strong(in_words(result.residual[step])),
        )
        for step in range(1, steps.count)
    ]
    panels = [
        panel(
            "Tap a level",
            towers(result, steps),
            note("Both have the same random blocks. A slightly wider band is a much stronger message."),
            tools=steps.player("block"),
        ),
        panel(
            "How much arrives?",
            chart(result, steps),
            key("changed", "no stream"),
            key("bar", "with a stream"),
            note("Each grid line stands for 1,000 times the one below."),
        ),
    ]
    return Figure(steps.says(sentences), panels, [steps], tables(result))
