"""Where each token looks, in any head of a trained model."""

from dataclasses import dataclass, field

import numpy as np

from instruments.kit.actions import View
from instruments.kit.figure import Figure, key, note, panel
from instruments.kit.heads import head_names, head_picker, shrink, thumbnail_table
from instruments.kit.markup import Markup
from instruments.kit.parameters import Head, LanguageModel, Layer, Text
from instruments.kit.sentence import looking
from instruments.kit.square import weight_square, weight_table
from instruments.kit.tables import Table
from instruments.kit.words import percent, say, strong
from instruments.model import Array, Token

TITLE = "Who looks at whom"
RECORDED = 200
LIST = "apple river seven blue chair apple river seven blue"
BOAT = "The boat was so heavy that it sank"
PRESETS = {
    "The boat": {"text": BOAT, "row": 7},
    "A repeated list": {"text": LIST, "layer": 5, "head": 5},
    "The list, on Pocket": {"model": "pocket", "text": LIST, "layer": 3, "head": 1},
}


@dataclass(frozen=True)
class Attention:
    tokens: list[Token]
    layer: int
    head: int
    weights: Array  # [query, key]
    every_head: list[Array] = field(repr=False)  # [layer][head, query, key]


def attention_matrix(model: LanguageModel, text: Text = BOAT, layer: Layer = 4, head: Head = 3) -> Attention:
    """Run the model on the text, and keep the share of attention that each token gives to each other."""
    tokens = model.tokenize(text)
    run = model.run(tokens)
    every_head = [run.attention(each) for each in range(model.design.layers)]  # [layer][head, query, key]
    return Attention(tokens, layer, head, every_head[layer][head], every_head)


def describe(result: Attention, query: int) -> Markup:
    favourite = int(result.weights[query].argmax())
    return say(
        "In layer {}, head {}, {} gives {} of its attention to {}.",
        result.layer,
        result.head,
        result.tokens[query],
        strong(percent(result.weights[query, favourite])),
        "itself" if favourite == query else result.tokens[favourite],
    )


def tables(result: Attention, thumbnails: Array) -> list[Table]:
    return [
        weight_table(f"Attention in layer {result.layer}, head {result.head}", result.tokens, result.weights),
        thumbnail_table(head_names(*thumbnails.shape[:2]), result.tokens, thumbnails),
    ]


def draw(result: Attention, row: int = -1) -> Figure:
    rows = View("row", len(result.tokens), row)
    thumbnails = np.stack([shrink(weights) for weights in result.every_head])  # [layer, head, row, column]
    layers, heads = thumbnails.shape[:2]
    panels = [
        looking(result.tokens, result.weights, rows),
        panel(
            "Every row at once",
            weight_square(result.tokens, result.weights, rows),
            key("scale", "0 to 100 points"),
            key("hatch", "hidden: no looking ahead"),
        ),
        panel(
            f"Tap any of the {layers * heads} heads",
            head_picker(thumbnails, result.layer, result.head),
            note("Each small square is one head reading the same text."),
        ),
    ]
    return Figure(
        rows.says([describe(result, query) for query in range(rows.count)]),
        panels,
        [rows],
        tables(result, thumbnails),
    )
