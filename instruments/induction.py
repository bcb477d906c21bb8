"""Two heads work as a team to carry on a list that the model has never seen."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from instruments.kit.actions import View, sets
from instruments.kit.charts import token_bar
from instruments.kit.figure import Figure, key, note, panel
from instruments.kit.forecasts import Guess, guess_columns, likeliest
from instruments.kit.jobs import job_score, jobs
from instruments.kit.markup import Child, Markup, join
from instruments.kit.parameters import LanguageModel, Switch, Text
from instruments.kit.sentence import hints
from instruments.kit.shapes import HALF, group, path, rect, shade, svg, text, token_text
from instruments.kit.square import weight_table
from instruments.kit.tables import Table, placed, table
from instruments.kit.words import label, percent, say, strong
from instruments.model import Array, Edits, Model, Token
from instruments.model.arithmetic import softmax

TITLE = "A team of two"
RECORDED = 8
PRESETS = {
    "The team, in Pocket": {"model": "pocket"},
    "No notes": {"model": "pocket", "writer": False},
    "Made-up names": {"model": "pocket", "text": "Zog met Blip and Quax. Zog met Blip and"},
    "In GPT-2": {"model": "gpt2"},
}
TEST_LIST = " moon tiger glass rain fork" * 2
MOST_ROWS = 16


@dataclass(frozen=True)
class Circuit:
    tokens: list[Token]
    team: list[tuple[int, int]]  # the previous-token head, then the induction head
    on: tuple[bool, bool]
    writing: Array  # [query, key], the weights of the previous-token head
    reading: Array  # [query, key], the weights of the induction head
    places: list[int]  # the tokens that it forecasts from
    guesses: list[list[Guess]]  # the forecast from each of those


def find_team(model: Model) -> list[tuple[int, int]]:
    """The best induction head on a repeated list, and the best previous-token head in a layer below."""
    tokens = model.tokenize(TEST_LIST)
    run, wanted = model.run(tokens), jobs(tokens)
    layers = [run.attention(layer) for layer in range(model.design.layers)]
    induction = np.stack([job_score(weights, wanted.induction) for weights in layers])  # [layer, head]
    reader = divmod(int(induction.argmax()), model.design.heads)
    previous = np.stack([job_score(weights, wanted.previous) for weights in layers[: reader[0]]])
    return [divmod(int(previous.argmax()), model.design.heads), reader]


def telling_places(tokens: list[Token]) -> list[int]:
    """Of a long text: the start token, the last token's latest copy with what followed it, and the end."""
    copies = np.flatnonzero(jobs(tokens).copy[-1]).tolist()
    pair = [copies[-1], copies[-1] + 1] if copies else []
    return sorted(list(dict.fromkeys([0, *pair, *reversed(range(len(tokens)))]))[:MOST_ROWS])


def induction(
    model: LanguageModel,
    text: Text = "apple river seven blue chair apple river seven blue",
    writer: Annotated[bool, Switch("Previous-token head")] = True,
    reader: Annotated[bool, Switch("Induction head")] = True,
) -> Circuit:
    """Find the two heads that copy, switch off those that the reader chose, and forecast."""
    tokens, team, on = model.tokenize(text), find_team(model), (writer, reader)
    off = tuple(head for head, working in zip(team, on, strict=True) if not working)
    run, places = model.run(tokens, Edits(off=off)), telling_places(tokens)
    writing, reading = (run.attention(layer)[head] for layer, head in team)
    forecasts = softmax(model.logits(run.stream()[places]))  # [place, vocabulary]
    guesses = [likeliest(model, forecast, 5) for forecast in forecasts]
    return Circuit(tokens, team, on, writing, reading, places, guesses)


TOP, HEIGHT = 30, 342
TOKEN_X, NOTE_X, ARC_X, SHARE_X = 40, 132, 252, HALF - 6
FAINTEST = 0.03  # the least attention that is drawn


def names(result: Circuit) -> list[str]:
    return [f"{layer}.{head}" for layer, head in result.team]


def arc(
    x: float, start: float, end: float, reach: float, weight: float, widest: float, kind: str = ""
) -> Markup:
    """From one row to another, bulging sideways by `reach`. To its own row, it is a loop."""
    loop = 9 if start == end else 0
    curve = "M", x, start, "C", x + reach, start + loop, x + reach, end - loop, x, end
    return path(*curve, kind=f"arc {kind}", thickness=0.6 + weight * widest)


def pinned_note(result: Circuit, place: int, y: float, height: float) -> Markup:
    """Names the token that the previous-token head looked at most."""
    box, start = rect(NOTE_X, y - height / 2, ARC_X - NOTE_X, height), NOTE_X + 8
    if not result.on[0]:
        return group(box, text(start, y, "no note", size=11), class_="cell part off")
    source = int(result.writing[place].argmax())
    words = "after" if source < place else "is"
    return group(
        box,
        text(start, y, words, size=11),
        token_text(NOTE_X + 39, y, result.tokens[source], 78),
        shade(0.2 * result.writing[place, source]),
        class_="cell key",
    )


def looks(result: Circuit, query: int, ys: dict[int, float]) -> list[Child]:
    """Where the induction head looks from one token."""
    drawn: list[Child] = []
    for place, y in ys.items():
        if (weight := float(result.reading[query, place])) >= FAINTEST:
            reach = 26 + 70 * ((ys[query] - y) / HEIGHT) ** 0.7
            drawn.append(path("M", ARC_X + 2, y, "H", HALF - 46, kind="rule dashed"))
            drawn.append(arc(ARC_X + 2, ys[query], y, reach, weight, 8))
            drawn.append(text(SHARE_X, y, percent(weight), "end share", 13))
    if (unseen := 1 - result.reading[query, result.places].sum()) >= FAINTEST:
        words = f"{percent(unseen)} goes to tokens that are not drawn"
        drawn.append(text(SHARE_X, TOP + HEIGHT + 9, words, "end share"))
    return drawn


def ladder(result: Circuit, rows: View) -> Markup:
    pitch = min(HEIGHT / rows.count, 44)
    ys = {place: TOP + (row + 0.5) * pitch for row, place in enumerate(result.places)}
    height, (writer, reader) = min(pitch - 5, 26), names(result)
    headings, chip_width = 14, 86
    drawn: list[Child] = [
        text(TOKEN_X, headings, "token"),
        text(NOTE_X, headings, f"note from {writer}", "key"),
        text(SHARE_X, headings, f"where {reader} looks" if result.on[1] else f"{reader} is off", "end share"),
    ]
    for row, (place, y) in enumerate(ys.items()):
        token = result.tokens[place]
        if place - 1 in ys and result.on[0]:
            drawn.append(
                arc(TOKEN_X - 2, y - 3, y - pitch + 3, -26, result.writing[place, place - 1], 3, "key")
            )
        if place and place - 1 not in ys:
            drawn.append(path("M", 0, y - pitch / 2, "H", ARC_X, kind="line dashed neutral", thickness=1))
        drawn += [
            pinned_note(result, place, y, height) if place else None,
            group(looks(result, place, ys), rows.only(row)) if result.on[1] else None,
            group(
                rect(TOKEN_X, y - height / 2, chip_width, height),
                token_text(TOKEN_X + chip_width / 2, y, token, chip_width - 4, "middle", 13),
                rows.picks(row, f"{label(token)}, place {place}"),
                rows.shades(result.reading[result.places, place] * result.on[1]),
                class_="cell",
            ),
        ]
    return svg(
        HALF, TOP + pitch * rows.count + 18, "The text, its notes, and where the induction head looks", drawn
    )


def stages(result: Circuit, rows: View) -> Markup:
    parts = ("writer", "previous-token", "writes the notes"), ("reader", "induction", "reads the notes")
    margin, tip, forecast = 30, 6, 196
    drawn: list[Child] = []
    for index, (name, on, (part, kind, job)) in enumerate(zip(names(result), result.on, parts, strict=True)):
        y, middle = 8 + index * 88, HALF / 2
        arrow = "M", middle, y + 64, "v", 18, "m", -tip, -tip, "l", tip, tip, tip, -tip
        drawn += [
            group(
                rect(margin, y, HALF - 2 * margin, 58),
                text(middle, y + 19, f"Head {name} {job if on else 'is off'}", "middle", 15),
                text(middle, y + 40, f"the {kind} head", "middle"),
                sets(f"Switch off head {name}", not on, **{part: not on}),
                shade(0.2),
                class_=f"cell part{'' if index else ' key'}{'' if on else ' off'}",
            ),
            path(*arrow, kind="line" if on else "line pale"),
        ]
    hue = "" if all(result.on) else "changed"
    for row, (place, guesses) in enumerate(zip(result.places, result.guesses, strict=True)):
        bars = [
            token_bar(0, 216 + 31 * rank, HALF - 20, guess.token, guess.probability, hue)
            for rank, guess in enumerate(guesses)
        ]
        heading = text(222, forecast, "The model’s forecast after", "end ink bold", 13)
        after = token_text(228, forecast, result.tokens[place], 140, size=13)
        drawn.append(group(heading, after, bars, rows.only(row)))
    return svg(HALF, TOP + HEIGHT, "The two heads, and the forecast", drawn)


def describe(result: Circuit, row: int) -> Markup:
    place, first, (writer, reader) = result.places[row], result.guesses[row][0], names(result)
    chance = strong(percent(first.probability), changed=not all(result.on))
    guess = say(" The model’s first choice is {}, at {}.", first.token, chance)
    if not result.on[1]:
        return join(f"Head {reader} is off." if result.on[0] else "Both heads are off.", guess)
    target = int(result.reading[place].argmax())
    opening = say("From {},", result.tokens[place]) if result.on[0] else f"With {writer} off,"
    share = strong(percent(result.reading[place, target]))
    return join(opening, say(" head {} gives {} to {}.", reader, share, result.tokens[target]), guess)


def tables(result: Circuit) -> list[Table]:
    kinds = "Previous-token", "Induction"
    heads = zip(kinds, names(result), result.on, (result.writing, result.reading), strict=True)
    squares = [
        weight_table(f"{job} head {name}", result.tokens, weights) for job, name, on, weights in heads if on
    ]
    tokens = placed(result.tokens)
    forecasts = {
        "after token (place)": [tokens[place] for place in result.places],
        **guess_columns(result.guesses),
    }
    return [*squares, table("The forecast after each token that is drawn (· is a space)", forecasts)]


def draw(result: Circuit, row: int = -1) -> Figure:
    rows = View("row", len(result.places), row)
    legend = [key("key", "one step back"), key("bar", "induction"), note("Thicker is more attention.")]
    if rows.count < len(result.tokens):
        legend.append(note(f"Only {rows.count} of the {len(result.tokens)} tokens are drawn."))
    dots = note("A dot before a word stands for a space.")
    panels = [
        panel("Tap a token", ladder(result, rows), *legend, tools=rows.player("token")),
        panel("Tap a head to switch it off", stages(result, rows), dots, *hints(result.tokens)),
    ]
    return Figure(
        rows.says([describe(result, each) for each in range(rows.count)]), panels, [rows], tables(result)
    )
