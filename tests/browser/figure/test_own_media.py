"""What phones and recorders make, and what Listen and Record do."""

import base64

import numpy as np
import pytest
from playwright.sync_api import expect

from glassloom.figures.results import load_model
from glassloom.paths import DATA
from instruments.kit.media import Picture, Sound
from tests.browser.figure.test_media import PDF, png, wav

TONE = 0.5 * np.sin(2 * np.pi * 440 * np.arange(16000) / 16000)
HEIC = (DATA / "tests/fixtures/sideways.heic").read_bytes()
# Notes what is played, and stands in for Safari's audio session.
EAR = """
navigator.audioSession = { type: "auto" };
const start = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function () {
    window.played = [navigator.audioSession.type, [...this.buffer.getChannelData(0)]];
    start.call(this);
};"""
# A microphone that hears a steady note.
MICROPHONE = """
navigator.mediaDevices.getUserMedia = async () => {
    window.session = navigator.audioSession.type;
    const room = new AudioContext();
    const [note, out] = [new OscillatorNode(room, { frequency: 880 }), room.createMediaStreamDestination()];
    note.connect(out);
    note.start();
    return (window.microphone = out.stream);
};"""
# Red above blue.
PHOTO = """async ([width, height]) => {
    const pen = new OffscreenCanvas(width, height).getContext("2d");
    Object.assign(pen, { fillStyle: "red" }).fillRect(0, 0, width, height / 2);
    Object.assign(pen, { fillStyle: "blue" }).fillRect(0, height / 2, width, height / 2);
    const jpeg = await pen.canvas.convertToBlob({ type: "image/jpeg" });
    return new Uint8Array(await jpeg.arrayBuffer()).toBase64();
}"""


def choose(reader, noun, name, content):
    """As far as the offer of a model, by when the file has been read."""
    chooser = reader.figure.locator(f"[data-media={noun}] input[type=file]").first
    chooser.set_input_files({"name": name, "mimeType": "application/octet-stream", "buffer": content})
    reader.settle()


def sound_of(reader):
    assert reader.says("[role=alert]") == ""
    return Sound(reader.input("sound").input_value()).samples(load_model("whisper"))


def assert_red_above_blue(reader):
    assert reader.says("[role=alert]") == ""
    value = reader.input("picture").input_value()
    assert value.startswith("own:")
    strongest = Picture(value).pixels(load_model("dino")).argmax(axis=2)
    assert (strongest[:100] == 0).all()
    assert (strongest[124:] == 2).all()


def listen(reader):
    reader.page.evaluate("() => (window.played = null)")
    reader.figure.get_by_role("button", name="Listen").click()
    while not (played := reader.page.evaluate("() => window.played")):
        assert reader.says("[role=alert]") == ""
    session, samples = played
    assert session == "playback"  # or an iPhone's mute switch silences it
    return np.array(samples)


def test_listen_plays_what_whisper_hears(reader):
    reader.page.add_init_script(EAR)
    reader.open("instruments/two-towers/")
    bread = Sound("bread").samples(load_model("whisper"))
    assert listen(reader) == pytest.approx(bread, abs=1e-4)
    for played, heard in [("backwards", bread[::-1]), ("muted", 0 * bread)]:
        reader.input("played").select_option(played)  # and Listen at once, before the figure is drawn
        assert listen(reader) == pytest.approx(heard, abs=1e-4)
    assert not reader.workers


def test_listen_plays_the_chosen_sound_where_a_figure_names_no_other(reader):
    reader.page.add_init_script(EAR)
    reader.open("instruments/three-senses/", model="whisper", sound="hat")
    assert np.abs(listen(reader)).max() > 0.1
    choose(reader, "sound", "tone.wav", wav([TONE], 16000))
    assert listen(reader) == pytest.approx(TONE, abs=1e-3)


def test_every_channel_is_heard(reader):
    reader.open("instruments/two-towers/")
    for count, place in [(2, 1), (3, 2), (5, 4), (6, 3), (8, 7)]:
        choose(reader, "sound", "one.wav", wav([TONE * (n == place) for n in range(count)], 16000))
        assert sound_of(reader) == pytest.approx(TONE, abs=1e-3), count
    choose(reader, "sound", "opposed.wav", wav([TONE, -TONE], 16000))
    assert np.abs(sound_of(reader)) == pytest.approx(np.abs(TONE), abs=1e-3)
    choose(reader, "sound", "silent.wav", wav([0 * TONE] * 3, 16000))
    assert not sound_of(reader).any()


def test_the_chooser_of_sounds_names_its_types_and_asks_for_no_camera(reader):
    reader.open("instruments/two-towers/")
    [chooser] = reader.figure.locator("input[type=file]").all()
    assert chooser.get_attribute("capture") is None
    accepted = chooser.get_attribute("accept").split(",")
    assert {"audio/mpeg", "audio/x-m4a", ".m4a", ".mp3", ".wav"} <= set(accepted)
    assert "audio/*" not in accepted


def test_record_takes_the_microphones_sound_and_lets_go_of_it(local):
    local.page.add_init_script(EAR + MICROPHONE)
    local.open("instruments/two-towers/")
    listen(local)
    button = local.figure.locator("[data-record]")
    button.click()
    local.page.wait_for_function(
        "() => /Stop \\([1-9]\\)/.test(document.querySelector('[data-record]').textContent)"
    )
    button.click()
    expect(local.figure.locator(".offer")).to_be_visible()
    samples = sound_of(local)
    assert np.abs(np.fft.rfft(samples)).argmax() * 16000 / len(samples) == pytest.approx(880, abs=10)
    assert local.page.evaluate("() => [session, microphone.active]") == ["auto", False]
    expect(button).to_have_text("Record")

    button.click()
    expect(button).to_contain_text("Stop")
    local.page.get_by_role("link", name="Privacy").click()
    expect(local.page.locator("h1")).to_contain_text("Privacy")
    local.page.wait_for_function("() => !microphone.active")


@pytest.mark.parametrize(("who", "reason"), [("reader", "starts with https"), ("local", "microphone")])
def test_record_says_why_it_cannot_and_what_to_do(request, who, reason):
    reader = request.getfixturevalue(who)
    reader.open("instruments/two-towers/")
    reader.figure.get_by_role("button", name="Record").click()
    expect(reader.figure.locator("[role=alert]")).to_contain_text(reason)
    assert "Use your own sound" in reader.says("[role=alert]")


def test_a_heic_photo_opens_upright_and_only_it_fetches_the_decoder(reader):
    reader.open("instruments/three-senses/")
    choose(reader, "picture", "homework.heic", PDF)
    assert "Try a JPEG, PNG, WebP or HEIC picture." in reader.says("[role=alert]")
    assert not reader.fetched(r"heic\..*bin")
    choose(reader, "picture", "cut short.heic", HEIC[:-60])
    assert "is not a picture" in reader.says("[role=alert]")
    choose(reader, "picture", "IMG_0001.HEIC", HEIC)
    assert_red_above_blue(reader)
    assert reader.fetched(r"heic\..*bin")


def test_a_50_megapixel_phones_photo_is_within_the_limit(reader):
    reader.open("instruments/three-senses/")
    choose(reader, "picture", "phone.jpg", base64.b64decode(reader.page.evaluate(PHOTO, [8160, 6144])))
    assert_red_above_blue(reader)
    choose(reader, "picture", "vast.png", png(np.zeros((6400, 8000, 4), np.uint8)))
    assert "has 51 megapixels, and the limit is 50. Try a smaller copy" in reader.says("[role=alert]")


def test_a_sound_that_cannot_be_opened_is_refused_with_what_works(reader):
    reader.open("instruments/two-towers/")
    choose(reader, "sound", "memo.amr", b"#!AMR\n" + (b"\x3c" + bytes(31)) * 50)
    assert "Try an MP3 or WAV file, or press Record." in reader.says("[role=alert]")
