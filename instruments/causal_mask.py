"""The mask that hides the future, and what a head does when it is lifted."""

from dataclasses import dataclass, field

import numpy as np

from instruments.kit.actions import View
from instruments.kit.figure import Figure, key, panel
from instruments.kit.markup import Markup
from instruments.kit.parameters import Head, LanguageModel, Layer, Mask, Text
from instruments.kit.sentence import looking
from instruments.kit.square import square, square_table, weight_square, weight_table
from instruments.kit.tables import Table, percents, placed, table
from instruments.kit.words import counted, percent, say, signed, strong
from instruments.model import Array, Edits, Token

TITLE = "Lift the mask"
RECORDED = 200
PRESETS = {
    "Mask on": {"row": 2},
    "Mask off": {"mask": False, "row": 2},
    "On Pocket": {"model": "pocket", "head": 0, "row": 2},
}


@dataclass(frozen=True)
class Masking:
    tokens: list[Token]
    mask: bool
    scores: Array  # [query, key], before the mask
    weights: Array  # [query, key], after the mask and softmax
    ahead: Array  # [query]: the share of its attention that goes to later tokens
    cells: int
    future_cells: int
    leaks: bool = field(repr=False)  # the mask is on, but edited code lets the future through


def causal_mask(
    model: LanguageModel,
    text: Text = "The cat sat on the mat",
    layer: Layer = 0,
    head: Head = 7,
    mask: Mask = True,
) -> Masking:
    """One head's scores and shares, and how much of each token's attention goes to the future."""
    tokens = model.tokenize(text)
    run = model.run(tokens, Edits(mask=mask), until=layer)
    scores, weights = run.scores(layer)[head], run.attention(layer)[head]  # [query, key]
    future = ~np.tri(len(tokens), dtype=bool)  # [query, key]: the key comes after the query
    leaks = mask and bool(weights[future].any())  # only if the model’s code was edited
    ahead = (weights * future).sum(axis=1)
    return Masking(tokens, mask and not leaks, scores, weights, ahead, future.size, int(future.sum()), leaks)


def describe(result: Masking, query: int) -> Markup:
    token, count = result.tokens[query], len(result.tokens)
    if result.leaks:
        return say(
            "With the edited mask, {} gives {} of its attention to earlier tokens, and {} to later ones.",
            token,
            strong(percent(result.weights[query, :query].sum())),
            strong(percent(result.ahead[query]), changed=True),
        )
    if query == count - 1:
        return say(
            "{} is last, so it sees all {} tokens, with the mask or without.", token, strong(str(count))
        )
    later = counted(count - 1 - query, "token")
    if result.mask:
        return say(
            "With the mask on, {} sees {}. It cannot see the {} after it.",
            token,
            strong(counted(query + 1, "token")),
            later,
        )
    share = strong(percent(result.ahead[query]), changed=True)
    return say("With the mask off, {} gives {} of its attention to the {} after it.", token, share, later)


def tables(result: Masking) -> list[Table]:
    ahead = {"token (place)": placed(result.tokens), "share for later tokens (%)": percents(result.ahead)}
    return [
        weight_table("After softmax", result.tokens, result.weights, result.mask),
        square_table("Before softmax", result.tokens, result.scores, result.mask),
        *([] if result.mask else [table("Peeking ahead", ahead)]),
    ]


def draw(result: Masking, row: int = -1) -> Figure:
    tokens, scores, masked = result.tokens, result.scores, result.mask
    rows = View("row", len(tokens), row)
    shares = (scores - scores.min()) / (np.ptp(scores) or 1)

    def score(query: int, key: int) -> str:
        return signed(scores[query, key], decimals=int(abs(scores[query, key]) < 9.95))

    past, future = result.cells - result.future_cells, result.future_cells
    panels = [
        looking(tokens, result.weights, rows, masked, tools=rows.player("token")),
        panel(
            "Shares out of 100, after softmax",
            weight_square(tokens, result.weights, rows, masked, hidden="0"),
            key("scale", f"{result.cells:,} cells: {past:,} look back or at themselves"),
            key("hatch", f"{future:,} are hidden") if masked else key("changed", f"{future:,} peek ahead"),
        ),
        panel(
            "The scores, before softmax",
            square(tokens, shares, score, rows, masked, hidden="−∞", kind="neutral"),
            key("scale neutral", "low to high"),
            key("hatch", "set to minus infinity") if masked else key("changed", "the future"),
        ),
    ]
    return Figure(
        rows.says([describe(result, query) for query in range(rows.count)]), panels, [rows], tables(result)
    )
