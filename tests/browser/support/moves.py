"""What several tests do as a reader: follow a link, open a figure's tools, and read what they save."""

import csv
import io
from contextlib import contextmanager
from urllib.parse import urlsplit
from xml.etree import ElementTree

from playwright.sync_api import expect

FOLLOW = """(href) => {
    const { pathname, hash } = new URL(href);
    if (pathname === location.pathname && hash) return location.assign(href);
    const link = Object.assign(document.createElement("a"), { href });
    document.querySelector("main").appendChild(link).click();
}"""


def follow(reader, link):
    """Go to another page without a reload, so that Python keeps running."""
    if reader.page.url == "about:blank":
        reader.open("")
    reader.page.evaluate(FOLLOW, link)
    expect(reader.figure).to_have_attribute("data-instrument", urlsplit(link).path.split("/")[-2])
    reader.settle()


@contextmanager
def tool(reader, name):
    reader.click(f"[data-tool={name}]")
    dialog = reader.page.locator("dialog").first
    dialog.wait_for()
    try:
        yield dialog
    finally:
        dialog.get_by_role("button", name="Close").click()
        expect(reader.page.locator("dialog")).to_have_count(0)


def link_in(dialog):
    return dialog.locator("[data-field=link]").input_value()


def saved(dialog, kind):
    with dialog.page.expect_download() as download:
        dialog.locator(f"[data-save={kind}]").click()
    return download.value.path().read_bytes()


def rows_of(content):
    assert content.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def words_of(svg):
    texts = ElementTree.fromstring(svg).findall(".//{*}text")
    return "".join("".join(word for text in texts for word in text.itertext()).split())
