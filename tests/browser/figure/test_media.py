"""A reader's own pictures and sounds, from the file chooser to the figure."""

import base64
import io
import struct
import wave
import zlib
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytest

from glassloom.figures.results import load_model, result_of
from instruments.kit.media import Picture, Sound
from instruments.runtime.catalogue import find
from instruments.three_senses import BRIGHT, SHADES

PAGE = "instruments/three-senses/"
PDF = b"%PDF-1.7\n%%EOF\n"
# Red on the left and blue on the right.
PHOTO = """(type) => {
    const canvas = Object.assign(document.createElement("canvas"), { width: 300, height: 200 });
    const pen = canvas.getContext("2d");
    Object.assign(pen, { fillStyle: "red" }).fillRect(0, 0, 150, 200);
    Object.assign(pen, { fillStyle: "blue" }).fillRect(150, 0, 150, 200);
    return canvas.toDataURL(type).split(",")[1];
}"""


def png(rgba):
    def chunk(name, data):
        return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))

    height, width, _ = rgba.shape
    rows = np.pad(rgba.reshape(height, -1), ((0, 0), (1, 0))).tobytes()
    header = chunk(b"IHDR", struct.pack(">II5B", width, height, 8, 6, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")


def wav(channels, rate):
    with wave.open(file := io.BytesIO(), "wb") as writer:
        writer.setparams((len(channels), 2, rate, 0, "NONE", ""))
        writer.writeframes((np.column_stack(channels) * 32767).astype("<i2").tobytes())
    return file.getvalue()


def mp3(frames):
    """48 kHz stereo, with only the spectral line that lies between 1,000 and 1,042 Hz."""
    line = "1111" * 6 + "01110"  # 24 noughts and a one
    granule = f"{len(line):012b}{0:09b}{200:08b}{1:030b}"  # its length, no large values, a gain, code table B
    bits = f"{0xFFFB9400:032b}{0:020b}{granule * 4}{line * 4}".ljust(384 * 8, "0")
    return int(bits, 2).to_bytes(384, "big") * frames


def bring(reader, noun, name, content):
    with TemporaryDirectory() as folder:
        (file := Path(folder, name)).write_bytes(content)
        reader.figure.locator(f"[data-media={noun}] input[type=file]").first.set_input_files(file)
        reader.settle()
    if reader.figure.locator(".offer").is_visible():
        reader.click("[data-do=accept]")


def pixels_taken(reader):
    assert reader.says("[role=alert]") == ""
    assert reader.figure.get_attribute("data-source") == "live"
    return Picture(reader.input("picture").input_value()).pixels(load_model("dino"))


@pytest.fixture
def visitor(regular):
    """Back at the first preset, with Python still running."""
    if not regular.requests:
        regular.open(PAGE)
    regular.click("[data-preset='0']")
    return regular


def test_an_own_picture_gives_the_hosts_numbers_and_stays_on_the_device(visitor):
    mirrored = Picture("cat").pixels(load_model("dino"))[:, ::-1]
    rgba = np.dstack([mirrored, np.full((224, 224), 255, np.uint8)])
    sent = []
    visitor.context.on("request", lambda request: sent.append(request))
    bring(visitor, "picture", "mine.png", png(rgba))
    assert (pixels_taken(visitor) == mirrored).all()

    host = result_of(find("three-senses"), {"picture": "own:" + base64.b64encode(rgba.tobytes()).decode()})
    matches = visitor.figure.locator("[data-when='step=2'] strong template").evaluate_all(
        "(all) => all.map((one) => one.content.textContent)"
    )
    names = [host.names.index(match) for match in matches]
    assert host.after[range(256), names] == pytest.approx(host.after[range(256), host.matches], abs=1e-3)
    shadows = visitor.figure.locator("[data-when='step=2'] image").get_attribute("href")
    image = base64.b64decode(shadows.split(",")[1])
    levels = np.frombuffer(zlib.decompress(image[image.index(b"IDAT") + 4 :]), np.uint8).reshape(-1, 17)
    light = 1 - levels[:, 1:].reshape(256, 256) / levels.max()
    assert np.abs(light - np.clip(host.after / BRIGHT, 0, 1)).max() < 0.6 / SHADES

    visitor.page.wait_for_url(lambda url: "#" not in url)
    assert sent
    assert all(request.method == "GET" and "?" not in request.url for request in sent)
    assert max(len(url) for url in [visitor.page.url, *(r.url for r in sent if r.url[:4] == "http")]) < 300


def test_a_transparent_picture_is_laid_on_white(visitor):
    rgba = np.zeros((60, 90, 4), np.uint8)
    rgba[30:] = (0, 128, 0, 255)
    bring(visitor, "picture", "sticker.png", png(rgba))
    pixels = pixels_taken(visitor)
    assert (pixels[:100] == 255).all()
    assert (pixels[124:] == (0, 128, 0)).all()


def test_a_photo_taken_sideways_is_turned_upright(visitor):
    jpeg = base64.b64decode(visitor.page.evaluate(PHOTO, "image/jpeg"))
    # One EXIF entry: orientation 6, a quarter turn clockwise.
    exif = b"Exif\0\0MM" + struct.pack(">HIHHHIHHI", 42, 8, 1, 0x0112, 3, 1, 6, 0, 0)
    segment = b"\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif
    bring(visitor, "picture", "phone.jpg", jpeg[:2] + segment + jpeg[2:])
    strongest = pixels_taken(visitor).argmax(axis=2)
    assert (strongest[:100] == 0).all()
    assert (strongest[124:] == 2).all()


def test_a_webp_picture_is_read(visitor):
    webp = base64.b64decode(visitor.page.evaluate(PHOTO, "image/webp"))
    assert webp[8:12] == b"WEBP"
    bring(visitor, "picture", "saved.webp", webp)
    strongest = pixels_taken(visitor).argmax(axis=2)
    assert (strongest[:, :100] == 0).all()
    assert (strongest[:, 124:] == 2).all()


def test_an_mp3_is_heard_at_its_pitch(visitor):
    visitor.click("[data-preset='2']")
    bring(visitor, "sound", "tone.mp3", mp3(50))
    assert (visitor.says("[role=alert]"), visitor.figure.get_attribute("data-source")) == ("", "live")
    samples = Sound(visitor.input("sound").input_value()).samples(load_model("whisper"))
    assert len(samples) / 16000 == pytest.approx(1.2, abs=0.05)
    assert np.abs(np.fft.rfft(samples)).argmax() * 16000 / len(samples) == pytest.approx(1021, abs=25)


def test_a_long_stereo_sound_is_mixed_resampled_and_cut(visitor):
    visitor.click("[data-preset='2']")
    seconds = np.arange(12 * 48000) / 48000
    tones = [0.5 * np.sin(2 * np.pi * hertz * seconds) for hertz in (440, 1000)]
    bring(visitor, "sound", "tones.wav", wav(tones, 48000))
    assert "the first 10 of 12.0 seconds" in visitor.says(".drawing")
    samples = Sound(visitor.input("sound").input_value()).samples(load_model("whisper"))
    assert len(samples) == 160000
    strengths = np.abs(np.fft.rfft(samples)) / 80000  # in steps of 0.1 Hz
    assert strengths[[4400, 10000]] == pytest.approx([0.25, 0.25], abs=0.01)
    visitor.click("[data-listen]")
    assert visitor.says("[role=alert]") == ""


@pytest.mark.parametrize(
    ("preset", "noun", "name", "content", "message"),
    [
        (0, "picture", "homework.png", PDF, "“homework.png” is not a picture"),
        (2, "sound", "homework.wav", PDF, "“homework.wav” is not a sound"),
        (0, "picture", "huge.png", bytes(25_000_001), "“huge.png” has 26 MB, and the limit is 25 MB."),
        (2, "sound", "tick.wav", wav([np.zeros(800)], 16000), "“tick.wav” is shorter than a tenth"),
    ],
    ids=["not a picture", "not a sound", "too large", "too short"],
)
def test_a_bad_file_is_refused_by_name_and_the_figure_is_kept(visitor, preset, noun, name, content, message):
    visitor.click(f"[data-preset='{preset}']")
    drawing = visitor.figure.locator(".drawing")
    before = drawing.inner_html()
    bring(visitor, noun, name, content)
    assert message in visitor.says("[role=alert]")
    assert drawing.is_visible()
    assert drawing.inner_html() == before


def test_a_link_to_somebody_elses_picture_opens_with_a_note(reader):
    reader.open(PAGE, model="dino", picture="own")
    assert "stayed on the device" in reader.says(".notes")
    assert reader.input("picture").input_value() == "cat"
    assert not reader.figure.locator(".offer").is_visible()
