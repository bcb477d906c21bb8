"""Whatever follows the # of a link gives a valid state, or a plain refusal of its text."""

from urllib.parse import parse_qsl, quote

from hypothesis import given
from hypothesis import strategies as st

from glassloom.figures.results import load_model
from instruments.kit.parameters import BadInputError, Words
from instruments.runtime.catalogue import find, names
from tests.support.generated import TEXTS, cases, valid_settings

NUMBERS = "-1 0 +1 007 1.5 .5 1. 1e3 0x1 1_0 ٣ ² nan inf -0 999999 TRUE none , 1,1 1,,2 11.11 5.3,x"
OTHERS = "pocket GPT2 minilm whisper own own: own:AAAA own:1.0: own:1.0:AAAA @ 1@ 1@x 0,0 50256,1 50300"
LONG = ["9" * 400, "-" + "9" * 400, "1," * 300, " a" * 255, " a" * 256, "a" * 5001]
ODD = [*NUMBERS.split(), *OTHERS.split(), "", " ", *LONG]
VALUES = (st.sampled_from(ODD) | TEXTS).map(quote) | st.sampled_from(["%", "%ff", "%ed%a0%80", "+", "=", "#"])


@st.composite
def links(draw):
    """An instrument and a fragment: a good one, with parts lost, spoilt or added."""
    instrument = find(draw(st.sampled_from(names())))
    good = draw(valid_settings(instrument))
    pairs = [f"{name}={quote(value[:100])}" for name, value in good.items() if draw(st.booleans())]
    keys = st.sampled_from([*instrument.parameters, *instrument.views, "figure", "__proto__", ""])
    pairs += draw(st.lists(st.builds("{}={}".format, keys, VALUES) | VALUES, min_size=1, max_size=4))
    return instrument.name, "&".join(pairs)


def refused_text(instrument, settings, message):
    """Whether the link opens once its texts are replaced."""
    texts = [name for name, (kind, _) in instrument.parameters.items() if isinstance(kind, Words)]
    instrument.read(settings | dict.fromkeys(texts, "a"), load_model, firm=())
    return message.startswith(("That ", "Type ")) and message.endswith(".")


@cases(50)
@given(links())
def test_any_fragment_gives_a_valid_state(link):
    instrument, settings = find(link[0]), dict(parse_qsl(link[1], keep_blank_values=True))
    try:
        opened = instrument.read(settings, load_model, firm=())
    except BadInputError as error:
        refusal = str(error)
        assert refused_text(instrument, settings, refusal)
        return
    again = instrument.read(opened.state, load_model)
    assert (again.state, again.notes) == (opened.state, [])
    assert list(opened.state) == list(instrument.parameters)
    assert all(note.endswith((".", "?")) and len(note) < 2000 for note in opened.notes)
    assert opened.notes or settings.keys() <= {*instrument.parameters, *instrument.views}
