import base64
import re
import zlib

import numpy as np
import pytest

from glassloom.figures.results import load_model, result_of
from instruments.kit.media import Picture
from instruments.kit.parameters import BadInputError
from instruments.kit.shapes import photo
from instruments.runtime.catalogue import find
from instruments.three_senses import draw, likeness


def refusal(model, text, **_):
    """For `test_every_instrument.py`."""
    if model.name == "minilm" and len(model.tokenize(text)) < 5:  # with [CLS] and [SEP]
        return "Type at least three words, so that there is something to compare."
    return None


def sensed(**settings):
    return result_of(find("three-senses"), settings)


def test_likeness_is_the_cosine_about_the_mean():
    corners = np.array([[1, 0], [0, 3], [-1, 0], [0, -3]], np.float32) + 7
    assert likeness(corners)[0] == pytest.approx([1, 0, -1, 0], abs=1e-6)
    assert not likeness(np.ones((3, 4), np.float32)).any()


def test_patches_line_up_with_the_picture():
    pixels = np.full((224, 224, 4), 255, np.uint8)
    for row, column in [(2, 3), (12, 9)]:
        pixels[14 * row : 14 * row + 14, 14 * column : 14 * column + 14, 1:3] = 0
    result = sensed(picture="own:" + base64.b64encode(pixels.tobytes()).decode())
    assert result.names[result.matches[result.names.index("row 3, column 4")]] == "row 13, column 10"


def test_the_blocks_tell_two_banks_apart():
    result = sensed(model="minilm")
    first, second = (place for place, name in enumerate(result.names) if name == "bank")
    assert [result.names[result.matches[place]] for place in (first, second)] == ["river", "money"]
    assert result.after[first, second] < result.before[first, second]


@pytest.mark.parametrize(("step", "named"), [(0, []), (1, ["money"]), (2, ["river"])])
def test_the_figure_names_the_match_for_the_step_that_shows(step, named):
    figure = draw(sensed(model="minilm"), token=5, step=step)
    markup = re.sub("<template>.*?</template>", "", figure.readout + figure.panels[0])
    shown = [part for part in markup.split("<span data-when") if "away" not in part.split(">")[0]]
    assert re.findall(r"most like (\w+)", re.sub("<[^>]*>", "", "".join(shown))) == named


@pytest.mark.parametrize("samples", [1600, 16000, 16170, 16319, 160000])
def test_a_sound_of_any_length_has_fifty_tokens_a_second(samples):
    silence = base64.b64encode(bytes(2 * samples)).decode()
    result = sensed(model="whisper", sound=f"own:{samples / 16000:.2f}:{silence}")
    assert len(result.names) == samples * 50 // 16000
    assert all(match != place for place, match in enumerate(result.matches))
    assert f"all {samples / 16000:.1f} seconds" in draw(result).panels[0]


@pytest.mark.parametrize("text", [" ", "cat"])
def test_too_few_words_are_refused(text):
    instrument = find("three-senses")
    with pytest.raises(BadInputError, match="three words"):
        instrument.compute(instrument.read({"model": "minilm", "text": text}, load_model))


def test_a_readers_words_stay_text():
    figure = draw(sensed(model="minilm", text='<img src="x"> {} 猫 🧶'))
    assert "&lt;" in figure.readout
    assert "<img" not in figure.readout + "".join(figure.panels)


def test_a_photo_is_small_and_close_to_its_pixels():
    cat = Picture("cat").pixels(load_model("dino"))
    png = base64.b64decode(re.search('base64,([^"]*)', photo(0, 0, 1, 1, cat))[1])
    palette = np.frombuffer(png, np.uint8, 3 * 64, png.index(b"PLTE") + 4).reshape(-1, 3)
    rows = np.frombuffer(zlib.decompress(png[png.index(b"IDAT") + 4 :]), np.uint8).reshape(224, 225)
    assert np.abs(palette[rows[:, 1:]].astype(int) - cat).mean() < 4
    assert len(png) < cat.size / 3
