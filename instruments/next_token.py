"""Write with the model, one token at a time: tap a candidate or roll the dice."""

import math
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Annotated

import numpy as np

from instruments.kit.actions import button, sets
from instruments.kit.figure import Figure, both_widths, key, note, panel
from instruments.kit.forecasts import Guess, likeliest
from instruments.kit.markup import Attributes, Child, Markup, join, tag
from instruments.kit.parameters import (
    MOST_TOKENS,
    Choice,
    LanguageModel,
    Seed,
    Slider,
    Text,
    Whole,
)
from instruments.kit.sentence import hints, lay_out, token_chip
from instruments.kit.shapes import HALF, LETTER, dot, group, path, rect, shade, svg, text, token_text
from instruments.kit.tables import NEXT, Table, percents, placed, rounded, significant, table
from instruments.kit.words import (
    RUNNING_TEXT,
    columns,
    counted,
    label,
    mark_name,
    percent,
    say,
    signed,
    strong,
)
from instruments.kit.written import DICE, NOTHING, READER, SETTINGS, Numbers, Written, spelt
from instruments.model import Array, Token
from instruments.model.tokenizer import Tokenizer

TITLE = "Write the next token"
PRESETS = {
    "A birthday": {},
    "A safe bet": {"text": "For lunch I had a peanut butter and"},
    "On Pocket": {"model": "pocket", "text": "One, two, three,"},
}
SHOWN, BURST = 8, 12  # candidates in the list, and rolls in one go


@dataclass(frozen=True)
class Candidate(Guess):
    score: float  # its logit, less the highest
    odds: float  # its chance of being rolled


@dataclass(frozen=True)
class Writing:
    tokens: list[Token]  # the reader's text
    added: list[Guess] = field(metadata=RUNNING_TEXT)  # what is written after it, and each token's chance
    continuation: str
    candidates: list[Candidate]
    vocabulary: int
    in_play: int  # how many tokens the dice could land on
    stopped: str  # why nothing more can be written, if so
    written: Written = field(repr=False)
    rolls: int = field(repr=False)  # how many of those tokens were rolled just now
    seed: int = field(repr=False)


@lru_cache(2)
def spare_rows(tokenizer: Tokenizer, rows: int) -> list[int]:
    """Pocket's table has a few rows that stand for no token. They are neither counted nor rolled."""
    return [id for id in range(rows) if not tokenizer.spell(id)]


def reshape(chances: Array, temperature: float, top_k: int, top_p: float) -> Array:
    """The odds for the dice: [vocabulary] -> [vocabulary]."""
    if temperature == 0:
        temperature, top_k = 1, 1
    odds = (chances.astype(float) / chances.max()) ** (1 / temperature)  # the same as dividing the logits
    if top_k < len(odds) or top_p < 1:
        order = np.argsort(-chances, kind="stable")  # likeliest first
        odds[order[top_k:]] = 0
    if top_p < 1:
        ahead = (np.cumsum(odds[order]) - odds[order]) / odds.sum()  # the share of all the likelier tokens
        odds[order[ahead >= top_p]] = 0
    return odds / odds.sum()


def roll(odds: Array, dice: np.random.Generator) -> int:
    """A race: each token runs a random distance at the speed of its odds. The first one home wins."""
    distances = -np.log(dice.random(len(odds)))  # [vocabulary]
    return int(np.argmax(odds / distances))


def next_token(
    model: LanguageModel,
    text: Text = "For my birthday, Grandma baked a",
    temperature: Annotated[float, Slider("Temperature", 0, 2, 0.1)] = 1,
    top_k: Annotated[str, Choice("Top-k", ("all", "1", "3", "5", "10", "40"))] = "all",
    top_p: Annotated[float, Slider("Top-p", 0.1, 1, 0.1)] = 1,
    seed: Seed = 0,
    rolls: Annotated[int, Whole("Rolls", 0, 4 * BURST)] = 0,
    written: Annotated[Written, Numbers("Written")] = NOTHING,
) -> Writing:
    """Forecast, roll the dice, add the token that wins, and go round again."""
    typed = model.tokenize(text)
    tokens, end = typed + [model.tokenizer.token(id) for id in written.ids], typed[0].id
    given, goal = len(tokens), min(len(tokens) + rolls, MOST_TOKENS)
    while True:
        ended = tokens[-1].id == end
        forecast = model.forecast(tokens[:-1] if ended else tokens)  # [vocabulary]
        spare = spare_rows(model.tokenizer, len(forecast))
        forecast[spare] = 0
        odds = reshape(forecast, temperature, len(forecast) if top_k == "all" else int(top_k), top_p)
        if ended or len(tokens) == goal:
            break
        dice = np.random.default_rng([seed, len(tokens)])
        tokens.append(model.tokenizer.token(int(roll(odds, dice))))  # NumPy's whole numbers will do too
        written = written.plus(tokens[-1].id, DICE if np.count_nonzero(odds) > 1 else SETTINGS)
        model.chance(tokens[:-1], tokens[-1])  # remembered now, while the forecast is at hand

    ids = written.ids
    shown = enumerate(spelt(model, ids), len(typed))
    added = [Guess(token.id, token, model.chance(tokens[:place], token)) for place, token in shown]
    words = b"".join(model.tokenizer.spell(id) for id in ids if id != end).decode(errors="replace")
    best = likeliest(model, forecast, SHOWN)
    scores = [math.log(max(guess.probability, 1e-38) / best[0].probability) for guess in best]
    candidates = [
        Candidate(guess.id, guess.token, guess.probability, score, float(odds[guess.id]))
        for guess, score in zip(best, scores, strict=True)
    ]
    stopped = "end" if ended else "limit" if len(tokens) == MOST_TOKENS else ""
    rolled = len(tokens) - given
    vocabulary, in_play = len(odds) - len(spare), int(np.count_nonzero(odds))
    return Writing(typed, added, words, candidates, vocabulary, in_play, stopped, written, rolled, seed)


CENTRE, RADIUS = 156, 94  # how far down the ring's middle is, and its size
LABEL = 18  # the height of a label round the ring
CHOSE = {READER: "You chose", DICE: "The dice chose", SETTINGS: "Your settings left only"}


def _writes(result: Writing, guess: Guess) -> Attributes:
    written = result.written.plus(guess.id, READER)
    return {} if result.stopped else sets(f"Write {label(guess.token)}", written=written, rolls=0)


def _rolls(result: Writing, words: str, rolls: int) -> Attributes:
    return {} if result.stopped else sets(words, written=result.written, rolls=rolls)


def page(result: Writing, width: float) -> Markup:
    tokens = [*result.tokens, *(guess.token for guess in result.added), Token.of(0, " ?")]
    size = 15 if width > HALF else 13
    *spots, gap = lay_out(tokens, width, size, top=12, line=size + 32)
    drawn = [token_chip(place, token, spots[place]) for place, token in enumerate(result.tokens)]
    for place, guess in enumerate(result.added, len(result.tokens)):
        spot, chance = spots[place], guess.probability
        drawn.append(token_chip(place, guess.token, spot, {"class": "part"}, shade(chance)))
        drawn.append(text(spot.middle, spot.y + spot.height + 9, percent(chance), "middle share", 10.5))
    if not result.stopped:
        drawn.append(rect(gap.x, gap.y, gap.width, gap.height, "outline dashed gold"))
        drawn.append(text(gap.middle, gap.y + gap.height / 2, "?", "middle share gold", size))
    return svg(width, max(gap.y + size + 30, 57 if width > HALF else 100), "The text so far", drawn)


def shortlist(result: Writing) -> Markup:
    scores, left, top, pitch = 142, 152, 8, 31
    drawn: list[Child] = [text(100, top, "token", "end"), text(scores, top, "score", "end")]
    drawn.append(text(left, top, "chance"))
    rest = [max(0, 1 - sum(getattr(c, name) for c in result.candidates)) for name in ("probability", "odds")]
    rows = [(c.probability, c.odds) for c in result.candidates] + [(rest[0], rest[1])]
    longest = 182 / max(map(max, rows))
    for rank, (chance, odds) in enumerate(rows):
        y, out = 20 + (rank + 0.5) * pitch, rank >= result.in_play
        hue = "changed" if out else "neutral" if rank == SHOWN else ""
        drawn += [
            rect(
                left,
                y - 10,
                0 if out else max(odds * longest, 1.5),
                14,
                f"bar {hue}{' faint' * (rank == SHOWN)}",
            ),
            rect(left, y + 6, max(chance * longest, 1.5), 4, "bar before"),
            text(left + 6 + odds * longest, y - 3, "cut" if out else percent(odds), f"share {hue}"),
        ]
        if rank == SHOWN:
            drawn.append(text(scores, y, f"the other {result.vocabulary - SHOWN:,}", "end"))
            continue
        guess = result.candidates[rank]
        drawn += [
            group(rect(2, y - 13, 102, 26), class_="cell part off" if out else "cell part"),
            token_text(98, y, guess.token, 92, "end spaced", 13),
            text(scores, y, signed(guess.score, 1), "end"),
            rect(1, y - 15, HALF - 2, 30, "ring", _writes(result, guess)),
        ]
    faded = group(drawn, class_="faint" if result.stopped else None)
    return svg(HALF, 22 + len(rows) * pitch, "The likeliest next tokens", faded)


def _round(turn: float, radius: float) -> tuple[float, float]:
    """A point on the ring, a share of the way round from the top."""
    return HALF / 2 + radius * math.sin(turn * math.tau), CENTRE - radius * math.cos(turn * math.tau)


def ring_label(x: float, y: float, token: Token, room: float, side: str) -> Markup:
    """A punctuation mark would be only a speck, so it sits on a chip."""
    if not mark_name(token):
        return token_text(x, y, token, room, side)
    size, height = 15, LABEL
    width = min(room, columns(label(token)) * LETTER * size + 12)
    left = x - width * {"": 0, "middle": 0.5, "end": 1}[side]
    mark = token_text(left + width / 2, y - 2, token, width, "middle bold", size)  # a comma hangs low
    return group(rect(left, y - height / 2, width, height), mark, class_="cell part")


def ring(result: Writing) -> Markup:
    drawn: list[Child] = []
    start, taken = 0.0, 0.0  # how far round the ring is filled, and the height of the last label
    for rank, guess in enumerate([*result.candidates, None]):
        share = guess.odds if guess else max(1 - start, 0)
        middle, reach = start + share / 2, max(share / 2 - 0.0012, share / 3)
        start += share
        curve = f"A {RADIUS} {RADIUS} 0 0 1"
        arcs = [part for turn in (middle, middle + reach) for part in (curve, *_round(turn, RADIUS))]
        arc = path("M", *_round(middle - reach, RADIUS), *arcs, kind="comb", thickness=48)
        drawn.append(group(arc, opacity=1 - 0.08 * rank) if guess else group(arc, class_="neutral pale"))
        x, y = _round(middle, 130)
        side = "end" if middle > 0.52 else "middle" if middle > 0.48 else ""
        if share > 0.02 and abs(y - taken) > LABEL:
            room, taken = HALF / 2 - abs(x - HALF / 2), y
            drawn.append(ring_label(x, y, guess.token, room, side) if guess else text(x, y, "the rest", side))
    across, down, die = HALF / 2, CENTRE - 14, 40
    spots = (-1, -1), (1, -1), (0, 0), (-1, 1), (1, 1)
    dice = group(
        rect(across - die / 2, down - die / 2, die, die, "outline"),
        [dot(across + x * die / 4, down + y * die / 4, 3.4) for x, y in spots],
        text(HALF / 2, 178, "Finished" if result.stopped else "Roll the dice", "middle ink bold", 13),
        rect(143, 116, 94, 76, "ring", _rolls(result, "Roll the dice", 1)),
        class_="faint" if result.stopped else None,
    )
    return svg(HALF, 301, "The odds, laid end to end round a ring", drawn, dice)


def outcome(result: Writing) -> Markup:
    if result.stopped == "end":
        return say("That was the end token: the text is over. Undo it to carry on.")
    if result.stopped == "limit":
        return say("The text has reached this figure’s limit of {} tokens. Shorten it to go on.", MOST_TOKENS)
    best = result.candidates[0]
    own, odds = percent(best.probability), percent(best.odds)
    reshaped = None if odds == own else say(" ({} with your settings)", strong(odds))
    ahead = say("Next, {} leads with {}{}.", best.token, strong(own), reshaped)
    if result.added:
        return say("{} {}. {}", CHOSE[result.written.choosers[-1]], result.added[-1].token, ahead)
    if result.in_play == 1:
        return join(ahead, " Every other token is cut.")
    return join(ahead, f" The dice choose from {counted(result.in_play, 'token')}.")


def tables(result: Writing) -> list[Table]:
    own, odds = ([getattr(c, name) for c in result.candidates] for name in ("probability", "odds"))
    candidates = {
        NEXT: [*(c.token for c in result.candidates), f"the other {result.vocabulary - SHOWN:,}"],
        "score": [*rounded([c.score for c in result.candidates]), None],
        "the model’s own chance (%)": percents([*own, max(0, 1 - sum(own))], 2),
        "with your settings (%)": percents([*odds, max(0, 1 - sum(odds))], 2),
    }
    so_far = {
        "token (place)": placed([*result.tokens, *(guess.token for guess in result.added)]),
        "chance, if it was written here (%)": [None] * len(result.tokens)
        + significant(100 * guess.probability for guess in result.added),
    }
    return [table("The likeliest next tokens", candidates), table("The text so far", so_far)]


def buttons(result: Writing) -> list[Markup]:
    """Undo leads back to the very state before a token. Only Reroll changes the dice."""
    written, count = result.written, len(result.added)
    forward = {} if result.stopped else {"Roll once": 1, f"Roll {BURST}": BURST}
    actions = {words: _rolls(result, words, rolls) for words, rolls in forward.items()}
    for words, kept in (("Undo", count - 1), ("Clear", 0)) if count else ():
        actions[words] = sets(words, written=written.first(kept), rolls=0)
    if DICE in written.choosers[count - result.rolls :]:
        before = written.first(count - result.rolls)
        actions["Reroll"] = sets("Reroll", written=before, seed=(result.seed + 1) % 1000)
    return [button(words, action) for words, action in actions.items()]


def draw(result: Writing) -> Figure:
    tokens = result.tokens + [guess.token for guess in result.added]
    notes = [key("scale", "stronger colour: the model was surer")] if result.added else []
    notes += hints(tokens)
    if any("\\x" in guess.token for guess in [*result.added, *result.candidates]):
        notes.append(note("A code such as \\xe7 is only part of a character."))
    picture = both_widths(lambda width: page(result, width))
    legend = key("bar", "with your settings"), key("before", "the model’s own chance")
    warning = note("What the model writes can be untrue or unkind. Known rude words are starred.")
    panels = [
        panel("The text so far", [tag("div", buttons(result), class_="presets"), picture], notes, full=True),
        panel("Tap a token to write it", shortlist(result), *legend),
        panel("Or leave it to the dice", ring(result), warning),
    ]
    return Figure(outcome(result), panels, tables=tables(result))
