"""Watch a tiny transformer start from noise, and learn your text or a copying game."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Annotated

import numpy as np

from instruments.kit.actions import View
from instruments.kit.charts import Scale, axes, line
from instruments.kit.figure import Figure, key, note, panel
from instruments.kit.markup import Child, Markup, tag
from instruments.kit.parameters import Choice, Known, Seed, Words
from instruments.kit.shapes import HALF, LETTER, dot, group, path, rect, svg, text, token_text
from instruments.kit.tables import Table, percents, placed, rounded, table
from instruments.kit.words import columns, label, percent, say, strong
from instruments.model import Array, Token
from instruments.model.learning import Batch, Tables, descend, forward, noise, surprise, write
from instruments.model.training_data import CONTEXT, RARE, WORD, Lesson, game, reading

TITLE = "Train a transformer"
PRESETS = {
    "A rhyme": {"task": "text"},
    "Copy a word": {"task": "copy"},
    "Reverse a word": {"task": "reverse"},
}

RHYME = (
    "Humpty Dumpty sat on a wall. Humpty Dumpty had a great fall. "
    "All the king’s horses and all the king’s men couldn’t put Humpty together again."
)
RATES = {"tiny": 0.0001, "medium": 0.01, "huge": 1.0}
STEPS = 200
SAVED = [*range(0, 60, 10), *range(60, STEPS + 1, 20)]  # closer together while change is quick
WRITTEN = 96  # characters in a sample of text


@dataclass(frozen=True)
class Material(Words):
    lines = True

    def dropped(self, text: str, known: Known) -> str | None:
        cut = known["task"] != "text" and len(text) > WORD
        return f"This game uses only the first {WORD} characters of your text." if cut else None


Text = Annotated[str, Material("Your text")]
Task = Annotated[str, Choice("Lesson", ("text", "copy", "reverse"))]
Rate = Annotated[str, Choice("Step size", tuple(RATES))]


@dataclass(frozen=True)
class Score:
    loss: float
    right: float  # how often the first choice was the right one


@dataclass(frozen=True)
class Checkpoint:
    step: int
    practice: Score
    test: Score | None
    samples: list[str]  # what it writes after each prompt
    chances: Array  # [marked], given to each right answer of the example
    attention: Array = field(repr=False)  # [query, key], on the example


@dataclass(frozen=True)
class Training:
    task: str
    parameters: int
    alphabet: str
    blind: float  # the loss of giving every character the same chance
    examples: list[str]  # each is a prompt and its right answer; the first is the example
    checkpoints: list[Checkpoint]
    text: str = field(repr=False)


def score(model: Tables, batch: Batch) -> Score:
    logits = forward(model, batch.ids).logits
    choices = logits[:, -batch.answers.shape[1] :].argmax(axis=-1)
    return Score(float(surprise(logits, batch.answers).mean()), float((choices == batch.answers).mean()))


def examine(step: int, model: Tables, lesson: Lesson, rolls: Sequence[float | None]) -> Checkpoint:
    ids, answers = lesson.shown
    prompts = ids[:, : CONTEXT + 1 - answers.shape[1]]  # all that comes before the first marked answer
    samples = [lesson.spell(write(model, prompt, rolls)) for prompt in prompts.tolist()]
    seen, test = forward(model, ids), score(model, lesson.test) if lesson.test else None
    chances = np.exp(-surprise(seen.logits, answers)[0])
    return Checkpoint(step, score(model, lesson.practice), test, samples, chances, seen.attention[0])


def training(text: Text = RHYME, task: Task = "text", rate: Rate = "medium", seed: Seed = 0) -> Training:
    """Start from random numbers, take small steps that lower the loss, and test the model on the way."""
    dice = np.random.default_rng(seed)
    lesson = reading(text, dice) if task == "text" else game(text, task == "reverse", dice)
    start = noise(len(lesson.alphabet), CONTEXT, dice)
    rolls = dice.random(WRITTEN).tolist() if task == "text" else [None] * WORD  # the same at every checkpoint
    rates = RATES[rate] * np.linspace(1, 0.1, STEPS)  # the steps shrink, so that it can settle
    checkpoints = [examine(0, start, lesson, rolls)]
    for step, model in enumerate(descend(start, iter(lesson.deal, None), rates), 1):
        if step in SAVED:
            checkpoints.append(examine(step, model, lesson, rolls))
    examples = [lesson.spell([*ids, answers[-1]]) for ids, answers in zip(*lesson.shown, strict=True)]
    size, blind = sum(table.size for table in start), math.log(len(lesson.alphabet))
    return Training(task, size, lesson.alphabet, blind, examples, checkpoints, text)


A_WORD = r"\w[\w'’]{0,13}"
INSET, LINE, TYPE = 12, 21, 15  # of the samples: the margin, the height of a line and the size of the type


def visible(characters: str) -> str:
    """One glyph for each character, with spaces that a drawing will keep."""
    glyphs = ("\xa0" if c == " " else label(Token.of(0, c)) for c in characters)
    return "".join(glyph if len(glyph) == 1 else "□" for glyph in glyphs)


def prose(result: Training, saved: Checkpoint, top: float) -> list[Child]:
    """The sample in lines, with the words that it has spelt right marked."""
    sample, words = result.examples[0][0] + saved.samples[0], set(re.findall(A_WORD, result.text))
    lines: list[list[Child]] = [[]]
    room = across = (HALF - 2 * INSET) / (LETTER * TYPE)
    for piece in re.findall(rf"{A_WORD}|\W", sample):
        width = columns(visible(piece).replace("’", "'"))
        if width > room:
            lines, room = [*lines, []], across
        room -= width
        lines[-1].append(tag("tspan", visible(piece), class_="share" if piece in words else None))
    return [text(INSET, top + LINE * row, pieces, "mono", TYPE) for row, pieces in enumerate(lines[:3])]


def answers(result: Training, saved: Checkpoint, top: float) -> list[Child]:
    drawn: list[Child] = []
    for row, (example, sample) in enumerate(zip(result.examples, saved.samples, strict=True)):
        y, written = top + LINE * row, example[:-WORD] + sample
        hits = [place for place in range(WORD + 1, len(example)) if written[place] == example[place]]
        for place, glyph in enumerate(visible(written).replace("\xa0", "·")):
            drawn.append(text(20 + LINE * place, y, glyph, f"mono middle {'share' * (place in hits)}", TYPE))
        drawn.append(text(HALF - INSET, y, f"{len(hits)} of {WORD} right", "end"))
    return drawn


def progress(result: Training, view: View) -> Markup:
    practice = [saved.practice.loss for saved in result.checkpoints]
    test = [saved.test.loss for saved in result.checkpoints if saved.test]
    gap = math.ceil(max(*practice, *test, 1) / 4)
    ticks = range(0, math.ceil(max(*practice, *test, result.blind, 1)) + gap, gap)
    x, y = Scale(0, STEPS, 40, HALF - 12), Scale(0, ticks[-1], 196, 28)
    above, below = 11, 248  # the lines of words on either side of the chart
    steps: dict[float, str] = {step: str(step) for step in range(0, STEPS + 1, 50)}
    heading = (
        "What it writes (bold: a word from the text)" if result.task == "text" else "Its answers to new words"
    )
    drawn: list[Child] = [
        axes(x, y, "steps of training", "loss: lower is better", steps, {t: str(t) for t in ticks}),
        line(x, y, (0, STEPS), (result.blind, result.blind), "neutral faint"),
        path("M", HALF - 124, above, "h", 20, kind="line neutral faint"),
        text(HALF - 98, above, "blind guessing"),
        line(x, y, SAVED, practice),
        line(x, y, SAVED, test, "neutral dashed") if test else None,
        text(0, below, heading, "ink"),
        rect(0, 260, HALF, 76, "track"),
    ]
    edges = [x.start - 8, *(x((a + b) / 2) for a, b in pairwise(SAVED)), x.end + 8]
    for index, saved in enumerate(result.checkpoints):
        now = group(
            view.only(index),
            path("M", x(saved.step), y.start, "V", y.end, kind="line gold"),
            dot(x(saved.step), y(saved.test.loss), 4, "outline neutral") if saved.test else None,
            dot(x(saved.step), y(saved.practice.loss), 4.5),
            text(HALF, below, f"step {saved.step}", "end"),
            (prose if result.task == "text" else answers)(result, saved, 277),
        )
        zone = (edges[index], y.end, edges[index + 1] - edges[index], y.start - y.end)
        drawn += [now, rect(*zone, None, view.picks(index, f"Step {saved.step}"), {"fill": "transparent"})]
    return svg(HALF, 338, "The loss at each step, and a sample", drawn)


def inside(result: Training, view: View) -> Markup:
    """The attention square, and beside each marked row the chance of the right answer."""
    left, top, cell, side, heading = 38, 60, 22.5, 21, 28
    bars, bar_width, aside, room = 336, 44, 11, 20
    tokens = [Token.of(0, "·" if c == " " else visible(c)) for c in result.examples[0]]
    marked = range(CONTEXT - len(result.checkpoints[0].chances), CONTEXT)
    drawn: list[Child] = [
        text(left, heading, "is looked at (key) →", "key"),
        text(6, top + cell * CONTEXT, "← looks (query)", "query", turn=-90),
        text(HALF, heading, "right answer,", "end"),
        text(HALF, 45, "its chance", "end"),
    ]
    for query, token in enumerate(tokens[:-1]):
        y = top + (query + 0.5) * cell
        drawn.append(token_text(left + (query + 0.5) * cell, top - aside, token, room, "key middle", 13))
        drawn.append(token_text(left - aside, y, token, room, "query middle", 13))
        for place in range(CONTEXT):
            box = rect(left + place * cell, y - side / 2, side, side, "hatch" if place > query else None)
            shades = view.shades(saved.attention[query, place] for saved in result.checkpoints)
            drawn.append(box if place > query else group(box, shades, class_="cell"))
        if query in marked:
            chances = [saved.chances[query - marked.start] for saved in result.checkpoints]
            numbers = (text(bars + bar_width / 2, y, percent(chance), "middle", 11) for chance in chances)
            shown = (group(number, view.only(index)) for index, number in enumerate(numbers))
            drawn.append(token_text(bars - aside, y, tokens[query + 1], room, "middle", 13))
            drawn.append(
                group(rect(bars, y - side / 2, bar_width, side), shown, view.shades(chances), class_="cell")
            )
    if marked.start:
        drawn.append(text(HALF, top + cell * marked.start / 2, "not marked", "end"))
    return svg(HALF, top + cell * CONTEXT + 4, "Attention on one example", drawn)


def verdict(result: Training, saved: Checkpoint) -> Markup:
    measured = saved.test if saved.test and result.task != "text" else saved.practice
    return say(
        "{} the loss on {} is {}. Its first choice is right {} of the time.",
        f"After {saved.step} steps," if saved.step else "Untrained,",
        "the practice text" if result.task == "text" else "new words",
        strong(f"{measured.loss:.2f}"),
        strong(percent(measured.right)),
    )


def progress_table(result: Training) -> Table:
    saved = result.checkpoints
    columns: dict[str, Sequence[object]] = {"step": SAVED}
    for name in ("practice", "test") if saved[0].test else ("practice",):
        scores = [getattr(each, name) for each in saved]
        columns[f"{name} loss"] = rounded([each.loss for each in scores], 3)
        columns[f"{name}, first choice right (%)"] = percents([each.right for each in scores])
    for n, example in enumerate(result.examples):
        prompt = example[0] if result.task == "text" else example[:-WORD]
        columns[f"sample {n + 1}"] = [
            visible(prompt + each.samples[n]).replace("\xa0", " ") for each in saved
        ]
    return table(f"The loss as it learns; blind guessing gives {result.blind:.2f}", columns)


def inside_table(result: Training) -> Table:
    names = placed([Token.of(0, character) for character in result.examples[0]])
    attention = np.concatenate([each.attention for each in result.checkpoints])  # [step and query, key]
    unmarked = [None] * (CONTEXT - len(result.checkpoints[0].chances))
    columns = {
        "step": np.repeat(SAVED, CONTEXT),
        "character (place)": names[:-1] * len(SAVED),
        "looks most at": [names[place] for place in attention.argmax(axis=1)],
        "share (%)": percents(attention.max(axis=1)),
        "right answer": names[1:] * len(SAVED),
        "its chance (%)": [n for each in result.checkpoints for n in unmarked + percents(each.chances)],
    }
    return table("Inside one example; smaller shares of attention are left out", columns)


def draw(result: Training, checkpoint: int = -1) -> Figure:
    view = View("checkpoint", len(SAVED), checkpoint)
    tested = result.checkpoints[0].test is not None
    curves = [
        key("bar", "practice"),
        key("bar neutral", "test, never practised (dashed)")
        if tested
        else note("too short to keep a test back"),
    ]
    legend = [key("scale", "0 to 100%"), key("hatch", "hidden by the mask")]
    if RARE in result.alphabet:
        legend.append(note(f"{RARE} stands for any rare character"))
    panels = [
        panel("Tap the curve", progress(result, view), curves, tools=view.player("checkpoint")),
        panel("Where it looks", inside(result, view), legend, tools=view.player("checkpoint")),
    ]
    if result.task != "text":
        panels.reverse()  # the stripe is the point of a game, and a phone shows one panel at a time
    tables = [progress_table(result), inside_table(result)]
    return Figure(view.says([verdict(result, saved) for saved in result.checkpoints]), panels, [view], tables)
