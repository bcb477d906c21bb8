"""Saving the book, and reading it with no network."""

import gzip
import re
import threading

from playwright.sync_api import expect

from glassloom.assets.offline import megabytes
from tests.browser.support.editions import manifest
from tests.browser.support.saving import (
    STORED,
    TEXT,
    WORKERS,
    block_page,
    panel_says,
    press,
    run_own_text,
    save,
    shrink,
)

DENY = "IDBFactory.prototype.open = () => { throw new DOMException('', 'SecurityError') }"
FILL = "IDBObjectStore.prototype.put = () => { throw new DOMException('', 'QuotaExceededError') }"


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
