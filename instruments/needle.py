"""Hide a fact in a passage, move it about, and see how well the model finds it again."""

import math
from dataclasses import dataclass
from typing import Annotated

from instruments.kit.actions import sets
from instruments.kit.charts import Scale, axes, line
from instruments.kit.figure import Figure, key, note, panel, sweep_button
from instruments.kit.markup import Child, Markup
from instruments.kit.parameters import Choice, Known, LanguageModel, OnRequest, Whole, Words
from instruments.kit.shapes import HALF, LETTER, dot, group, path, rect, svg, text
from instruments.kit.tables import Table, percents, table
from instruments.kit.words import columns, percent, say, strong
from instruments.model import Model, Token

TITLE = "A needle in a haystack"
PRESETS = {
    "In a story": {"sweep": True},
    "Among lookalikes": {"haystack": "lookalikes", "sweep": True},
    "On Pocket": {"model": "pocket", "sweep": True},
}
HAYSTACKS = {
    "story": (
        "It rained all morning.",
        "We had soup for lunch.",
        "The bus was late again.",
        "Someone was playing a piano.",
        "A kite got stuck in a tree.",
        "The shop ran out of bread.",
        "My boots were full of mud.",
        "Then the sun came out.",
        "We walked home slowly.",
        "Soon it was time for tea.",
    ),
    "lookalikes": (
        "The map is under the rug.",
        "The coin is under the lamp.",
        "The ring is under the sofa.",
        "The book is under the desk.",
        "The sock is under the chair.",
        "The ball is under the stairs.",
        "The pen is under the plate.",
        "The hat is under the bench.",
        "The cup is under the sink.",
        "The card is under the clock.",
    ),
}
PLACES = len(HAYSTACKS["story"]) + 1


@dataclass(frozen=True)
class Fact(Words):
    most = 60
    too_long = f"That fact has {{}} characters, and the limit is {most}."

    def dropped(self, text: str, known: Known) -> str:
        return self.tidied


@dataclass(frozen=True)
class Recall:
    fact: str
    cue: str  # the fact without its last word
    answer: str
    passage: list[str]  # the sentences, with the fact among them
    length: int  # in tokens, with the cue
    place: int
    chance: float  # of the answer, after the passage and the cue
    untold: float  # the same, with the fact left out
    by_place: list[float] | None


def recall(model: Model, sentences: list[str], answer: str) -> float:
    """The chance that the answer comes next. If it takes several tokens, each must follow in turn."""
    asked = model.tokenize(" ".join(sentences).rstrip())
    wanted = model.tokenize(" " + answer)[1:]
    return math.prod(model.chance(asked + wanted[:done], token) for done, token in enumerate(wanted))


def needle(
    model: LanguageModel,
    text: Annotated[str, Fact("The fact. Its last word is the answer")] = "The key is under the pillow",
    haystack: Annotated[str, Choice("Haystack", tuple(HAYSTACKS))] = "story",
    place: Annotated[int, Whole("Place", 1, PLACES)] = 6,
    sweep: Annotated[bool, OnRequest("Try every place")] = False,
) -> Recall:
    """Put the fact among other sentences, start it again, and get the chance of its last word."""
    words = text.split() or ["?"]
    cue, answer = " ".join(words[:-1]), words[-1].rstrip(".!?") or words[-1]
    fact, hay = f"{cue} {answer}.".lstrip(), HAYSTACKS[haystack]
    passages = [[*hay[:before], fact, *hay[before:]] for before in range(PLACES)]
    passage = passages[place - 1]
    untold, chance = (recall(model, [*sentences, cue], answer) for sentences in (hay, passage))
    by_place = [recall(model, [*sentences, cue], answer) for sentences in passages] if sweep else None
    length = len(model.tokenize(" ".join([*passage, cue]).rstrip()))
    return Recall(fact, cue, answer, passage, length, place, chance, untold, by_place)


TYPE = 13  # the size of the passage's letters


def _ending(words: str, room: float) -> str:
    """As much of the end as fits in the token font."""
    while columns(words) * LETTER * TYPE > room:
        words = "…" + words[2:]
    return words


def stack(result: Recall) -> Markup:
    pitch, height, left, blank = 27, 24, 34, 52
    drawn: list[Child] = []
    for place, sentence in enumerate(result.passage, 1):
        y, here = (place - 0.5) * pitch + 2, place == result.place
        drawn += [
            text(16, y, place, "end share gold" if here else "end", 11),
            group(
                rect(24, y - height / 2, HALF - 26, height),
                text(left, y, _ending(sentence, HALF - 46), "mono", TYPE),
                sets(f"Move the fact to place {place}", here, place=place),
                class_="cell gold",
                style=f"--v:{25 if here else 0}",
            ),
        ]
    y, cue = (PLACES + 0.5) * pitch + 8, _ending(result.cue, HALF - 110)
    gap = left + (columns(cue) + bool(cue)) * LETTER * TYPE
    drawn += [
        text(left, y, cue, "mono bold", TYPE),
        rect(gap, y - height / 2, blank, height, "outline dashed"),
        text(gap + blank / 2, y, "?", "middle share", 14),
    ]
    return svg(HALF, y + 16, "The passage, and then the start of the fact again", drawn)


def curve(result: Recall) -> Markup:
    x, y = Scale(0.5, PLACES + 0.5, 42, HALF - 2), Scale(0, 1, 296, 30)
    ring, steepest = 28, 6
    ticks: dict[float, str] = {place: str(place) for place in range(1, PLACES + 1)}
    shares = {quarter / 4: percent(quarter / 4) for quarter in range(5)}
    drawn: list[Child] = [
        axes(x, y, "the fact’s place, from first to last", "chance of the right answer", ticks, shares),
        path("M", x.start, y(result.untold), "H", x.end, kind="line dashed changed", thickness=1.5),
        line(x, y, ticks, result.by_place) if result.by_place else None,
    ]
    known = dict(enumerate(result.by_place or [], 1)) | {result.place: result.chance}
    for place in range(1, PLACES + 1):
        here = place == result.place
        if place in known:
            level = y(known[place])
            drawn.append(dot(x(place), level, 6.5 if here else 4, "bar gold" if here else "bar"))
            words = percent(known[place]).removesuffix("%")
            left, share, right = (known.get(place + step, known[place]) for step in (-1, 0, 1))
            side = 1 if share > 0.85 or min(left + right - 2 * share, share) > 0.1 else -1  # under, or over
            aside = side * min(max(20 * (right - left), -steepest), steepest)  # away from a steep line
            drawn.append(text(x(place) + aside, level + 15 * side, words, "middle share", 11))
        moves = sets(f"Move the fact to place {place}", here, place=place)
        drawn.append(rect(x(place) - ring / 2, y.end - 8, ring, y.start - y.end + 29, "ring", moves))
    return svg(HALF, 340, "The chance of the answer, by the fact’s place", drawn)


def tables(result: Recall) -> list[Table]:
    known = dict(enumerate(result.by_place or [], 1)) | {result.place: result.chance}
    chances = {
        "place of the fact": [*known, "left out"],
        "chance (%)": percents([*known.values(), result.untold], 2),
    }
    passage = {"place": [*range(1, PLACES + 1), "cue"], "sentence": [*result.passage, result.cue]}
    return [table(f"The chance of “{result.answer}”", chances), table("The passage", passage)]


def draw(result: Recall) -> Figure:
    readout = say(
        "With the fact in place {} of {}, {} gets {}. With no fact, it gets {}.",
        result.place,
        PLACES,
        Token.of(0, result.answer),
        strong(percent(result.chance)),
        strong(percent(result.untold), changed=True),
    )
    if result.by_place:
        readout = say("{} The best place gives {}.", readout, percent(max(result.by_place)))
    more = None if result.by_place else sweep_button("Try every place")
    size = note(f"The model reads all {result.length} tokens, then guesses the “?”.")
    panels = [
        panel("Tap a line to move the fact", stack(result), key("gold", "the fact"), size),
        panel(
            "Can the model find it?",
            curve(result),
            key("bar", "with the fact"),
            key("changed", "without it"),
            more,
        ),
    ]
    return Figure(readout, panels, tables=tables(result))
