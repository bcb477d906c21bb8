"""Whisper writes down a sound, and each token shows the stretch of it that the decoder listens to."""

import math
from dataclasses import dataclass, field
from typing import Annotated

import numpy as np

from instruments.kit.actions import View
from instruments.kit.charts import Scale
from instruments.kit.figure import Figure, both_widths, key, note, panel
from instruments.kit.markup import Child, Markup
from instruments.kit.media import Sound, Sounds
from instruments.kit.parameters import Choice, Models
from instruments.kit.sentence import Spot, lay_out, token_chip
from instruments.kit.shapes import HALF, NARROW, group, path, pixels, rect, shape, svg, text, token_text
from instruments.kit.tables import Table, percents, placed, rounded, table
from instruments.kit.words import RUNNING_TEXT, label, percent, say, strong
from instruments.model import Array, Token
from instruments.model.spectrogram import RATE
from instruments.model.speech import FRAME, Listener

TITLE = "One tower listens, one writes"
PRESETS = {
    "Bread": {},
    "Hat": {"sound": "hat"},
    "Moon": {"sound": "moon"},
    "Backwards": {"sound": "moon", "played": "backwards"},
    "Silence": {"played": "muted"},
}
BREAD = Sound("bread")
TICK = FRAME / RATE  # seconds in a frame


@dataclass(frozen=True)
class Heard:
    text: str
    tokens: tuple[Token, ...] = field(metadata=RUNNING_TEXT)
    chances: Array  # [token]
    stretches: Array  # [token, 2]: from and to, in seconds
    finished: bool
    heard: str  # which seconds of the sound, in words
    played: str
    synthetic: bool
    layers: int
    frames: int
    looks: Array = field(repr=False)  # [token, frame]
    clip: Array = field(repr=False)  # [sample], as Whisper heard it


def stretch(look: Array) -> tuple[int, int]:
    """The shortest run of frames that holds half of a token's attention to the sound: start and stop."""
    before = np.concatenate([[0], np.cumsum(look, dtype=float)])  # [frame + 1]
    for length in range(1, len(look)):
        held = before[length:] - before[:-length]  # [start]
        if held.max() >= before[-1] / 2:
            return int(held.argmax()), int(held.argmax()) + length
    return 0, len(look)


def two_towers(
    model: Annotated[Listener, Models("Model", ("whisper",))],
    sound: Annotated[Sound, Sounds("Sound")] = BREAD,
    played: Annotated[str, Choice("Whisper hears it", ("forwards", "backwards", "muted"))] = "forwards",
) -> Heard:
    """Have Whisper write down the sound, and find the stretch that it listens to for each token."""
    clip = sound.samples(model)
    clip = {"forwards": clip, "backwards": clip[::-1], "muted": np.zeros_like(clip)}[played]
    written = model.transcribe(clip)
    looks = written.alignment()  # [token, frame]
    return Heard(
        written.text,
        written.tokens,
        written.chances,
        stretches=np.array([stretch(look) for look in looks]) * TICK,
        finished=written.finished,
        heard=sound.heard(model),
        played=played,
        synthetic=not sound.startswith("own:"),
        layers=model.design.layers,
        frames=looks.shape[1],
        looks=looks,
        clip=clip,
    )


SLICE = 0.2  # seconds in a row of the table
TALL = 292  # the height of the two half panels
ROOF = 44  # where the wires leave the towers
WAVE = 70  # the height of the waveform's track
TOWER, FLOOR, STOREY, BLOCK = 128, 190, 42, 35  # a tower's width, and its blocks' first top, pitch and height


def loudness(clip: Array) -> Array:
    """The loudest sample in each frame: [sample] -> [frame]."""
    return np.maximum.reduceat(np.abs(clip), np.arange(0, len(clip), FRAME))


def pooled(values: Array, most: int, time: Scale) -> tuple[Array, Array]:
    """At most `most` bins of frames: where the middle of each is drawn, and its largest value."""
    starts = np.arange(0, len(values), math.ceil(len(values) / most))
    middles = (starts + np.append(starts[1:], len(values))) / 2
    return np.interp(middles, (0, len(values)), (time.start, time.end)), np.maximum.reduceat(values, starts)


def waveform(clip: Array, time: Scale, y: float, height: float) -> Markup:
    room = time.end - time.start
    xs, peaks = pooled(loudness(clip), int(room / 2), time)
    halves = 0.5 + peaks / max(peaks.max(), 0.05) * height / 2
    bars = [step for x, half in zip(xs, halves, strict=True) for step in ("M", x, y - half, "v", 2 * half)]
    return shape(bars, class_="comb neutral", stroke_width=0.62 * room / len(xs))


def time_axis(time: Scale, y: float) -> list[Child]:
    gap = next(gap for gap in (0.02, 0.1, 0.5, 1, 2) if time.high / gap <= 7)
    ticks = [gap * count for count in range(int(time.high / gap + 1e-6) + 1)]
    return [
        [(path("M", time(t), y, "v", 5, kind="rule"), text(time(t), y + 13, t, "middle", 11)) for t in ticks],
        text((time.start + time.end) / 2, y + 29, "time in the sound, in seconds", "middle"),
    ]


def beam(look: Array, ends: Array, spot: Spot, time: Scale, floor: float) -> list[Markup]:
    """One token's attention as hills above the waveform, and a beam from the token to its stretch."""
    xs, peaks = pooled(look, 160, time)
    tops = floor - 50 * peaks / peaks.max()
    hills: list[str | float] = ["M", time.start, floor, "V", tops[0], "L", *np.c_[xs, tops].ravel().tolist()]
    left, right, top, land = time(ends[0]), time(ends[1]), spot.y + spot.height, floor - 40
    near, far, turn = spot.x + 4, spot.x + spot.width - 4, (top + land) / 2
    down: list[str | float] = ["M", near, top, "C", near, turn, left, turn, left, land, "V", floor]
    up: list[str | float] = ["H", right, "V", land, "C", right, turn, far, turn, far, top]
    return [
        shape(down + up, class_="bar gold pale"),
        shape([*hills, time.end, tops[-1], "V", floor], class_="bar"),
        rect(left, floor + 3, right - left, WAVE, "ring chosen"),
    ]


def listening(result: Heard, steps: View, width: float) -> Markup:
    sizes, top, margin = (17, 15, 13) if width > NARROW else (13,), 6, 12
    layouts = [lay_out(result.tokens, width, size, top=top, line=size + 19) for size in sizes]
    spots = next((spots for spots in layouts if spots[-1].y == top), layouts[-1])
    spare = (width - max(spot.x + spot.width for spot in spots)) / 2
    spots = [spot._replace(x=spot.x + spare) for spot in spots]
    floor = max(spots[-1].y, 38) + 126
    time = Scale(0, result.frames * TICK, margin, width - margin)
    beams, chips = [], []
    for place, (token, spot) in enumerate(zip(result.tokens, spots, strict=True)):
        lit = beam(result.looks[place], result.stretches[place], spot, time, floor)
        beams.append(group(lit, steps.only(place)))
        written = steps.shades(0 if place <= step else -0.01 for step in range(steps.count))
        picks = steps.picks(place, f"{label(token)}, place {place}")
        chips.append(token_chip(0, token, spot, picks, written))
    sound = (
        rect(4, floor + 3, width - 8, WAVE, "track"),
        waveform(result.clip, time, floor + 3 + WAVE / 2, 60),
    )
    drawn = sound, time_axis(time, floor + 3 + WAVE), beams, chips
    return svg(width, floor + 112, "The written tokens, above the sound that each listens to", drawn)


def tower(x: float, layers: int, masked: bool) -> list[Child]:
    """Blocks from the bottom up. Each shows the shape of its attention square."""
    drawn: list[Child] = [path("M", x + TOWER / 2, 236, "V", ROOF, kind="wire neutral")]
    for layer in range(layers):
        y = FLOOR - STOREY * layer
        cells = [(row, column) for row in range(4) for column in range(row + 1 if masked else 4)]
        left, top, side, pitch, cell = x + 7, y + 5, 25, 6.5, 5.5
        drawn += [
            rect(x, y, TOWER, BLOCK, "outline"),
            rect(left, top, side, side, "hatch") if masked else None,
        ]
        drawn += [rect(left + pitch * column, top + pitch * row, cell, cell, "bar") for row, column in cells]
        drawn.append(text(x + 40, y + 18, "looks back" if masked else "looks all over", "ink"))
    return drawn


def towers(result: Heard, steps: View) -> Markup:
    left, right, bus = 4, HALF - 4 - TOWER, 206
    picked, names, details = 31, 272, 287  # the heights of three lines of words
    drawn: list[Child] = [tower(left, result.layers, False), tower(right, result.layers, True)]
    drawn.append(
        path("M", left + TOWER / 2, 50, "V", ROOF, "H", bus, "V", FLOOR + BLOCK / 2, kind="line key")
    )
    for layer in range(result.layers):
        y = FLOOR + BLOCK / 2 - STOREY * layer
        drawn.append(path("M", bus, y, "H", right - 3, "m", -6, -5, "l", 6, 5, -6, 5, kind="line key"))
    drawn += [
        text(bus - 14, 134, "cross-attention", "middle key bold", 13, turn=-90),
        text(left + TOWER / 2, 30, "notes on every frame", "key"),
        waveform(result.clip, Scale(0, 1, left, left + TOWER), 249, 22),
        text(left + TOWER / 2, names, "Reader (encoder)", "middle ink bold", 13),
        text(left + TOWER / 2, details, "no mask, runs once", "middle", 11),
        text(right + TOWER / 2, names, "Writer (decoder)", "middle ink bold", 13),
        text(right + TOWER / 2, details, "masked, runs in a loop", "middle", 11),
    ]
    for place, token in enumerate(result.tokens):
        so_far = f"{place} written so far" if place else "nothing written yet"
        out = (
            rect(right, 18, TOWER, 26, "ring chosen"),
            token_text(right + 7, picked, token, 80, size=13),
            text(right + 122, picked, percent(result.chances[place]), "share end"),
        )
        drawn.append(group(out, text(right + TOWER / 2, 248, so_far, "middle ink"), steps.only(place)))
    return svg(HALF, TALL + 4, "The encoder passes its notes to every block of the decoder", drawn)


def staircase(result: Heard, steps: View) -> Markup:
    top, height, line_height = 18, TALL - 54, 15
    time, pitch = Scale(0, result.frames * TICK, 76, HALF - 12), height / steps.count
    left = 0 if pitch >= line_height else time.start - 2  # a thin ring would strike through its label
    grid = time.start, top, time.end - time.start, height
    drawn: list[Child] = [
        text(0, 7, "token (query) ↓", "query bold"),
        text(time.end, 7, "frame of sound (key) →", "end key bold"),
        rect(*grid, "track"),
        pixels(*grid, result.looks / result.looks.max(axis=1, keepdims=True)),
        time_axis(time, top + height),
    ]
    for place, token in enumerate(result.tokens):
        y, picks = top + place * pitch, steps.picks(place, f"Row of {label(token)}")
        if place % math.ceil(line_height / pitch) == 0:
            drawn.append(token_text(time.start - 6, y + pitch / 2, token, 68, "end"))
        drawn.append(rect(left, y, time.end + 2 - left, pitch, "ring", picks))
    return svg(HALF, TALL + 4, "Cross-attention from every token to every frame", drawn)


def outcome(result: Heard, place: int) -> Markup:
    start, stop = result.stretches[place]
    return say(
        "As it picks {} ({} sure), the decoder {} from {} seconds.",
        result.tokens[place],
        percent(result.chances[place]),
        "listens most" if stop - start < min(0.7, result.frames * TICK / 3) else "spreads its attention",
        strong(f"{start:.2f} to {stop:.2f}"),
    )


def tables(result: Heard) -> list[Table]:
    names, starts = placed(result.tokens), np.arange(0, result.frames, round(SLICE / TICK))
    written = {
        "token (place)": names,
        "chance (%)": percents(result.chances),
        "half of its attention is from (s)": rounded(result.stretches[:, 0]),
        "to (s)": rounded(result.stretches[:, 1]),
    }
    shares = np.add.reduceat(result.looks, starts, axis=1) / result.looks.sum(axis=1, keepdims=True)
    slices = {
        "from (s)": rounded(starts * TICK),
        "peak loudness (0 to 1)": rounded(np.maximum.reduceat(loudness(result.clip), starts)),
        **{f"share (%) from {name}": row for name, row in zip(names, percents(shares), strict=True)},
    }
    return [
        table("The tokens that it wrote", written),
        table(f"Each token’s attention to the sound, in slices of {SLICE} s", slices),
    ]


def draw(result: Heard, token: int = 3) -> Figure:
    steps = View("token", len(result.tokens), token)
    changed = "" if result.played == "forwards" else f", but {result.played}"
    voice = " A computer made the voice." if result.synthetic and result.played != "muted" else ""
    stopped = "" if result.finished else f" It had not finished, and was stopped at {steps.count} tokens."
    legend = (
        key("bar", "attention"),
        key("bar gold", "where it listens most (half of its attention)"),
        key("bar neutral", "loudness"),
        note(f"Whisper heard {result.heard}{changed}.{stopped}{voice}"),
    )
    picture = both_widths(lambda width: listening(result, steps, width))
    panels = [
        panel("Tap a token that it wrote", picture, *legend, full=True, tools=steps.player("token")),
        panel("The two towers", towers(result, steps), note("Read upwards. The squares show who sees whom.")),
        panel(
            "Every token, as a grid",
            staircase(result, steps),
            key("scale", "stronger is more attention, within each row"),
        ),
    ]
    readout = steps.says([outcome(result, place) for place in range(steps.count)])
    return Figure(readout, panels, [steps], tables(result), sound=result.clip)
