"""A saved book or an open tab meets a new edition."""

import json
import os
import re
import shutil

from playwright.sync_api import expect

from tests.browser.support.editions import deploy, manifest
from tests.browser.support.saving import (
    STORED,
    TEXT,
    WORKERS,
    block_page,
    heading,
    panel_says,
    press,
    run_own_text,
    save,
)

AS_UNDER_SERVE = """addEventListener("DOMContentLoaded", () =>
  document.head.insertAdjacentHTML("beforeend", '<script src="/.live/live.js"></script>'))"""


def test_a_new_edition_replaces_the_saved_one_only_when_it_is_whole(saver):
    save(saver)
    saver.open("")
    first = heading(saver)
    [numpy] = [file.name for file in saver.folder.glob("assets/numpy.*")]
    deploy(saver.folder, "Second edition", numpy)
    saver.server.faults["numpy.new"] = block_page
    saver.page.reload()
    assert heading(saver) == first
    saver.open("offline/")
    press(saver, "Update")
    panel_says(saver, "A download failed (numpy.new", "alert")
    saver.server.down = True
    run_own_text(saver)

    saver.server.down, saver.server.faults = False, {}
    saver.server.sent.clear()
    saver.page.evaluate("(root) => fetch(root).then(() => {})", saver.root)
    expect(saver.page.locator(".edition")).to_contain_text("The book has a new edition")
    assert {name.split(".")[0] for name, _ in saver.fetched()} - {"service-worker"} == {"edition", "numpy"}
    assert numpy in saver.page.evaluate(STORED)  # this tab may still want it
    saver.open("")
    assert heading(saver) == "Second edition"
    for _ in range(100):
        if numpy not in (stored := saver.page.evaluate(STORED)):
            break
        saver.page.wait_for_timeout(100)
    assert numpy not in stored

    saver.server.flowing.clear()
    run_own_text(saver)


def test_a_large_update_asks_first(saver):
    save(saver)
    pocket = [file for file, *_ in manifest(saver.folder)["models"]["pocket"]]
    deploy(saver.folder, "Second edition", *pocket)
    saver.server.sent.clear()
    saver.open("")
    expect(saver.page.locator(".edition")).to_contain_text(re.compile(r"A new edition needs \d\d MB"))
    assert heading(saver) != "Second edition"
    assert {name.split(".")[0] for name, _ in saver.fetched()} - {"service-worker"} == {"edition"}
    saver.page.get_by_role("button", name="See the update").click()
    press(saver, "Update")
    expect(saver.page.locator(".edition")).to_contain_text("The book has a new edition", timeout=120_000)
    saver.stop_server()
    saver.open("")
    assert heading(saver) == "Second edition"


# What version 0.2.0 left in a browser: its record, a page under its SHA-256, weights, and a service worker.
SAVED_BY_0_2_0 = """async (root) => {
  const opening = indexedDB.open("glassloom /school/ai/assets/");
  opening.onupgradeneeded = () => opening.result.createObjectStore("files");
  await new Promise((resolve) => (opening.onsuccess = resolve));
  const files = opening.result.transaction("files", "readwrite").objectStore("files");
  const sum = "0123456789abcdef";
  const book = { "": [20, sum], "offline/": [20, sum] };
  const edition = { id: "edition.old.bin", book, python: [], models: { pocket: [["ends.old.bin", 1, 0]] } };
  files.put({ edition, models: ["pocket"] }, "saved");
  files.put(["pocket"], "wishes");
  files.put(new ArrayBuffer(1), "ends.old.bin");
  const cache = await caches.open("glassloom /school/ai/");
  const page = new Blob(['<link rel="icon" href="data:,"><h1>Old edition</h1>'], { type: "text/html" });
  for (const path in book) await cache.put(`${root}${path}?${sum}`, new Response(page));
  await navigator.serviceWorker.register(`${root}service-worker.js`);
  await navigator.serviceWorker.ready;
}"""
OLD_WORKER = b"onfetch = (event) => event.respondWith(caches.match(event.request, { ignoreSearch: true }))"
LISTEN = "navigator.serviceWorker.onmessage = ({ data }) => (window.told = data)"


def test_a_book_saved_by_version_0_2_0_stays_whole_until_its_reader_updates_it(saver):
    # Its service worker would fetch, unasked, every file of a manifest that it found under this key.
    assert "manifest" not in json.loads((saver.folder / "edition.json").read_bytes())
    page, script = saver.page, {"Content-Type": "text/javascript"}
    saver.server.faults["service-worker.js"] = lambda server, _: server.answer(
        200, OLD_WORKER, headers=script
    )
    saver.open("glossary/")
    page.evaluate(SAVED_BY_0_2_0, saver.root)
    page.add_init_script(LISTEN)
    saver.server.faults.clear()
    saver.open("")
    saver.server.sent.clear()
    page.evaluate(
        """() => new Promise((oncontrollerchange) => {
          Object.assign(navigator.serviceWorker, { oncontrollerchange });
          navigator.serviceWorker.ready.then((registration) => registration.update());
        })"""
    )
    saver.server.down = True
    saver.open("")
    assert heading(saver) == "Old edition"
    saver.server.down = False
    saver.open("")
    # On this message, its pages link to offline/.
    page.wait_for_function("(root) => window.told?.saved === false && told.root === root", arg=saver.root)
    assert heading(saver) == "Old edition"
    assert {name.split(".")[0] for name, _ in saver.fetched()} <= {"service-worker", "edition"}
    assert "ends.old.bin" in page.evaluate(STORED)
    saver.open("offline/")
    press(saver, "Update")
    expect(page.locator(".edition")).to_contain_text("The book has a new edition", timeout=120_000)
    saver.stop_server()
    run_own_text(saver)


def test_two_books_on_one_host_keep_to_themselves_and_an_edit_shows(saver):
    save(saver, pocket=False)
    saver.server.sent.clear()
    deploy(saver.folder, "Edited")
    saver.open("")
    if heading(saver) != "Edited":  # a busy machine can outlast the page's wait
        saver.page.locator(".edition").get_by_role("button", name="Reload").click()
    expect(saver.page.locator("h1")).to_have_text("Edited")
    assert len([name for name, _ in saver.fetched() if not name.startswith(("edition", "service"))]) == 1

    shutil.copytree(saver.folder, saver.folder / "other", copy_function=os.link)
    outer, saver.root = saver.root, f"{saver.root}other/"
    save(saver, pocket=False)
    assert saver.page.evaluate(WORKERS) == 2
    press(saver, "Free all the space")
    panel_says(saver, "not saved yet")
    saver.root = outer
    saver.stop_server()
    saver.open("offline/")
    panel_says(saver, "The book is saved.")


def test_an_author_who_saved_gets_the_servers_pages_while_it_runs(saver):
    saver.page.add_init_script(AS_UNDER_SERVE)
    save(saver, pocket=False)
    saver.server.faults["glossary/"] = lambda server, content: server.answer(200, b"From the server")
    read = "async (root) => (await fetch(`${root}glossary/`)).text()"
    assert any(saver.page.evaluate(read, saver.root) == "From the server" for _ in range(5))
    saver.stop_server()
    assert "<h1>Glossary</h1>" in saver.page.evaluate(read, saver.root)


def test_an_old_tab_is_told_to_reload_and_keeps_its_settings(saver):
    saver.open("instruments/attention-matrix/", model="pocket")
    deploy(saver.folder, "Second edition", "instruments.*.bin")
    saver.type(TEXT)
    assert "The book has a new edition. Reload" in saver.says("[role=alert]")
    with saver.page.expect_event("load"):
        saver.page.locator(".edition").get_by_role("button", name="Reload").click()
    expect(saver.figure).to_have_attribute("data-source", "live", timeout=120_000)
    assert saver.input("text").input_value() == TEXT


def test_an_old_tab_never_shows_a_new_page_with_its_old_scripts(saver):
    saver.open("glossary/")
    deploy(saver.folder, "Second edition", "instruments.*.bin")
    saver.page.evaluate("() => addEventListener('swup:content:replace', () => (sessionStorage.mixed = true))")
    with saver.page.expect_event("load"):
        saver.page.click(".brand")
    assert heading(saver) == "Second edition"
    assert saver.page.evaluate("() => sessionStorage.mixed") is None
