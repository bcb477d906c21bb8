"""Passing a figure on: links, QR codes, frames, pictures, tables and speech."""

import base64
import json
import re
import struct
import threading
from contextlib import contextmanager
from functools import partial
from http.server import ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit
from xml.etree import ElementTree

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from glassloom.commands.serve.server import Handler
from glassloom.models.reading_encoders import SAMPLES
from tests.browser.support.moves import follow, link_in, rows_of, saved, tool, words_of
from tests.browser.support.sharing import change_views, passed_on, stranger

PAGE = "instruments/attention-matrix/"
AWKWARD = '=1+1\n<img src=x onerror=alert(1)> & "猫" #2\x01'
# Gives every recorded state these tables.
TABLES = """{
    const parse = JSON.parse;
    JSON.parse = (...text) => {
        const data = parse(...text);
        for (const figure of data?.figures ?? []) figure.tables = %s;
        return data;
    };
}"""
# The mean brightness of each of 8 by 8 blocks of a PNG, or of a part of it.
BLOCKS = """async ([bytes, part]) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(bytes), (c) => c.charCodeAt(0))]));
    const pen = new OffscreenCanvas(256, 256).getContext("2d");
    pen.drawImage(image, ...(part ?? [0, 0, image.width, image.height]), 0, 0, 256, 256);
    return Array.from({ length: 64 }, (_, i) => {
        const { data } = pen.getImageData((i % 8) * 32, (i >> 3) * 32, 32, 32);
        return data.reduce((sum, level, k) => sum + (k % 4 < 3 ? level : 0), 0) / (32 * 32 * 3);
    });
}"""
VOICES = """{
    window.spoken = [];
    window.voices = [{ name: "online", lang: "en-GB", localService: false, default: true }];
    window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
    Object.assign(speechSynthesis, {
        getVoices: () => voices,
        speak: ({ text, voice }) => spoken.push([voice.name, text]),
        cancel: () => spoken.push("stop"),
    });
}"""


def assert_accessible(page):
    rules = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}
    found = Axe().run(page, "dialog", rules)
    assert not found.violations_count, found.generate_report()
    assert page.locator("dialog").last.evaluate("(box) => box.scrollWidth <= box.clientWidth")


def test_live_figures_travel_too_with_the_readers_text_only_in_the_fragment(warm):
    states = {
        "next-token": {"text": "Seven owls sat", "temperature": 1.5, "seed": 7},
        "residual-cut": {"text": "Seven owls sat", "cut": "1,4"},
        "attention-matrix": {"text": AWKWARD, "layer": 2, "head": 1},
    }
    with stranger(warm, warm.root) as other:
        for name, settings in states.items():
            follow(warm, f"{warm.root}instruments/{name}/#{urlencode({'model': 'pocket', **settings})}")
            change_views(warm)
            link, svg, *_ = sent = passed_on(warm)
            assert link.split("#")[0] == f"{warm.root}instruments/{name}/"
            assert dict(parse_qsl(urlsplit(link).fragment))["text"] == settings["text"]
            follow(other, link)
            assert other.figure.get_attribute("data-source") == "live"
            assert passed_on(other) == sent
    assert '=1+1<imgsrc=xonerror=alert(1)>&"猫"#2' in words_of(svg)
    assert "ModelPocketSettingsLayer:2·Head:1" in words_of(svg)
    assert not any("owls" in url.split("#")[0] for url in warm.requests)


def test_a_link_too_long_for_a_code_says_so(warm):
    follow(warm, f"{warm.root}instruments/tokens/#model=pocket&text={'+'.join(['─' * 16] * 24)}")
    with tool(warm, "share") as dialog:
        expect(dialog.locator(".qr")).to_contain_text("too long for a QR code")
        expect(dialog.locator(".qr :is(svg, button) >> visible=true")).to_have_count(0)
        assert len(link_in(dialog)) > 2953


def test_an_own_sound_stays_behind_and_both_ends_say_so(regular):
    follow(regular, f"{regular.root}instruments/two-towers/")
    regular.figure.locator("[type=file]").first.set_input_files(SAMPLES / "whisper" / "hat.wav")
    regular.click("[data-do=accept]")
    with tool(regular, "share") as dialog:
        expect(dialog.locator(".warnings")).to_contain_text("Your sound stays on this device")
        link = link_in(dialog)
        assert "Soundthereader’sown" in words_of(saved(dialog, "svg"))
    assert dict(parse_qsl(urlsplit(link).fragment))["sound"] == "own"
    with stranger(regular, link) as other:
        assert "stayed on the device" in other.says(".notes")


def test_a_chapters_link_names_its_figure_and_copies_on_plain_http(reader):
    reader.open("chapters/attention/?from=class")
    assert reader.page.evaluate("() => navigator.clipboard") is None
    reader.figure = reader.page.locator("figure").last
    reader.click("[data-preset] >> nth=-1")
    with tool(reader, "share") as dialog:
        link = link_in(dialog)
        expect(dialog.locator(".warnings p")).to_have_count(0)
        dialog.get_by_role("button", name="Copy link").click()
        expect(dialog).to_contain_text("Copied.")
    assert link.startswith(
        f"{reader.root}chapters/attention/#figure={reader.figure.get_attribute('data-figure')}&"
    )
    with stranger(reader, link) as other:
        other.figure = other.page.locator("figure").last
        assert other.says() == reader.says()
        expect(other.figure).to_be_in_viewport()
    box = reader.page.locator("textarea").first
    box.fill("")
    box.press("ControlOrMeta+v")
    assert box.input_value() == link


def test_a_light_link_asks_before_any_download(reader):
    reader.open("instruments/induction/")
    with tool(reader, "share") as dialog:
        plain, code = link_in(dialog), dialog.locator(".qr path").get_attribute("d")
        dialog.get_by_label("Light class link").check()
        link = link_in(dialog)
        assert link == plain.replace("#", "?light#")
        assert dialog.locator(".qr path").get_attribute("d") != code
        assert "?embed&amp;light#" in dialog.locator("[data-field=embed]").input_value()
    with stranger(reader, link) as pupil:
        assert pupil.says() == reader.says()
        pupil.type("my own words")
        expect(pupil.figure.locator(".offer")).to_contain_text("Download Pocket")
        assert not pupil.workers
        assert sum(size for _, size in reader.fetched()) < 1_000_000
        with tool(pupil, "share") as dialog:
            expect(dialog.locator(".warnings")).to_contain_text("has not been drawn")
            assert link_in(dialog) == link


def test_the_box_fits_a_phone_and_its_code_fills_a_screen(reader):
    reader.page.set_viewport_size({"width": 360, "height": 740})
    reader.open(PAGE)
    with tool(reader, "share") as dialog:
        assert_accessible(reader.page)
        reader.page.set_viewport_size({"width": 1280, "height": 720})
        dialog.get_by_role("button", name="Show it large").click()
        code = reader.page.locator(".poster rect").bounding_box()
        assert 600 < code["height"] <= 720 - code["y"]
        assert_accessible(reader.page)
        reader.page.keyboard.press("Escape")
        expect(dialog.get_by_role("button", name="Show it large")).to_be_focused()


def test_localhost_and_edited_code_come_with_a_warning(reader):
    with stranger(reader, reader.root.replace("school.test", "localhost") + PAGE) as teacher:
        teacher.figure.evaluate("(figure) => figure.toggleAttribute('data-edited')")
        with tool(teacher, "share") as dialog:
            expect(dialog.locator(".warnings")).to_contain_text("Other devices cannot open")
            expect(dialog.locator(".warnings")).to_contain_text("the link opens the original")
            assert dialog.locator("[data-save]").all_inner_texts() == ["CSV table"]
        with tool(teacher, "data") as dialog:
            expect(dialog.locator(".facts")).to_contain_text("edited by the reader")


@pytest.mark.parametrize("name", ["attention-matrix", "three-senses", "whole-model"])
def test_a_saved_picture_looks_like_the_page(regular, name):
    def blocks(png, part=None):
        return regular.page.evaluate(BLOCKS, [base64.b64encode(png).decode(), part])

    regular.open(f"instruments/{name}/")
    with tool(regular, "share") as dialog:
        svg, png = saved(dialog, "svg").decode(), saved(dialog, "png")
    regular.figure.locator(".verdict").evaluate("(sentence) => sentence.style.position = 'static'")
    corners = re.findall(r"translate\((\S+) (\S+)\) scale", svg)
    pictures = regular.figure.locator(".drawing svg:not(svg svg) >> visible=true").all()
    for corner, picture in zip(corners, pictures, strict=False):
        box = picture.bounding_box()
        part = [round(2 * float(number)) for number in (*corner, box["width"], box["height"])]
        assert blocks(png, part) == pytest.approx(blocks(picture.screenshot(animations="disabled")), abs=15)
    assert len(corners) >= len(pictures) > 0


def test_a_picture_is_wide_and_light_from_a_dark_phone(reader):
    reader.open(PAGE)
    with tool(reader, "share") as dialog:
        link, svg = link_in(dialog), saved(dialog, "svg")
    phone = {"viewport": {"width": 360, "height": 740}, "color_scheme": "dark"}
    with stranger(reader, link, **phone) as other, tool(other, "share") as dialog:
        assert saved(dialog, "svg") == svg
        png = saved(dialog, "png")
        other.page.emulate_media(forced_colors="active")
        assert re.findall(b'fill="#.{6}', saved(dialog, "svg")) == re.findall(b'fill="#.{6}', svg)
    picture = ElementTree.fromstring(svg)
    assert png.startswith(b"\x89PNG")
    assert struct.unpack(">II", png[16:24]) == (2 * int(picture.get("width")), 2 * int(picture.get("height")))
    assert len(png) > 100_000
    assert picture.find(".//{*}pattern/{*}path") is not None


@pytest.fixture
def course(reader, tmp_path):
    """Pastes a figure's snippet into a page on another origin, with a sandbox."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=str(tmp_path)))
    threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
    (tmp_path / "404.html").touch()

    @contextmanager
    def embed(sandbox):
        with tool(reader, "share") as dialog:
            snippet = dialog.locator("[data-field=embed]").input_value()
        snippet = snippet.replace("<iframe", f'<iframe sandbox="{sandbox}"') if sandbox else snippet
        (tmp_path / "index.html").write_text(f"<!doctype html>{snippet}", encoding="utf-8")
        with stranger(reader, f"http://127.0.0.1:{server.server_port}/") as pupil:
            pupil.frame = pupil.page.frame_locator("iframe")
            yield pupil

    yield embed
    server.shutdown()
    server.server_close()


@pytest.mark.parametrize("sandbox", ["", "allow-scripts allow-same-origin allow-popups"])
def test_an_embedded_figure_stands_alone_and_its_links_leave_the_frame(reader, course, sandbox):
    reader.open("")
    reader.click("[data-preset] >> nth=-1")
    with course(sandbox) as pupil:
        frame = pupil.frame
        expect(frame.locator(".readout")).to_have_text(reader.says())
        expect(frame.locator(":is(header, footer, main > *) >> visible=true")).to_have_count(2)
        spare = frame.locator("body").evaluate("(body) => innerHeight - body.offsetHeight")
        assert 0 <= spare < 200
        for selector, address in [
            ("[data-chapter]", "/chapters/"),
            (".credit a", "/whole-model/machine/#figure="),
        ]:
            with pupil.context.expect_page() as opened:
                frame.locator(f"{selector} >> visible=true").first.click()
            opened.value.wait_for_url(re.compile(address))
        expect(opened.value.locator(".readout")).to_have_text(reader.says())
        expect(opened.value.locator(".masthead")).to_be_visible()
        expect(frame.locator("figure")).to_have_attribute("data-instrument", "whole-model")
        if sandbox:
            frame.locator("[name=model]").select_option("pocket")
            frame.locator("[name=text]").fill("Seven owls sat")
            expect(frame.locator("figure[data-source=live] .drawing")).to_contain_text(
                "Seven", timeout=180_000
            )


def test_a_frame_too_strict_to_run_says_that_it_is_not_the_shared_figure(reader, course):
    reader.open(PAGE)
    with course("allow-scripts") as pupil:
        expect(pupil.frame.get_by_text("not the shared ones")).to_be_visible()
        expect(pupil.frame.locator(".drawing")).to_be_visible()


def test_tables_are_accessible_and_paged_and_safe_in_a_spreadsheet(reader):
    odd = [["=1+1", -0.25], ["=2\n+2", None], ["<b>猫</b>", 50257], ['@a,"b"', 1e-7]]
    large = [[f"r{row}", *range(256)] for row in range(256)]
    tables = [
        {"title": "Odd", "columns": ["token", "+score"], "rows": odd},
        {"title": "Large", "columns": ["token", *map(str, range(256))], "rows": large},
    ]
    reader.page.add_init_script(TABLES % json.dumps(tables))
    reader.page.set_viewport_size({"width": 360, "height": 740})
    reader.open(PAGE)
    with tool(reader, "data") as dialog:
        first, second = (dialog.get_by_role("region", name=name) for name in ("Odd", "Large"))
        expect(first.locator("th[scope=row]")).to_have_text([row[0] for row in odd])
        expect(first.locator("td")).to_have_text(["−0.25", "", "50257", "1.00e−7"])
        assert dialog.locator("td").count() < 2000
        dialog.get_by_role("button", name="Earlier rows").click()
        expect(second.locator("th[scope=row]").last).to_have_text("r255")
        second.evaluate("(part) => part.querySelectorAll('tr > :nth-child(n+20)').forEach((c) => c.remove())")
        assert_accessible(reader.page)
        rows = rows_of(saved(dialog, "csv"))
    facts = dict(rows[: rows.index([])])
    assert (facts["Model"], facts["Settings"]) == ("GPT-2", "Layer: 4 · Head: 3")
    assert facts["Text"] == reader.input("text").input_value()
    assert rows[rows.index(["Odd"]) + 1 :][:5] == [
        ["token", "'+score"],
        ["'=1+1", "-0.25"],
        ["'=2\n+2", ""],
        ["<b>猫</b>", "50257"],
        ['\'@a,"b"', "1e-7"],
    ]
    assert rows[-256:] == [list(map(str, row)) for row in large]


def test_only_a_voice_on_the_device_reads_aloud(reader):
    reader.page.add_init_script(VOICES)
    reader.open(PAGE)
    with tool(reader, "data") as dialog:
        dialog.get_by_role("button", name="Read aloud").click()
        expect(dialog).to_contain_text("no voice of its own")
        assert reader.page.evaluate("() => spoken") == []
        reader.page.evaluate("() => voices.push({ name: 'here', lang: 'en-US', localService: true })")
        dialog.get_by_role("button", name="Read aloud").click()
        expect(dialog.get_by_role("button", name="Stop reading")).to_be_visible()
    assert reader.page.evaluate("() => spoken") == [["here", reader.says()], "stop"]
