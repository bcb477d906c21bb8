"""What the property tests share: how many cases to run, and the texts and settings to try."""

import base64

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st

from glassloom.figures.results import load_model
from instruments.kit.media import Pictures, Sounds
from instruments.kit.parameters import Choice, Known, Members, Models, OnRequest, Slider, Switch, Whole, Words
from instruments.kit.written import Numbers
from instruments.model.encoders import SIDE
from instruments.model.spectrogram import RATE


def cases(count):
    """For a property that runs `count` cases in CI. Other profiles run more, in proportion."""
    usual = settings.get_profile("quick").max_examples
    return settings(max_examples=count * settings().max_examples // usual)


def rarely(rare, usual, one_in=16):
    return st.sampled_from([usual] * (one_in - 1) + [rare]).flatmap(lambda strategy: strategy)


PLAIN = ["a", " a", " the", " cat", " sat", "The", ".", ",", "!", " 7", " ", "  ", "\t", "\n", "\r"]
FOREIGN = [
    "猫",
    " 🧶",
    " שלום",
    "e\u0301",
    "\u0301",
    "\u202e",
    "\u200d",
    "\xa0",
    "\ufffd",
    "\uffff",
    "İ",
    "’",
]
HOSTILE = [
    "<img src=x>",
    "</script>",
    "&",
    "&lt;",
    '"',
    "'",
    "{}",
    "{0}",
    "%s",
    "\\",
    "\x00",
    "<|endoftext|>",
]
PIECES = st.sampled_from(PLAIN + FOREIGN + HOSTILE) | st.characters(exclude_categories=["Cs"])
TEXTS = st.lists(PIECES, min_size=1, max_size=5).map("".join)
SENTENCES = st.lists(st.sampled_from(["a", "cat", "sat", "<b>", "猫"]), min_size=3, max_size=5).map(" ".join)

QUICKEST = ["pocket", "minilm"]


def _own(start, values):
    return start + base64.b64encode(values.tobytes()).decode()


@st.composite
def _own_pictures(draw):
    """Squares of random colours, from one flat colour to noise."""
    count, dice = draw(st.sampled_from([1, 2, 16, SIDE])), np.random.default_rng(draw(st.integers(0, 99)))
    squares = dice.integers(0, draw(st.sampled_from([1, 256])), (count, count, 4), np.uint8)
    return _own("own:", squares.repeat(SIDE // count, 0).repeat(SIDE // count, 1))


@st.composite
def _own_sounds(draw):
    """Noise, from silence to the loudest that there can be."""
    length, loudness = draw(st.integers(RATE // 10, RATE // 2)), draw(st.sampled_from([0, 1, 500, 32767]))
    samples = np.random.default_rng(length).integers(-loudness, loudness + 1, length)
    return _own(f"own:{length / RATE:.2f}:", samples.astype("<i2"))


def _models(options):
    quickest = [name for name in options if name in QUICKEST] or options
    return rarely(st.sampled_from(options), st.sampled_from(quickest))


def _written(model):
    ids = st.integers(2, 50_000)  # ordinary tokens in both models
    end = st.sampled_from([[], [model.tokenize("")[0].id]])
    return st.tuples(st.lists(ids, max_size=4), end).map(lambda two: ",".join(map(str, two[0] + two[1])))


def _values(kind, default, known):
    """Valid values of one parameter, as a link writes them."""
    model = known.get("model")
    if kind.only_with and kind.only_with != model.name:
        return st.just(default)
    match kind:
        case Models():
            return _models(kind.options)
        case Pictures():
            return st.sampled_from(kind.options) | _own_pictures()
        case Sounds():
            return rarely(st.sampled_from(kind.options), _own_sounds())
        case Choice():
            return st.sampled_from(kind.options)
        case Words():
            return (TEXTS | SENTENCES).map(lambda text: text[: kind.most])
        case Whole():
            return (st.integers(*kind.limits(known)) | st.sampled_from(kind.limits(known))).map(str)
        case Slider():
            return st.sampled_from(kind.stops()).map(kind.write)
        case OnRequest():
            return rarely(st.just(kind.write(not model or model.name in QUICKEST)), st.just("false"))
        case Switch():
            return st.booleans().map(kind.write)
        case Members():
            every = list(kind.every(known))
            return rarely(st.just(every), st.lists(st.sampled_from(every), max_size=4)).map(",".join)
        case Numbers():
            return _written(model)
    return st.just(default)


@st.composite
def valid_settings(draw, instrument):
    """Every parameter and view. Slow models and slow extras come up only now and then."""
    known, chosen = Known(load_model), {}
    for name, (kind, default) in instrument.parameters.items():
        chosen[name] = draw(_values(kind, default, known))
        known[name] = kind.read(chosen[name], known)
    views = st.fixed_dictionaries({}, optional=dict.fromkeys(instrument.views, st.integers(0, 20).map(str)))
    return chosen | draw(views)
