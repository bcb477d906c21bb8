"""Let a model see only the last few tokens, with and without the start token that its heads rest on."""

from dataclasses import dataclass, field
from typing import Annotated

import numpy as np

from instruments.kit.actions import View
from instruments.kit.charts import Scale, axes, line
from instruments.kit.figure import Figure, both_widths, key, note, panel
from instruments.kit.markup import Child, Markup, tag
from instruments.kit.parameters import LanguageModel, Slider, Text
from instruments.kit.sentence import hints, lay_out, token_chip
from instruments.kit.shapes import HALF, NARROW, dot, group, path, pixels, rect, svg, text
from instruments.kit.tables import Table, percents, placed, rounded, significant, table
from instruments.kit.words import percent, say, strong
from instruments.model import Array, Edits, Model, Token

TITLE = "Take away the resting place"
PRESETS = {"GPT-2": {"model": "gpt2"}, "Pocket": {"model": "pocket", "window": 12}}
PASSAGE = (
    "The old lighthouse stood at the end of the island. Every evening the keeper climbed the stairs, "
    "lit the lamp and looked out to sea."
)
LONGEST = 64  # tokens; each is scored against the whole vocabulary, three times over


@dataclass(frozen=True)
class Trial:
    perplexity: float
    on_start: float  # the start token's share of all the other tokens' attention
    surprise: Array  # [token - 1]: minus the log of the chance given to each token after the start
    attention: Array = field(repr=False)  # [query, key], the mean of every head


@dataclass(frozen=True)
class Sink:
    tokens: list[Token]
    left_out: int  # tokens beyond the longest that is read
    window: int
    whole: Trial
    trimmed: Trial  # each token sees the last `window` tokens
    kept: Trial  # it sees as many, but one of them is always the start token

    @property
    def trials(self) -> tuple[Trial, Trial, Trial]:
        return self.whole, self.trimmed, self.kept


def trial(model: Model, tokens: list[Token], edits: Edits) -> Trial:
    run, layers = model.run(tokens, edits), range(model.design.layers)
    attention = np.mean([run.attention(layer).mean(axis=0) for layer in layers], axis=0)
    surprise = model.surprises(run.stream()[:-1], tokens[1:])
    return Trial(float(np.exp(surprise.mean())), float(attention[1:, 0].mean()), surprise, attention)


def attention_sink(
    model: LanguageModel,
    text: Text = PASSAGE,
    window: Annotated[int, Slider("Tokens in sight", 4, 24, 4)] = 8,
) -> Sink:
    """Read the text three times: seeing all of it, only a window, and a window with the start token."""
    every = model.tokenize(text)
    tokens = every[:LONGEST]
    whole = trial(model, tokens, Edits())
    trimmed = trial(model, tokens, Edits(window=window))
    kept = trial(model, tokens, Edits(window=window - 1, keep_first=True))
    return Sink(tokens, len(every) - len(tokens), window, whole, trimmed, kept)


WORST = np.log(1e9)  # the surprise at the top of the chart
HUES = ("neutral", "changed", "")


def names(result: Sink) -> list[str]:
    return ["Everything", f"The last {result.window}", f"Start + last {result.window - 1}"]


def cards(result: Sink, sights: View, width: float) -> Markup:
    """Each way of seeing, as the mean attention square that it leads to."""
    narrow, pitch = width == NARROW, (width + 4) / 3
    side, drawn = 92 if narrow else 132, list[Child]()
    height = side + (54 if narrow else 42)
    for index, (name, each) in enumerate(zip(names(result), result.trials, strict=True)):
        x, seen = 2 + index * pitch, each.attention > 0
        left, top, share = x + (7 if narrow else 26), 30, percent(each.on_start)
        card, beside = (x, 2, pitch - 8, height), left + side + 12
        drawn += [
            rect(*card, "rule"),
            pixels(left, top, side, side, np.where(seen, np.clip(2 * each.attention, 0.12, 1), 0)),
        ]
        if narrow:
            drawn += [text(left, 16, name, "ink bold"), text(left, height - 12, f"{share} on start", "share")]
        else:
            drawn += [
                text(left, 19, "is looked at →", "key", 11),
                text(left - 11, top + side, "← looks", "query", 11, turn=-90),
                text(beside, 42, name, "ink bold", 13.5),
                text(beside, 100, share, "share", 24),
                text(beside, 124, "of all attention"),
                text(beside, 140, "goes to start"),
            ]
        drawn.append(rect(*card, "ring", sights.picks(index, name)))
    return svg(width, height + 4, "Three ways to see the text", drawn)


def passage(result: Sink, sights: View) -> Markup:
    """The text, reddened where a token is more of a surprise than it was with everything in sight."""
    spots = lay_out(result.tokens, HALF, 15, top=10, line=35)
    extra = np.array([[0, *each.surprise - result.whole.surprise] for each in result.trials])
    shades = np.clip(extra / np.log(1e5), 0, 1).T  # [token, sight]
    chips = [
        token_chip(place, token, spot, sights.shades(shades[place]), {"class": "changed"})
        for place, (token, spot) in enumerate(zip(result.tokens, spots, strict=True))
    ]
    return svg(HALF, spots[-1].y + 32, "The text, shaded by extra surprise", chips)


def perplexities(result: Sink, sights: View) -> Markup:
    longest, drawn = max(each.perplexity for each in result.trials), []
    left, height = 96, 18
    for index, (name, each, hue) in enumerate(zip(names(result), result.trials, HUES, strict=True)):
        y, length = 30 if index else 4, max(170 * each.perplexity / longest, 1.5)
        words = text(left + 6 + length, y + height / 2, f"{each.perplexity:,.0f}", "share", 13)
        bar = text(left - 8, y + height / 2, name, "end"), rect(left, y, length, height, "bar"), words
        drawn.append(group(bar, sights.only(index) if index else None, class_=hue))
    return svg(HALF, 52, "The perplexity of the text", drawn)


def chart(result: Sink, sights: View) -> Markup:
    places = range(1, len(result.tokens))
    x, y = Scale(0, max(places[-1], 10), 84, HALF - 10), Scale(0, WORST, 200, 30)
    odds = {1: "certain", 1e3: "1 in 1,000", 1e6: "1 in a million", 1e9: "1 in a billion"}
    y_ticks = {float(np.log(number)): words for number, words in odds.items()}
    x_ticks = {float(place): str(place) for place in range(0, int(x.high) + 1, 5 if x.high < 40 else 10)}
    drawn = axes(x, y, "place in the text", "chance given to the right token", x_ticks, y_ticks)
    if result.window < places[-1]:
        edge = x(result.window + 0.5)
        drawn.append(path("M", edge, y.start, "V", y.end, kind="line dashed gold", thickness=1.5))
    for index, (each, hue) in enumerate(zip(result.trials, HUES, strict=True)):
        dots = [dot(x(place), y(value), 2.2) for place, value in zip(places, each.surprise, strict=True)]
        curve = line(x, y, places, each.surprise)
        drawn.append(group(curve, dots, sights.only(index) if index else None, class_=hue))
    return svg(HALF, 240, "The surprise at each token", drawn)


def sentences(result: Sink) -> list[Markup]:
    whole, trimmed, kept = (f"{each.perplexity:,.0f}" for each in result.trials)
    was, share, window = strong(whole), strong(percent(result.whole.on_start)), result.window
    first = say(
        "With everything in sight, the perplexity is {}. The start token takes {} of the attention.",
        was,
        share,
    )
    if len(result.tokens) - 1 <= window:
        return [first, *[say("All of this text stays in sight, so the perplexity stays at {}.", was)] * 2]
    change = "With {} in sight, the perplexity goes from {} to {}."
    return [
        first,
        say(change, f"only the last {window} tokens", was, strong(trimmed, changed=True)),
        say(change, f"the start token and the last {window - 1}", was, strong(kept)),
    ]


def tables(result: Sink) -> list[Table]:
    trials, tokens = dict(zip(names(result), result.trials, strict=True)), placed(result.tokens)[1:]
    totals = {
        "in sight": trials.keys(),
        "perplexity": rounded([each.perplexity for each in result.trials], 1),
        "attention on the start token (%)": percents([each.on_start for each in result.trials]),
    }
    chances = {f"{name} (%)": significant(100 * np.exp(-each.surprise)) for name, each in trials.items()}
    resting = {f"{name} (%)": percents(each.attention[1:, 0]) for name, each in trials.items()}
    return [
        table("Three ways to see the text", totals),
        table(
            "The chance given to each right token, by what is in sight", {"token (place)": tokens, **chances}
        ),
        table(
            "Attention on the start token, averaged over all heads; other keys are left out",
            {"token that looks (place)": tokens, **resting},
        ),
    ]


def draw(result: Sink, sight: int = 1) -> Figure:
    sights = View("sight", len(result.trials), sight)
    cut = note(f"Only the first {LONGEST} tokens are read.") if result.left_out else None
    redness = key("scale changed", "extra surprise, up to 100,000 times less likely")
    panels = [
        panel(
            "Tap what each token may see",
            both_widths(lambda width: cards(result, sights, width)),
            key("scale", "0 to 50+ points, the average of all heads"),
            note("Blank is out of sight."),
            full=True,
        ),
        tag(
            "div",
            panel(
                "Which words become harder to guess?",
                passage(result, sights),
                redness,
                cut,
                *hints(result.tokens),
            ),
            panel("Perplexity: lower is better", perplexities(result, sights)),
        ),
        panel(
            "Surprise, token by token",
            chart(result, sights),
            *(key(f"bar {hue}", name.lower()) for name, hue in zip(names(result), HUES, strict=True)),
            key("gold", "older tokens start to drop out"),
        ),
    ]
    return Figure(sights.says(sentences(result)), panels, [sights], tables(result))
