"""Saving the book, reading it with no network, and meeting a new edition."""

import gzip
import json
import os
import re
import shutil
import threading

import pytest
from playwright.sync_api import expect

from glassloom.assets.offline import MANIFEST_KEY, megabytes
from glassloom.downloads import Download, compress
from tests.browser.support.editions import abridge, deploy, manifest

TEXT = "Owls hunt at night"
DENY = "IDBFactory.prototype.open = () => { throw new DOMException('', 'SecurityError') }"
FILL = "IDBObjectStore.prototype.put = () => { throw new DOMException('', 'QuotaExceededError') }"
STORED = """async () => {
  const asked = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const base = await asked(indexedDB.open("glassloom /school/ai/assets/"));
  const large = await asked(base.transaction("files").objectStore("files").getAllKeys());
  const name = "glassloom /school/ai/";
  const small = (await caches.has(name)) ? await (await caches.open(name)).keys() : [];
  return [...large, ...small.map(({ url }) => url.split("/").at(-1))];
}"""
AS_UNDER_SERVE = """addEventListener("DOMContentLoaded", () =>
  document.head.insertAdjacentHTML("beforeend", '<script src="/.live/live.js"></script>'))"""
WORKERS = "async () => (await navigator.serviceWorker.getRegistrations()).length"


def block_page(server, content):
    return server.answer(200, b"<html>Blocked by the school filter</html>".ljust(len(content)))


@pytest.fixture
def whole(local):
    """Only the saved book can answer for this reader: the browser's own cache stays empty."""
    local.server.uncached = True
    yield local
    local.errors = [error for error in local.errors if "Failed to load resource" not in error]


@pytest.fixture
def saver(whole):
    """The same, with a short book that is quick to save."""
    abridge(whole.folder)
    return whole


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


def leave_dialog(reader):
    reader.passes_axe()
    reader.page.locator("dialog").last.get_by_role("button", name="Close").click()


def assert_every_tool_works_and_passes_axe(saver):
    """From a figure that has just run the reader's own text."""
    page, dialog = saver.page, saver.page.locator("dialog")

    saver.click("[data-tool=data]")
    expect(dialog.locator("table").first).to_contain_text("night")
    leave_dialog(saver)

    saver.click("[data-tool=share]")
    expect(dialog.get_by_label("Link", exact=True)).to_have_value(re.compile("Owls"))
    for kind, sign in ("png", b"PNG"), ("svg", b"night"), ("csv", b"night"):
        with page.expect_download() as saved:
            dialog.locator(f"[data-save={kind}]").click()
        assert sign in saved.value.path().read_bytes()
    dialog.get_by_role("button", name="Show it large").click()
    leave_dialog(saver)
    leave_dialog(saver)

    saver.show_code()
    saver.run_in_core("print('mine')\nlayr")
    assert "layr" in saver.says("[role=alert]")
    saver.passes_axe()
    saver.run_in_core("head = 3")
    assert "head 3" in saver.says()
    saver.passes_axe()

    page.click("[data-tool=search]")
    page.get_by_role("searchbox").fill("staircase cells")
    expect(dialog.locator("li a").first).to_be_visible()
    saver.passes_axe()
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("No peeking")

    page.click("[data-tool=present]")
    expect(page.locator(".slide")).to_be_visible()
    page.click("[data-run=menu]")
    saver.passes_axe()
    dialog.get_by_role("button", name="Figure:").first.click()
    expect(page.locator(".slide figure")).to_be_visible()
    saver.passes_axe()
    page.keyboard.press("c")
    saver.figure = page.locator(".slide figure")
    saver.input("model").select_option("pocket")
    saver.type(TEXT)
    assert (saver.says("[role=alert]"), saver.figure.get_attribute("data-source")) == ("", "live")
    saver.passes_axe()


def test_with_the_server_stopped_the_whole_book_and_its_tools_work(whole):
    whole.page.add_init_script("navigator.storage.persist = async () => (window.askedToLast = true)")
    save(whole)
    assert whole.page.evaluate("() => window.askedToLast")
    whole.stop_server()
    whole.page.reload()
    panel_says(whole, "It works with the network off")

    chapters = sorted(path.name for path in (whole.folder / "chapters").iterdir())
    whole.open("")
    whole.page.locator(".contents a").first.click()
    expect(whole.page.locator("[rel=next]")).to_be_visible()
    for address in [f"{chapters[0]}?light", f"{chapters[1]}/index.html?embed", f"{chapters[2]}/?slide=3"]:
        whole.open(f"chapters/{address}")
        assert whole.page.url.endswith(address.split("?")[1])
        assert whole.page.locator("figure").count()
    unreadable = whole.page.evaluate(
        """async ([root, book]) => {
          const size = async (path) => (await (await fetch(root + path)).blob()).size;
          const sizes = await Promise.all(Object.keys(book).map(size));
          return Object.keys(book).filter((path, i) => sizes[i] !== book[path][0]);
        }""",
        [whole.root, manifest(whole.folder)["book"]],
    )
    assert unreadable == []
    whole.page.goto(whole.root.removesuffix("/"))
    assert whole.page.url == whole.root

    run_own_text(whole)
    whole.input("model").select_option("gpt2")
    whole.settle()
    assert whole.says("[role=alert]").startswith("GPT-2 is not saved on this device")
    whole.input("model").select_option("pocket")
    whole.settle()
    assert_every_tool_works_and_passes_axe(whole)


def test_a_host_may_label_downloads_as_gzip_or_pack_them_afresh(saver):
    def labelled(pack):
        return lambda server, content: server.answer(200, pack(content), headers={"Content-Encoding": "gzip"})

    saver.server.faults = {
        "block-0.": labelled(lambda content: gzip.compress(content, 1)),
        "block-1.": lambda server, content: server.answer(200, gzip.compress(gzip.decompress(content), 1)),
        "block-2.": labelled(lambda content: gzip.compress(gzip.decompress(content)[::-1], 1)),
        ".bin": labelled(lambda content: content),
    }
    saver.open("instruments/residual-cut/", model="pocket", text=TEXT)
    assert "A download failed (block-2." in saver.says("[role=alert]")
    del saver.server.faults["block-2."]
    saver.click("[data-do=retry]")
    assert saver.figure.get_attribute("data-source") == "live"
    save(saver)
    saver.stop_server()
    run_own_text(saver)


def test_a_host_may_minify_text_or_change_its_line_ends(saver):
    for file in [
        file for kind in ("html", "js", "css", "json", "txt") for file in saver.folder.rglob(f"*.{kind}")
    ]:
        text = re.sub(rb'data-stamp="(\w+)"', rb"data-stamp=\1", file.read_bytes())
        file.unlink()
        file.write_bytes(text.replace(b"\n", b"\r\n") + b"\r\n")
    save(saver)
    saver.stop_server()
    run_own_text(saver)
    saver.click("[data-tool=data]")
    expect(saver.page.locator("dialog .facts")).to_have_css("display", "grid")
    assert saver.page.evaluate("() => document.fonts.load('1em Inter').then(({ length }) => length)")


def test_a_save_keeps_no_block_page_whatever_it_stands_in_for(saver):
    book = manifest(saver.folder)["book"]
    script, style, font = (
        next(path for path in book if path.endswith(end)) for end in (".js", ".css", ".woff2")
    )
    shrink(saver.folder, script, style, font, "glossary/", "search.json")
    saver.open("offline/")
    panel_says(saver, "not saved yet")
    for path, kind, body in [
        (script, "text/javascript", b"\n<h1>Blocked</h1>"),
        (style, "text/css", b"<!doctype html>Blocked"),
        ("glossary/", "text/html", f"<html>Blocked: glossary/?{book['glossary/'][1]}".encode()),
        (script, "text/plain", b"Blocked"),
        (style, "text/html", b"Blocked"),
        ("glossary/", "text/html", (saver.folder / "index.html").read_bytes()),
        (font, "font/woff2", b"Blocked"),
        ("search.json", "application/json", b"<html>Blocked"),
    ]:
        saver.server.faults = {
            path: lambda server, _, kind=kind, body=body: server.answer(
                200, body, headers={"Content-Type": kind}
            )
        }
        key = f"{saver.root}{path}" + (f"?{book[path][1]}" if book[path][1] else "")
        saver.page.evaluate("async (key) => (await caches.open('glassloom /school/ai/')).delete(key)", key)
        saver.page.click("[data-do=save]")
        name = path.strip("/").rpartition("/")[2]
        panel_says(saver, f"({name}). It arrived damaged, or a filter replaced it", "alert")
        assert not saver.page.evaluate("async (key) => Boolean(await caches.match(key))", key)


def test_the_manifest_lists_every_file_once(site):
    listed = manifest(site)
    large = {
        f"assets/{file}" for files in [listed["python"], *listed["models"].values()] for file, *_ in files
    }
    small = {f"{path}index.html" if (site / path).is_dir() else path for path in listed["book"]}
    files = {file.relative_to(site).as_posix() for file in site.rglob("[!.]*") if file.is_file()}
    assert not large & small
    others = {re.sub(r"\.\w+\.bin", "", name) for name in files ^ (large | small)}
    assert others == {"404.html", "edition.json", "service-worker.js", "assets/edition"}


def test_a_save_can_fail_stop_and_go_on_and_fetches_nothing_twice(whole):
    run_own_text(whole)
    whole.open("offline/")
    expect(whole.page.locator("[data-model=pocket] .held")).to_have_text("On this device")
    assert whole.page.evaluate(WORKERS) == 0
    whole.server.sent.clear()

    whole.server.faults["glossary/?"] = block_page
    press(whole, "Save for offline")
    panel_says(whole, "(glossary). It arrived damaged, or a filter replaced it", "alert")
    panel_says(whole, "only partly saved")
    stored = whole.page.evaluate(STORED)
    assert f"?{manifest(whole.folder)['book']['glossary/'][1]}" not in stored
    assert not [name for name, _ in whole.fetched(r"(python|numpy|block-\d)\.")]

    released = threading.Event()
    whole.server.faults = {"sources/?": lambda server, content: released.wait(180) and b""}
    whole.server.sent.clear()
    press(whole, "Retry")
    expect(whole.page.locator(".meter")).to_contain_text(re.compile(r"[1-9]\d+ of \d+ MB"))
    press(whole, "Stop")
    expect(whole.page.locator("[data-do=save]")).to_contain_text("Resume")
    whole.server.faults.clear()
    whole.page.reload()
    press(whole, "Resume")
    panel_says(whole, "The book is saved, with Pocket.")
    released.set()
    assert {name for name, _ in whole.fetched(r".*\.bin")} & set(stored) == set()

    pocket = {file for file, *_ in manifest(whole.folder)["models"]["pocket"]}
    assert pocket <= set(whole.page.evaluate(STORED))
    press(whole, "Remove Pocket")
    panel_says(whole, "The book is saved. ")
    assert not pocket & set(whole.page.evaluate(STORED))
    press(whole, "Free all the space")
    expect(whole.page.locator("[data-do=empty]")).to_be_hidden()
    assert (whole.page.evaluate(STORED), whole.page.evaluate(WORKERS)) == ([], 0)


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


def test_full_storage_is_explained_and_figures_still_run(saver):
    saver.page.add_init_script(FILL)
    saver.open("offline/")
    press(saver, "Save for offline")
    panel_says(saver, "no room", "alert")
    run_own_text(saver)


def test_denied_storage_is_explained(saver):
    saver.page.add_init_script(DENY)
    saver.open("offline/")
    panel_says(saver, "does not let the book store anything", "alert")
    expect(saver.page.locator("[data-do=save]")).to_be_disabled()


def test_plain_http_is_explained(reader):
    reader.open("offline/")
    panel_says(reader, "only over https or from localhost", "alert")
    expect(reader.page.locator("[data-do=save]")).to_be_disabled()


def test_the_privacy_page_counts_real_files_and_its_light_link_asks_first(reader, site):
    reader.open("privacy/")
    size = sum((site / "assets" / file).stat().st_size for file, *_ in manifest(site)["models"]["gpt2"])
    cells = reader.page.get_by_role("row", name="GPT-2").locator("td")
    expect(cells).to_have_text([megabytes(size), megabytes(30 * size)])
    with reader.page.expect_event("load"):
        reader.page.get_by_role("link", name="light link to the home page").click()
    reader.page.goto(reader.root + "instruments/attention-matrix/#model=pocket&text=Owls")  # in the same tab
    reader.settle()
    assert "Download Pocket" in reader.says(".offer")
    assert not reader.workers
