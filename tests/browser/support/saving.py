"""What the tests of a saved book do on its page, and ask of the browser's storage."""

import json

from playwright.sync_api import expect

from glassloom.assets.offline import MANIFEST_KEY
from glassloom.downloads import Download, compress
from tests.browser.support.editions import manifest

TEXT = "Owls hunt at night"
STORED = """async () => {
  const asked = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const base = await asked(indexedDB.open("glassloom /school/ai/assets/"));
  const large = await asked(base.transaction("files").objectStore("files").getAllKeys());
  const name = "glassloom /school/ai/";
  const small = (await caches.has(name)) ? await (await caches.open(name)).keys() : [];
  return [...large, ...small.map(({ url }) => url.split("/").at(-1))];
}"""
WORKERS = "async () => (await navigator.serviceWorker.getRegistrations()).length"


def block_page(server, content):
    return server.answer(200, b"<html>Blocked by the school filter</html>".ljust(len(content)))


def shrink(folder, *kept):
    """Make the manifest list only these files, so that a save is quick."""
    book = {path: listed for path, listed in manifest(folder)["book"].items() if path in kept}
    packed = compress(json.dumps({"book": book, "python": [], "models": {}}).encode())
    download = Download.of("edition", packed)
    (folder / "assets" / download.file).write_bytes(packed)
    (folder / "edition.json").unlink()
    (folder / "edition.json").write_text(json.dumps({MANIFEST_KEY: download}))


def press(reader, label):
    reader.page.locator(".saving").get_by_role("button", name=label).click()


def panel_says(reader, words, role="status"):
    expect(reader.page.locator(f".saving [role={role}]")).to_contain_text(words, timeout=120_000)


def save(reader, pocket=True):
    reader.open("offline/")
    panel_says(reader, "not saved yet")
    reader.page.get_by_role("checkbox", name="Pocket").set_checked(pocket)
    press(reader, "Save for offline")
    panel_says(reader, "The book is saved, with Pocket." if pocket else "The book is saved.")
    expect(reader.page.locator("[data-do=save]")).to_be_hidden()


def run_own_text(reader):
    reader.open("instruments/attention-matrix/", model="pocket")
    reader.type(TEXT)
    assert reader.says("[role=alert]") == ""
    assert reader.figure.get_attribute("data-source") == "live"
    assert "night" in reader.figure.locator(".drawing").text_content()


def heading(reader):
    return reader.page.locator("h1").inner_text()
