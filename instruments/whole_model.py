"""Follow a text through a whole transformer, from its tokens to its forecast."""

from dataclasses import dataclass, field
from typing import Annotated

import numpy as np

from instruments.kit.actions import View, button, sets, to_chapter
from instruments.kit.charts import strip, token_bar
from instruments.kit.figure import Figure, key, note, panel
from instruments.kit.flow import LANES, SEEDS, STAGES, THREADS, Flow, flowing
from instruments.kit.forecasts import Comparison, Guess, compare, outcome
from instruments.kit.lens import read_stream
from instruments.kit.markup import Markup
from instruments.kit.parameters import LanguageModel, Switch, Text, Whole, last_layer
from instruments.kit.sentence import hints
from instruments.kit.shapes import group, pixels, text
from instruments.kit.square import TABLED
from instruments.kit.stages import WIDTH, Stage, cards, number_rows, tiles
from instruments.kit.tables import NEXT, Table, grid, percents, placed, rounded, table
from instruments.kit.words import counted, percent, say, strong
from instruments.model import Array, Edits, Run, Token

TITLE = "The whole machine"
RECORDED = 36
PRESETS: dict[str, dict[str, object]] = {
    "The dog": {},
    "The cake": {"text": "The chef put the cake in the", "layer": 3},
    "On Pocket": {"model": "pocket", "text": "I live in the United", "layer": 2},
}


@dataclass(frozen=True)
class Journey(Comparison):
    """Vectors are the last token's. For a cut block, they are what it would have worked out."""

    layer: int
    cut: bool
    vocabulary: int
    looked_up: Array  # [width]: the token's row of the embedding table
    embedded: Array  # [width]: with its place added, if the model adds places
    looks: Array  # [head, key]
    moved: Array  # [width]: what attention adds
    neurons: Array  # [4 * width]
    worked: Array  # [width]: what the feed-forward layer adds
    guesses: list[Guess]  # [layer]: the first choice, if the model stopped after that block
    side_by_side: bool
    streams: list[Array] = field(repr=False)  # [depth][token, width], of every token
    weights: Array = field(repr=False)  # [head, query, key], in the chosen block
    firing: Array = field(repr=False)  # [token, neuron], in the chosen block


def at_every_depth(run: Run) -> list[Array]:
    """The stream as it starts, then after each block's attention and after its feed-forward layer."""
    streams = [run.embedded]  # [token, width]
    for block in run.layers:
        streams += [streams[-1] + block.moved, block.stream]
    return streams


def whole_model(
    model: LanguageModel,
    text: Text = "The dog wagged its",
    layer: Annotated[int, Whole("Block", 0, last_layer)] = 6,
    keep: Annotated[bool, Switch("Keep this block")] = True,
) -> Journey:
    """Run the text through every block, and keep what happens to its last token in the chosen one."""
    tokens, edits = model.tokenize(text), Edits(cut=() if keep else (layer,))
    forecasts = compare(model, tokens, edits)
    whole = model.run(tokens, until=layer)
    weights, neurons = whole.attention(layer), model.neurons(whole, layer)
    moved = whole.layers[layer].moved[-1]
    run = model.run(tokens, edits)
    return Journey(
        **vars(forecasts),
        layer=layer,
        cut=not keep,
        vocabulary=len(model.forecast(tokens)),
        looked_up=model.weights.table("embed").rows([tokens[-1].id])[0],
        embedded=run.embedded[-1],
        looks=weights[:, -1].copy(),
        moved=moved,
        neurons=neurons[-1].copy(),
        worked=whole.stream(layer)[-1] - whole.entering(layer)[-1] - moved,
        guesses=[reading.guesses[0] for reading in read_stream(model, run, forecasts.favourite.token)],
        side_by_side=model.design.wiring == "side by side",
        streams=at_every_depth(run),
        weights=weights,
        firing=neurons,
    )


GLIMPSE, TILES, FIRST_FEW = 96, 12, 4  # numbers drawn as bars, tokens on a card, and numbers in a table
FOOT = 116  # where a card's row of numbers goes


def trace(result: Journey) -> Flow:
    """Keep what fits the picture. In a long text, the first lane stands for all the earlier tokens."""
    tokens, neurons = result.tokens, result.firing
    first = max(0, len(tokens) - LANES)
    streams = np.stack([stream[first:] for stream in result.streams])  # [depth, lane, width]
    typical = np.median(np.abs(streams), axis=-1, keepdims=True)
    threads = (1 + np.tanh(streams[..., :THREADS] / typical / 1.5)) / 2
    gathered = np.add.reduceat(result.weights[:, first:], [0, *range(first + 1, len(tokens))], axis=-1)
    lanes: list[Token | None] = list(tokens[first:])
    if first:
        lanes[0], gathered[:, 0] = None, 0
    ranks = np.argsort(np.argsort(-neurons[first + 1 :], axis=1), axis=1).min(axis=0)  # [neuron]
    liveliest = np.sort(np.argsort(ranks, kind="stable")[: len(SEEDS)])  # each token's strongest comes first
    firing = np.tanh(np.maximum(neurons[first:, liveliest], 0))
    return Flow(lanes, threads, gathered, firing, result.after, result.layer, result.cut)


def going_in(result: Journey) -> list[Stage]:
    count, width, last = len(result.tokens), len(result.embedded), result.tokens[-1]
    place = result.embedded - result.looked_up
    rows = {"token": result.looked_up, "+ place": place, "= vector": result.embedded}
    return [
        Stage(
            STAGES[0],
            say(
                "Your text is cut into {}, and a start token goes in front.",
                strong(counted(count - 1, "token")),
            ),
            f"The model knows about {round(result.vocabulary, -3):,} pieces of text, called tokens. "
            "Each has its own number. A common word is one token. A rare word takes several.",
            counted(count, "token"),
            to_chapter("words-pictures-sounds", "Words, pictures, sounds"),
            f"{'The last twelve tokens' if count > TILES else 'Each token'}, by number. A dot is a space.",
            tiles([(token, f"no. {token.id}", 0) for token in result.tokens[-TILES:]]),
        ),
        Stage(
            STAGES[1],
            say("The token {} becomes a list of {}. So does every other.", last, strong(f"{width} numbers")),
            "Each token is swapped for a list of numbers, called a vector, from a learned table. "
            + ("A second list is added, to mark its place." if place.any() else "Places are marked later."),
            f"{count} tokens × {width} numbers",
            to_chapter("words-pictures-sounds", "Words, pictures, sounds"),
            f"The last token’s first {GLIMPSE} numbers, as bars",
            [
                strip(
                    0, 0, WIDTH, 68, result.embedded[:GLIMPSE], top=4 * float(np.abs(result.embedded).mean())
                ),
                number_rows(72, rows if place.any() else {"vector": result.embedded}),
            ],
        ),
    ]


def inside(result: Journey, heads: View) -> list[Stage]:
    tokens, layer, count = result.tokens, result.layer, len(result.tokens)
    firing = int((result.neurons > 0).sum())
    gone = say(
        "Block {} is cut out, so it adds nothing. The faint shapes show what it would have done.", layer
    )
    looks = say(
        "In block {}, the token {} looks back in {} at once.",
        layer,
        tokens[-1],
        strong(f"{heads.count} ways"),
    )
    fires = say(
        "In block {}, the token {} makes {} of the {} neurons fire.",
        layer,
        tokens[-1],
        strong(f"{firing:,}"),
        f"{len(result.neurons):,}",
    )
    bars = [
        group(
            [token_bar(0, 17 + 24 * i, WIDTH, tokens[k], row[k]) for i, k in enumerate(np.argsort(-row)[:4])],
            text(0, 9, f"head {head}", "bold"),
            heads.only(head),
        )
        for head, row in enumerate(result.looks)
    ]
    sheet = np.sqrt(np.clip(result.neurons, 0, 1)).reshape(32 if len(result.neurons) > 512 else 16, -1)
    return [
        Stage(
            STAGES[2],
            gone if result.cut else looks,
            "Each token looks back, takes a little from the tokens so far, and adds it to its own vector. "
            "A head is one way of looking. Tap another head, and the ribbons change.",
            f"{heads.count} heads × {count} × {count} shares",
            to_chapter("attention", "Attention"),
            "Where the last token looks most",
            [bars, number_rows(FOOT, {"would add" if result.cut else "heads add": result.moved})],
        ),
        Stage(
            STAGES[3],
            gone if result.cut else fires,
            "Each token is worked on alone. Its vector is tested by many small detectors, called neurons. "
            "What they find is added to the vector.",
            f"{count} tokens × {len(result.neurons):,} neurons",
            to_chapter("each-token-alone", "Each token alone"),
            "The last token’s neurons. Bolder fires harder.",
            [
                pixels(0, 2, WIDTH, 107, np.maximum(sheet, 0.06)),
                number_rows(FOOT, {"would add" if result.cut else "they add": result.worked}),
            ],
        ),
    ]


def settled(result: Journey) -> Markup:
    """From which block on the first choice stays the same."""
    final = result.guesses[-1]
    since = max((at + 1 for at, guess in enumerate(result.guesses) if guess.id != final.id), default=0)
    if not since:
        return say(
            "The best guess is already {} after {}, and it never changes.", final.token, strong("block 0")
        )
    return say(
        "After block {}, the best guess is {}. It is {} from {} on.",
        since - 1,
        result.guesses[since - 1].token,
        final.token,
        strong(f"block {since}"),
    )


def coming_out(result: Journey) -> list[Stage]:
    best, kind = result.after[0], "changed" if result.cut else ""
    chance = strong(percent(best.probability))
    forecast = say("The model’s first choice for what comes next is {}, at {}.", best.token, chance)
    return [
        Stage(
            STAGES[4],
            settled(result),
            "Attention and a feed-forward layer make one block. Each block adds to the vectors and passes "
            "them on. This flow is called the residual stream.",
            f"{len(result.guesses)} blocks × {len(result.tokens)} tokens × {len(result.embedded)}",
            to_chapter("the-shared-stream", "The shared stream"),
            "The best guess after each block. Bolder is surer.",
            tiles([(g.token, f"block {at}", g.probability) for at, g in enumerate(result.guesses)]),
        ),
        Stage(
            STAGES[5],
            outcome(result, f"block {result.layer} cut") if result.cut else forecast,
            "The last token’s vector gives a score to every token that could come next. The scores become "
            "chances. To write, pick one token and go round again.",
            f"{result.vocabulary:,} chances",
            to_chapter("the-next-word", "The next word"),
            "The likeliest next tokens. A dot is a space.",
            [
                token_bar(0, 23 * i, WIDTH, g.token, g.probability, kind)
                for i, g in enumerate(result.after[:6])
            ],
        ),
    ]


def looks_table(result: Journey) -> Table:
    names = placed(result.tokens)
    kept = np.sort(np.argsort(-result.looks.max(axis=0), kind="stable")[:TABLED])
    columns = {
        "token (place)": [names[place] for place in kept],
        "id": [result.tokens[place].id for place in kept],
        **{f"head {head} (%)": shares for head, shares in enumerate(percents(result.looks[:, kept]))},
    }
    some = f"; only the {TABLED} tokens that get most" if len(kept) < len(names) else ""
    return table(f"Where the last token looks in block {result.layer}{some}", columns)


def guess_table(result: Journey) -> Table:
    rows = {f"choice {rank}": guess for rank, guess in enumerate(result.after, 1)}
    rows |= {"the whole model’s first choice": result.before[0]} if result.cut else {}
    rows |= {f"best guess after block {layer}": guess for layer, guess in enumerate(result.guesses)}
    columns = {
        "guess": rows.keys(),
        NEXT: [guess.token for guess in rows.values()],
        "chance (%)": percents([guess.probability for guess in rows.values()], 2),
    }
    return table("The forecast, and the guesses on the way to it", columns)


def vector_table(result: Journey) -> Table:
    vectors = {
        "token": result.looked_up,
        "place": result.embedded - result.looked_up,
        "token + place": result.embedded,
        f"from block {result.layer}’s heads": result.moved,
        f"from block {result.layer}’s neurons": result.worked,
    }
    title = f"The last token’s vectors: the first {FIRST_FEW} of {len(result.embedded)} numbers"
    firsts = rounded([vector[:FIRST_FEW] for vector in vectors.values()])
    return grid(title, "vector", vectors, [f"number {n}" for n in range(1, FIRST_FEW + 1)], firsts)


def draw(result: Journey, stage: int = -1, head: int = -1) -> Figure:
    if not 0 <= head < len(result.looks):  # the head that looks hardest at an earlier word
        head = int(result.looks[:, 1:-1].max(axis=1, initial=0).argmax())
    chosen, heads = View("stage", len(STAGES), stage), View("head", len(result.looks), head)
    stages = [*going_in(result), *inside(result, heads), *coming_out(result)]
    legend = [
        key("threads", f"threads: {THREADS} of a token’s {len(result.embedded)} numbers, thicker if higher"),
        key("ribbon", "ribbons: a wider one is a bigger share"),
        key("seeds", f"dots: {len(SEEDS)} neurons, bigger when they fire"),
        *hints(result.tokens),
    ]
    if len(result.tokens) > LANES:
        hidden = len(result.tokens) - LANES + 1
        legend.append(
            note(f"The last {LANES - 1} tokens are shown. The model also reads {hidden} earlier ones.")
        )
    if result.side_by_side:
        legend.append(note("In this model, both halves of a block read the stream as it enters the block."))
    words = "Put it back" if result.cut else f"Cut block {result.layer}"
    scissors = button(words, sets(words, keep=result.cut), class_="scissors")
    picture = flowing(trace(result), chosen, heads)
    panels = [
        panel(
            "Tap a part", picture, *legend, full=True, tools=[chosen.player("stage", seconds=3.5), scissors]
        ),
        cards(stages, chosen),
    ]
    tables = [guess_table(result), looks_table(result), vector_table(result)]
    return Figure(chosen.says([each.readout for each in stages]), panels, [chosen, heads], tables)
