"""Send a photo, a sentence or a sound through the same kind of block, and see which tokens come out alike."""

from dataclasses import dataclass, field
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from instruments.kit.actions import View, button
from instruments.kit.figure import Figure, key, note, panel
from instruments.kit.markup import Child, Markup, tag
from instruments.kit.media import Picture, Pictures, Sound, Sounds
from instruments.kit.parameters import BadInputError, Models, Words
from instruments.kit.sentence import lay_out, token_chip
from instruments.kit.shapes import HALF, group, path, photo, pixels, rect, svg, text
from instruments.kit.square import TABLED
from instruments.kit.tables import Table, grid, placed, rounded, table
from instruments.kit.vectors import unit_rows
from instruments.kit.words import chip, counted, label, say, signed, strong
from instruments.model import DESIGNS, Array, Listener, PictureEncoder, Run, TextEncoder, Token
from instruments.model.arithmetic import dot
from instruments.model.encoders import GRID, PATCH
from instruments.model.spectrogram import RATE, log_mel
from instruments.model.speech import FRAME

TITLE = "Three senses, one design"
SENTENCE = "He sat on the river bank, then took his money to the bank"
CAT, BREAD = Picture("cat"), Sound("bread")
PRESETS = {
    "A photo": {"model": "dino", "token": 101},
    "A sentence": {"model": "minilm", "token": 5},
    "A sound": {"model": "whisper", "token": 32},
}
BLOCKS = {"dino": 8, "minilm": 2, "whisper": 2}  # as few as make the point
SECOND = RATE // FRAME  # tokens in a second of sound

AnyEncoder = Annotated[
    PictureEncoder | TextEncoder | Listener, Models("Model", ("dino", "minilm", "whisper"))
]


@dataclass(frozen=True)
class Sensed:
    model: str
    blocks: int
    names: list[str]  # each token's text, or its place in the photo or the sound
    matches: list[int]  # for each token, the most alike after the blocks, leaving out the obvious ones
    early_matches: list[int]  # the same before the blocks
    heard: str  # which seconds of a sound
    before: Array = field(repr=False)  # [token, token]: likeness before the first block
    after: Array = field(repr=False)  # and after the last that was run
    vectors: Array = field(repr=False)  # [before or after, token, width]
    source: list[Token] | NDArray[np.uint8] | Array = field(repr=False)  # tokens, pixels or a spectrogram


def likeness(vectors: Array) -> Array:
    """The cosine of each pair, once what all share is taken away: [token, width] -> [token, token]."""
    own = unit_rows(vectors - vectors.mean(axis=0))
    return dot(own, own)


def compare(
    model: str,
    run: Run,
    first: int,
    names: list[str],
    obvious: NDArray[np.bool_],
    source: list[Token] | NDArray[np.uint8] | Array,
    heard: str = "",
) -> Sensed:
    """Here it makes no difference what the tokens were cut from. `first` skips a class token."""
    vectors = np.stack([run.embedded, run.stream()])[:, first : first + len(names)]  # [2, token, width]
    before, after = map(likeness, vectors)
    early, late = (np.stack([before, after]) - 3 * obvious - 3 * np.eye(len(names))).argmax(axis=2).tolist()
    return Sensed(model, len(run.layers), names, late, early, heard, before, after, vectors, source)


def three_senses(
    model: AnyEncoder,
    picture: Annotated[Picture, Pictures("Picture", only_with="dino")] = CAT,
    text: Annotated[str, Words("Your text", only_with="minilm")] = SENTENCE,
    sound: Annotated[Sound, Sounds("Sound", only_with="whisper")] = BREAD,
) -> Sensed:
    """Cut a photo, a text or a sound into tokens, run a few blocks, and compare every pair of tokens."""
    last = BLOCKS[model.name] - 1
    if isinstance(model, PictureEncoder):
        image = picture.pixels(model)  # [224, 224, RGB]
        rows, columns = np.divmod(np.arange(GRID * GRID), GRID)
        names = [f"row {row + 1}, column {column + 1}" for row, column in zip(rows, columns, strict=True)]
        near = np.maximum(abs(rows[:, None] - rows), abs(columns[:, None] - columns)) <= 3
        return compare(model.name, model.run(image, until=last), 1, names, near, image)
    if isinstance(model, TextEncoder):
        tokens = model.tokenize(text)
        words = tokens[1:-1]  # without [CLS] and [SEP]
        if len(words) < 3:
            raise BadInputError("Type at least three words, so that there is something to compare.")
        same = np.equal.outer(*[[word.id for word in words]] * 2)
        return compare(model.name, model.run(tokens, until=last), 1, list(words), same, words)
    samples = sound.samples(model)
    frames = np.arange(len(samples) // FRAME)
    names = [f"{frame / SECOND:.2f} s" for frame in frames]
    near = abs(frames[:, None] - frames) <= SECOND // 5
    run = model.run(samples, until=last)
    return compare(model.name, run, 0, names, near, log_mel(samples), sound.heard(model))


GLIMPSE = 16  # how many numbers of a vector are drawn
BRIGHT = 0.6  # the likeness at which a token is fully lit
SHADES = 4  # steps from no light to full light. More would make the page much heavier
LEFT, TOP, SIDE = 28, 20, 352  # of the photo or the sound
RULER = 9  # the height of the numbers above it
MARKS = {
    "##": "## marks a piece that carries on a word.",
    "[UNK]": "[UNK] is something not on MiniLM’s list.",
}


def stepped(shares: Array) -> Array:
    return np.asarray(np.rint(np.clip(shares, 0, 1) * SHADES) / SHADES)


def window(x: float, y: float, width: float, height: float, pages: Array, view: View, colour: str) -> Markup:
    """One of `pages` [choice, row, column]. They are one tall picture, which the choice slides past."""
    roll = pixels(0, 0, width, height * len(pages), pages.reshape(-1, pages.shape[2]), colour)
    slid = group(roll, style=f"transform:translateY(calc(var(--v) * -{height}px))")
    box = {"x": x, "y": y, "width": width, "height": height, "style": f"overflow:hidden;width:{width}px"}
    return tag("svg", box, group(slid, view.shades(page / 100 for page in range(len(pages)))))


def grid_picture(result: Sensed, source: NDArray[np.uint8] | Array, tokens: View, steps: View) -> Markup:
    """A photo, or a sound at one second to a line, with the unlike tokens in shadow."""
    count, across = tokens.count, SECOND if result.heard else GRID
    lines = -(-count // across)
    wide, tall = SIDE / across, max(SIDE // max(lines, 3), 44 if result.heard else 0)
    drawn: list[Child] = []
    if result.heard:
        loudness = 1 + (source[: 2 * count] - source.max()) / 1.5  # two rows for each token
        loudness = np.pad(loudness.round(1), ((0, 2 * (across * lines - count)), (0, 0)))
        wrapped = loudness.reshape(lines, 2 * across, -1).swapaxes(1, 2)[:, ::-1]  # [line, pitch, time]
        drawn += [pixels(LEFT, TOP, SIDE, tall * lines, wrapped.reshape(-1, 2 * across))]
        drawn += [text(LEFT - 4, TOP + (n + 0.5) * tall, f"{n} s", "end", 11) for n in range(lines)]
        drawn += [text(LEFT + n * SIDE / 5, RULER, f"+0.{2 * n} s", size=11) for n in range(5)]
    else:
        drawn += [photo(LEFT, TOP, SIDE, SIDE, source.astype(np.uint8))]
        drawn += [text(LEFT - 6, TOP + (n + 0.5) * tall, n + 1, "end", 10) for n in range(lines)]
        drawn += [text(LEFT + (n + 0.5) * wide, RULER, n + 1, "middle", 10) for n in range(across)]
    for step, alike in enumerate([result.before, result.after], start=1):
        shadow = (0.7 if result.heard else 0.84) * (1 - stepped(alike / BRIGHT))  # [token, token]
        pages = np.pad(shadow, ((0, 0), (0, across * lines - count))).reshape(count, lines, across)
        drawn.append(group(window(LEFT, TOP, SIDE, tall * lines, pages, tokens, "12141c"), steps.only(step)))
    rows = [step for n in range(lines + 1) for step in ("M", LEFT, TOP + n * tall, "h", SIDE)]
    columns = [step for n in range(across + 1) for step in ("M", LEFT + n * wide, TOP, "v", tall * lines)]
    drawn.append(group(path(*rows, *columns, kind="rule"), steps.only(0)))
    drawn.append(path(*rows, kind="rule", thickness=2) if result.heard else None)
    rings = []
    for place, name in enumerate(result.names):
        x, y = LEFT + place % across * wide, TOP + place // across * tall
        rings.append(rect(x, y, wide, tall, "ring", tokens.picks(place, name)))
    drawn.append(group(rings, style="filter:drop-shadow(0 0 1px white) drop-shadow(0 0 1px white)"))
    return svg(HALF, TOP + tall * lines + 2, "The tokens, lit by their likeness to the chosen one", drawn)


def words_picture(result: Sensed, words: list[Token], tokens: View, steps: View) -> Markup:
    size = 26 if len(words) <= 16 else 18 if len(words) <= 40 else 13
    spots = lay_out(words, HALF, size, top=TOP, line=3 * size + 8)
    drawn: list[Child] = []
    for step, alike in enumerate([0 * result.before, result.before, result.after]):
        chips = []
        for place, (word, spot) in enumerate(zip(words, spots, strict=True)):
            shades = tokens.shades(np.clip(alike[:, place] / BRIGHT, 0, 1).tolist())
            chips.append(token_chip(place, word, spot, tokens.picks(place, label(word)), shades))
        for place, row in enumerate(alike if step else []):
            best = [
                (spots[other], row[other]) for other in np.argsort(-row, kind="stable")[:5] if other != place
            ]
            marks = [
                text(s.middle, s.y + s.height + 11, signed(n, 2), "middle share") for s, n in best if n > 0
            ]
            chips.append(group(marks, tokens.only(place)))
        drawn.append(group(chips, steps.only(step)))
    return svg(HALF, spots[-1].y + 3 * size, "The tokens, shaded by their likeness to the chosen one", drawn)


def journey(result: Sensed, tokens: View, steps: View) -> Markup:
    """The three steps from top to bottom. They are drawn in the same way for every sense."""
    design, inset, half_block = DESIGNS[result.model], 18, 146
    lift = 2 * (result.blocks - 8)  # a thinner pile of blocks sits higher
    pieces = {
        "dino": f"squares of {PATCH} × {PATCH} pixels",
        "minilm": "words and pieces of words",
        "whisper": f"slices of sound, {SECOND} to a second",
    }
    boxes = [
        (20, 58, f"1. Cut it into {tokens.count} tokens"),
        (96, 74, f"2. Turn each into {design.width} numbers"),
        (188, 184, f"3. Run {result.blocks} of {design.title}’s {design.layers} blocks"),
    ]
    drawn: list[Child] = [text(inset, 60, pieces[result.model], size=13)]
    for step, (y, height, title) in enumerate(boxes):
        drawn += [rect(2, y, HALF - 4, height, "rule"), text(inset, y + 19, title, "ink bold", 14)]
        drawn.append(path("M", HALF / 2 - 7, y - 13, "h14l-7 9z", kind="arrow") if step else None)
    for behind in reversed(range(result.blocks)):
        drawn.append(rect(inset + 4 * behind, 252 - 4 * behind + lift, 316, 66, "outline"))
    y = 260 + lift
    for x, name, job in [(26, "Attention", "tokens share"), (180, "Feed-forward", "each works alone")]:
        drawn += [
            rect(x, y, half_block, 50, "track"),
            text(x + half_block / 2, y + 16, name, "middle ink bold", 13),
        ]
        drawn.append(text(x + half_block / 2, y + 35, job, "middle"))
    for y, numbers in zip([134, 336], result.vectors[..., :GLIMPSE], strict=True):
        shares = (numbers - numbers.min(axis=1, keepdims=True)) / (np.ptp(numbers, axis=1)[:, None] + 1e-12)
        drawn.append(
            window(inset, y, HALF - 2 * inset, 24, 0.1 + 0.9 * stepped(shares)[:, None], tokens, "b07d00")
        )
    drawn += [rect(2, y, HALF - 4, h, "ring", steps.picks(i, name)) for i, (y, h, name) in enumerate(boxes)]
    return svg(HALF, 374, "The three steps that every sense takes", drawn)


def findings(result: Sensed, names: list[Markup], tokens: View, steps: View) -> list[Markup]:
    """A sentence for each step. The first gives nothing away."""
    obvious = "repeats" if result.model == "minilm" else "those close by"
    sentences = [say("Press Before or After to light up tokens like it.")]
    after = f"After {counted(result.blocks, 'block')}"
    for when, matches in [("Before the blocks", result.early_matches), (after, result.matches)]:
        match = tag("strong", tokens.says([names[match] for match in matches]))
        sentences.append(say("{}, it is most like {} (not counting {}).", when, match, obvious))
    return [tag("span", sentence, steps.only(step)) for step, sentence in enumerate(sentences)]


def tables(result: Sensed) -> list[Table]:
    names = placed(result.source) if isinstance(result.source, list) else result.names
    obvious = "repeats" if result.model == "minilm" else "those close by"
    columns = {"token": names}
    for when, alike, matches in (
        ("before", result.before, result.early_matches),
        ("after", result.after, result.matches),
    ):
        columns[f"most like, {when} the blocks"] = [names[match] for match in matches]
        columns[f"likeness {when} (−1 to 1)"] = rounded(alike[range(len(names)), matches])
    found = [table(f"Each token’s best match, not counting {obvious}; other pairs are left out", columns)]
    if len(names) <= TABLED:
        for when, alike in ("before", result.before), ("after", result.after):
            found.append(
                grid(f"The likeness of every pair, {when} the blocks", "token", names, names, rounded(alike))
            )
    return found


def draw(result: Sensed, token: int = -1, step: int = 2) -> Figure:
    count, source = len(result.names), result.source
    tokens, steps = (
        View("token", count, token if 0 <= token < count else count * 2 // 5),
        View("step", 3, step),
    )
    if isinstance(source, list):
        picture, names = words_picture(result, source, tokens, steps), [chip(word) for word in source]
        legend = [key("scale", f"stronger is more alike, up to a likeness of {BRIGHT}")]
        legend += [note(hint) for mark, hint in MARKS.items() if any(mark in word for word in source)]
    else:
        picture, names = grid_picture(result, source, tokens, steps), [say("{}", n) for n in result.names]
        legend = [note(f"Brighter is more alike, up to a likeness of {BRIGHT}.")]
    if result.heard:
        legend.append(note(f"Whisper heard {result.heard}. Each line is one second, with high notes on top."))
        legend.append(key("scale", "loudness"))
    readout = say(
        "The {} makes {}. The gold ring is round {}{}.",
        {"dino": "picture", "minilm": "text", "whisper": "sound"}[result.model],
        strong(counted(count, "token")),
        {"dino": "", "minilm": "", "whisper": "the slice at "}[result.model],
        tokens.says(names),
    )
    legend = findings(result, names, tokens, steps) + legend
    stops = [button(name, steps.picks(i, name)) for i, name in enumerate(["Cut", "Before", "After"])]
    glimpse = key("scale gold", f"your token’s first {GLIMPSE} numbers: stronger is higher")
    panels = [
        panel("Tap a token", picture, *legend, tools=tag("div", stops, class_="player")),
        panel("The three steps", journey(result, tokens, steps), glimpse),
    ]
    return Figure(readout, panels, [tokens, steps], tables(result))
