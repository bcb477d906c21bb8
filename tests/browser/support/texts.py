"""What several tests do with a text on Pocket: put it in, read its tokens back, and keep it waiting."""

import threading
from contextlib import contextmanager

import tokenizers
from playwright.sync_api import expect

from glassloom.models.checkpoints import CHECKPOINTS
from tests.browser.support.moves import follow


def visit(reader, name, text=None):
    follow(reader, f"{reader.root}instruments/{name}/#model=pocket")
    expect(reader.input("model")).to_have_value("pocket")
    if text is not None:
        reader.type(text)
        assert reader.says("[role=alert]") == ""
        assert reader.figure.get_attribute("data-source") == "live"


def token_row(reader):
    return reader.figure.locator(".wide").first.locator(".cell .mono").all_text_contents()


def ids_on_show(reader):
    return [int(id) for id in reader.figure.locator(".wide svg > text").all_text_contents()]


def reference_ids(text):
    reference = tokenizers.Tokenizer.from_file(str(CHECKPOINTS["pocket"].download("tokenizer.json")))
    return [0, *reference.compile().encode(text, encode_special_tokens=True).ids]


def compose(reader, text):
    composition = {"text": text, "selectionStart": len(text), "selectionEnd": len(text)}
    reader.context.new_cdp_session(reader.page).send("Input.imeSetComposition", composition)


def assert_dimmed(reader, dimmed=True):
    expect(reader.figure.locator(".drawing svg[role]").first).to_have_css(
        "opacity", "0.35" if dimmed else "1"
    )


@contextmanager
def held_back(reader, part):
    """The server keeps these files until the block ends."""
    released = threading.Event()

    def answer(server, content):
        released.wait()
        with server.send_head() as body:
            return body.read()

    reader.server.faults[part] = answer
    try:
        yield
    finally:
        del reader.server.faults[part]
        released.set()
