"""Every head of a model as a small picture, ranked by the job that it does."""

from dataclasses import dataclass, field

import numpy as np

from instruments.kit.actions import View, sets
from instruments.kit.figure import Figure, both_widths, key, note, panel
from instruments.kit.heads import head_grid, head_names, shrink
from instruments.kit.jobs import Cells, Jobs, job_score, jobs
from instruments.kit.markup import Attributes, Child, Markup, tag
from instruments.kit.parameters import Head, LanguageModel, Layer, Text
from instruments.kit.sentence import hints
from instruments.kit.shapes import HALF, NARROW, dot, group, path, pixels, rect, svg, text, token_text
from instruments.kit.square import weight_table
from instruments.kit.tables import Table, percents, table
from instruments.kit.words import percent, say, strong
from instruments.model import Array, Token

TITLE = "An atlas of heads"
PRESETS = {
    "A previous-token head": {"layer": 4, "head": 11},
    "An induction head": {"layer": 5, "head": 5, "job": 2},
    "All of Pocket": {"model": "pocket", "layer": 2, "head": 2},
}
BEST = 5  # how many heads are ranked


@dataclass(frozen=True)
class Atlas:
    tokens: list[Token]
    layer: int
    head: int
    scores: Array  # [job, layer, head]: one step back, an earlier copy, what followed, the start token
    best: list[list[tuple[int, int]]]  # each job's leading heads; none if the text cannot test the job
    weights: Array  # [query, key], of the chosen head
    averaged: Array  # [query, key], the mean of all the heads in its layer
    wanted: Jobs = field(repr=False)
    every_head: list[Array] = field(repr=False)  # [layer][head, query, key]


def leaders(scores: Array) -> list[tuple[int, int]]:
    """The highest of scores [layer, head], highest first."""
    order = np.argsort(-scores, axis=None, kind="stable")[:BEST]
    return [divmod(int(index), scores.shape[1]) for index in order]


def head_atlas(
    model: LanguageModel,
    text: Text = "apple river seven blue chair apple river seven blue",
    layer: Layer = 4,
    head: Head = 11,
) -> Atlas:
    """Score every head at four jobs, by how much of its attention goes where each job needs it."""
    tokens = model.tokenize(text)
    run, wanted = model.run(tokens), jobs(tokens)
    every_head = [run.attention(each) for each in range(model.design.layers)]  # [layer][head, query, key]
    by_layer = [[job_score(weights, cells) for cells in wanted] for weights in every_head]
    scores = np.swapaxes(by_layer, 0, 1)  # [job, layer, head]
    best = [leaders(its) if cells.any() else [] for its, cells in zip(scores, wanted, strict=True)]
    chosen = every_head[layer]
    return Atlas(tokens, layer, head, scores, best, chosen[head], chosen.mean(axis=0), wanted, every_head)


NAMES = ("One step back", "An earlier copy", "What followed", "The start token")
TARGETS = ("the token before", "an earlier copy", "what followed an earlier copy", "the start token")
LABELLED = 14  # the most tokens that leave room for labels


def tile(x: float, y: float, side: float, weights: Array) -> Markup:
    """An attention square, with the part that the mask allows faintly tinted."""
    return pixels(x, y, side, side, np.tril(np.maximum(weights, 0.07)))


def badge(x: float, y: float, rank: int) -> list[Markup]:
    return [dot(x, y, 7.5, "outline neutral"), text(x, y, rank + 1, "middle bold ink", 11)]


def job_cards(result: Atlas, chosen: View, width: float) -> Markup:
    across, drawn = 2 if width == NARROW else 4, []
    pitch, drop, height = (width + 4) / across, 62, 56
    for job, (name, cells) in enumerate(zip(NAMES, result.wanted, strict=True)):
        x, y = 2 + job % across * pitch, 2 + job // across * drop
        drawn += [
            rect(x, y, pitch - 8, height, "rule"),
            tile(x + 6, y + 6, 44, shrink(cells[None].astype(float))[0]),
            text(x + 58, y + 28, name, "ink bold", 12.5 if width == NARROW else 14),
            rect(x, y, pitch - 8, height, "ring", chosen.picks(job, name)),
        ]
    return svg(
        width, len(NAMES) // across * drop + 2, "Four jobs, and the pattern that each would make", drawn
    )


def choose(result: Atlas, layer: int, head: int) -> Attributes:
    pressed = (layer, head) == (result.layer, result.head)
    return sets(f"Layer {layer}, head {head}", pressed, layer=layer, head=head)


def atlas(result: Atlas, thumbnails: Array, chosen: View) -> Markup:
    def cell(layer: int, head: int, x: float, y: float, pitch: float) -> list[Child]:
        badges = [
            group(badge(x + pitch - 8, y + 8, best.index((layer, head))), chosen.only(job))
            for job, best in enumerate(result.best)
            if (layer, head) in best
        ]
        return [badges, rect(x, y, pitch, pitch, "ring", choose(result, layer, head))]

    layers, heads = thumbnails.shape[:2]
    return head_grid(layers, heads, cell, thumbnails)


def ranking(result: Atlas, thumbnails: Array, chosen: View) -> Markup:
    pitch, under, lists = HALF / BEST, 79, []
    for job, best in enumerate(result.best):
        drawn = [] if best else [text(HALF / 2, 46, "This text cannot test that job.", "middle", 13)]
        for rank, (layer, head) in enumerate(best):
            x = rank * pitch + 2
            drawn += [
                tile(x + 6, 6, pitch - 16, thumbnails[layer, head]),
                *badge(x + pitch - 18, 14, rank),
                text(x + 5, under, f"{layer}.{head}", "ink", 11),
                text(x + pitch - 8, under, percent(result.scores[job, layer, head]), "end share", 11),
                rect(x, 2, pitch - 4, 88, "ring", choose(result, layer, head)),
            ]
        lists.append(group(drawn, chosen.only(job)))
    return svg(HALF, 98, "The best heads at the job", lists)


def outlines(x: float, y: float, cell: float, wanted: Cells) -> Markup:
    corners = [(x + column * cell, y + row * cell) for row, column in np.argwhere(wanted)]
    steps = [step for corner in corners for step in ("M", *corner, "h", cell, "v", cell, "h", -cell, "Z")]
    return path(*steps, kind="line key", thickness=1.2)


def close_up(result: Atlas, chosen: View) -> Markup:
    top, side, room, count = 76, 148, 48, len(result.tokens)
    cell, labelled = side / count, result.tokens if count <= LABELLED else []
    scores = result.scores[:, result.layer]  # [job, head]
    drawn: list[Child] = [text(6, top + side, "← looks (query)", "query", 11, turn=-90)]
    for place, token in enumerate(labelled):
        drawn.append(token_text(64, top + (place + 0.5) * cell, token, room, "query end", 10))
    for x, name, weights, shares in (
        (68, f"Head {result.layer}.{result.head}", result.weights, scores[:, result.head]),
        (230, f"Layer {result.layer}, blended", result.averaged, scores.mean(axis=1)),
    ):
        drawn += [text(x, 12, name, "ink bold"), tile(x, top, side, weights)]
        for place, token in enumerate(labelled):
            drawn.append(token_text(x + (place + 0.5) * cell, top - 4, token, room, "key", 10, -90))
        if not labelled:
            drawn.append(text(x, top - 12, "is looked at (key) →", "key", 11))
        for job, wanted in enumerate(result.wanted):
            score = text(x + side, top + 12, percent(shares[job]), "end share", 16) if wanted.any() else None
            drawn.append(group(score, outlines(x, top, cell, wanted) if labelled else None, chosen.only(job)))
    return svg(HALF, top + side + 4, "The chosen head, and the average of its layer", drawn)


def describe(result: Atlas, job: int) -> Markup:
    if not result.best[job]:
        return say("To test this job, the text needs {}.", "a repeated word" if job else "another word")
    layer, head = result.best[job][0]
    score = strong(percent(result.scores[job, layer, head]))
    winner = say("Head {}.{} leads, giving {} to {}.", layer, head, score, TARGETS[job])
    if (layer, head) == (result.layer, result.head):
        return winner
    its_score = strong(percent(result.scores[job, result.layer, result.head]))
    return say("{} Head {}.{} gives {}.", winner, result.layer, result.head, its_score)


def tables(result: Atlas) -> list[Table]:
    scores = {
        f"share for {target} (%)": percents(its.ravel()) if best else None
        for target, its, best in zip(TARGETS, result.scores, result.best, strict=True)
    }
    ranks = {
        f"rank at {name.lower()}": [
            best.index(head) + 1 if head in best else None for head in np.ndindex(result.scores.shape[1:])
        ]
        for name, best in zip(NAMES, result.best, strict=True)
        if best
    }
    heads = {"layer and head": head_names(*result.scores.shape[1:]), **scores, **ranks}
    return [
        weight_table(f"Head {result.layer}.{result.head}", result.tokens, result.weights),
        weight_table(f"Layer {result.layer}, blended", result.tokens, result.averaged),
        table("Every head, at each job that this text can test, with the best five ranked", heads),
    ]


def draw(result: Atlas, job: int = 0) -> Figure:
    chosen = View("job", len(NAMES), job)
    thumbnails = np.stack([shrink(weights) for weights in result.every_head])  # [layer, head, row, column]
    legend = key("scale", "0 to 100 points"), note("Each square is one head reading the text.")
    outlined = len(result.tokens) <= LABELLED
    results = (
        panel("The best five at this job", ranking(result, thumbnails, chosen)),
        panel(
            "Close up",
            close_up(result, chosen),
            key("key", "where this job should look") if outlined else None,
            *hints(result.tokens),
        ),
    )
    panels = [
        panel("Pick a job", both_widths(lambda width: job_cards(result, chosen, width)), full=True),
        panel(f"Tap any of the {result.scores[0].size} heads", atlas(result, thumbnails, chosen), *legend),
        tag("div", results),
    ]
    return Figure(
        chosen.says([describe(result, each) for each in range(chosen.count)]),
        panels,
        [chosen],
        tables(result),
    )
