"""Where the book runs: odd hosts, browsers with parts turned off, damaged files, and a long visit."""

import gzip
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

MATRIX, TEXT = "instruments/attention-matrix/", "Owls hunt at night"
RUNS = int(os.environ.get("GLASSLOOM_RUNS", "20"))

# Runs `probe` in each worker that the page makes, ahead of the book's own code.
IN_WORKERS = """const address = URL.createObjectURL;
URL.createObjectURL = (blob) => address(new Blob([`{${self.probe}};`, blob], { type: blob.type }));
self.probe = """
WATCH_MEMORY = """`const { grow } = WebAssembly.Memory.prototype;
WebAssembly.Memory.prototype.grow = function (pages) {
  self.memory = this;
  if (self.full) throw new RangeError("Maximum memory size exceeded");
  return grow.call(this, pages);
}`"""
SPOIL = """async (start) => {
  const asked = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const base = await asked(indexedDB.open("glassloom /school/ai/assets/"));
  const files = base.transaction("files", "readwrite").objectStore("files");
  const name = (await asked(files.getAllKeys())).find((name) => name.startsWith(start));
  const content = name && (await asked(files.get(name)));
  if (content) new Uint8Array(content)[999] ^= 1;
  if (content) await asked(files.put(content, name));
  return name;
}"""


def forgive_failed_loads(reader):
    reader.errors = [error for error in reader.errors if "Failed to load" not in error]


def is_live(reader):
    return (reader.figure.get_attribute("data-source"), reader.says("[role=alert]")) == ("live", "")


def as_type(kind, **headers):
    return lambda server, content: server.answer(200, content, headers={"Content-Type": kind, **headers})


def test_an_address_works_without_its_slash(regular):
    for address in "", "chapters/order/", MATRIX:
        regular.page.goto((regular.root + address).removesuffix("/") + "?a#b")
        assert regular.page.url.startswith(f"{regular.root}{address}?a#b")
    regular.click("text=on Pocket")
    assert regular.says(".source") == "Pocket · computed when this page was built"
    regular.requests.clear()  # the first was outside the root


def test_a_host_that_does_not_add_the_slash_is_explained(reader):
    reader.server.faults["order"] = as_type("text/html")
    reader.page.goto(reader.root + "chapters/order")
    expect(reader.page.get_by_text("Check that the address ends with a slash")).to_be_in_viewport()
    reader.errors.clear()
    reader.requests.clear()


@pytest.mark.parametrize("strictly", [{}, {"X-Content-Type-Options": "nosniff"}], ids=["lax", "strict"])
def test_scripts_of_the_wrong_type_leave_the_book_readable_and_name_the_cure(reader, strictly):
    reader.server.faults[".js"] = as_type("text/plain", **strictly)
    reader.open(MATRIX)
    cure = reader.page.get_by_text("must send .js files as text/javascript").locator("visible=true")
    expect(cure).to_have_count(1)
    assert "of its attention to" in reader.says()
    reader.errors.clear()


def test_downloads_may_have_any_type(reader, site):
    assert not [*site.rglob("*.wasm"), *site.rglob("*.mjs"), *site.rglob("*.gz")]
    reader.server.faults[".bin"] = as_type("text/html", **{"X-Content-Type-Options": "nosniff"})
    reader.open(MATRIX, model="pocket", text=TEXT)
    assert is_live(reader)


def test_from_a_folder_the_book_reads_and_says_how_to_get_the_rest(browser, site):
    with browser.new_context() as context:
        page = context.new_page()
        page.goto((site / "index.html").as_uri())
        page.locator(".contents a", has_text="No peeking").click()
        expect(page.locator("h1")).to_have_text("No peeking")
        for figure in page.locator("figure").all():
            expect(figure.locator(".drawing")).to_be_visible()
            expect(figure.locator(".notes")).to_contain_text("python3 -m http.server")
        page.get_by_role("link", name="Save for offline").click()
        expect(page.locator(".saving")).to_contain_text("python3 -m http.server")


def test_without_javascript_every_figure_of_a_chapter_shows(browser, reader):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(reader.root + "chapters/readers-and-writers/")
        assert page.locator(".cover").count()
        for figure in page.locator("figure").all():
            assert figure.locator(".drawing").is_visible()
            assert "Turn JavaScript on" in figure.inner_text()
        assert "did not load" not in page.inner_text("body")


def test_without_webassembly_presets_work_and_no_download_is_offered(reader):
    reader.page.add_init_script("delete window.WebAssembly")
    reader.open(MATRIX)
    reader.type(TEXT)
    assert "WebAssembly turned off" in reader.says("[role=alert]")
    reader.click("text=on Pocket")
    assert reader.says(".source") == "Pocket · computed when this page was built"
    assert reader.fetched(r"(python|numpy|block-\d+)\.") == []


def test_a_damaged_recording_is_not_shown_and_retry_goes_past_the_cache(reader):
    kept = {"Cache-Control": "max-age=3600"}
    reader.server.faults[".bin"] = lambda server, content: server.answer(
        200, content if "-index." in server.path else content[:99] + b"????" + content[103:], headers=kept
    )
    reader.open(MATRIX)
    readout = reader.says()
    reader.click("text=on Pocket")
    assert "It arrived damaged" in reader.says("[role=alert]")
    assert reader.says() == readout
    reader.server.faults.clear()
    reader.click("[data-do=retry]")
    assert reader.says(".source") == "Pocket · computed when this page was built"


def test_a_damaged_copy_in_storage_is_thrown_away_and_fetched_again(reader):
    reader.open(MATRIX, model="pocket", text=TEXT)
    drawing = reader.says(".drawing")
    name = reader.page.evaluate(SPOIL, "block-0.")
    reader.server.faults[name] = lambda server, content: server.answer(403, b"No")
    reader.page.reload()
    reader.settle()
    assert name in reader.says("[role=alert]")
    assert reader.page.evaluate(SPOIL, name) is None
    reader.server.faults.clear()
    reader.click("[data-do=retry]")
    assert is_live(reader)
    assert reader.says(".drawing") == drawing
    forgive_failed_loads(reader)


def block_page(server, content):
    """Once, and one that the browser would keep."""
    headers = {"Content-Type": "text/html", "Cache-Control": "max-age=3600"}
    server.server.faults.clear()
    return server.answer(200, b"<html>Blocked</html>", headers=headers)


@pytest.mark.parametrize(
    ("file", "tool"), [("page", ""), ("chunk", ""), ("search", "search"), ("chunk", "data")]
)
def test_a_blocked_script_is_reported_and_a_reload_mends_it(reader, site, file, tool):
    page, fault = reader.page, {script.name: block_page for script in site.glob(f"assets/{file}.*.js")}
    reader.server.faults = {} if tool else fault
    reader.open("chapters/order/")
    if tool:
        reader.server.faults = fault
        page.locator(f"[data-tool={tool}]").first.click()
    expect(page.get_by_text("did not load").locator("visible=true").first).to_be_visible()
    page.wait_for_timeout(1000)
    page.reload()
    page.locator(f"[data-tool={tool or 'data'}]").first.click()
    expect(page.locator("dialog :is(input, .data)").first).to_be_visible()
    reader.errors.clear()


def test_a_changed_worker_never_runs(reader, site):
    assert not [*site.glob("assets/pyodide*"), *site.glob("assets/worker*.js")]
    reader.server.faults["worker."] = lambda server, content: server.answer(
        200, gzip.compress(gzip.decompress(content) + b";")
    )
    reader.open(MATRIX, model="pocket", text=TEXT)
    assert "A download failed (worker." in reader.says("[role=alert]")
    assert not reader.workers


def test_a_damaged_sound_changes_no_figure(reader):
    reader.server.faults["sound-"] = lambda server, content: server.answer(200, b"<html>Blocked</html>")
    reader.open("instruments/three-senses/", model="whisper")
    readout = reader.says()
    reader.click("[data-listen]")
    expect(reader.figure.locator("[role=alert]")).to_contain_text("A download failed (sound-")
    assert reader.says() == readout


def test_python_that_runs_out_of_memory_is_replaced(reader):
    reader.page.add_init_script(IN_WORKERS + WATCH_MEMORY)
    reader.open(MATRIX, model="pocket", text=TEXT, layer=0, head=0)
    readout = reader.says()
    reader.workers[0].evaluate("() => (self.full = true)")
    reader.input("model").select_option("gpt2")
    reader.click("[data-do=accept]")
    assert "ran out of memory" in reader.says("[role=alert]")
    assert (reader.says(), reader.input("text").input_value()) == (readout, TEXT)
    reader.click("[data-do=retry]")
    assert is_live(reader)
    assert reader.page.workers == reader.workers[1:]


class Listener(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.heard.append(self.path)
        self.send_error(404)

    def do_POST(self):
        self.do_GET()


@pytest.fixture
def other_host():
    with ThreadingHTTPServer(("127.0.0.1", 0), Listener) as server:
        server.heard = []
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.shutdown()


# Each of these asks `there` for something. The answer comes once the browser has refused them all.
REACH = """(there) => new Promise((resolve) => {
  const attempts = [
    () => fetch(there + "fetch", { mode: "no-cors" }),
    () => new WebSocket(there.replace("http", "ws") + "socket"),
    () => new EventSource(there + "events"),
    () => import(there + "module"),
  ];
  const add = (name, address) => () =>
    document.body.append(Object.assign(document.createElement(name), address));
  if (self.document) attempts.push(
    () => navigator.sendBeacon(there + "beacon"),
    add("img", { src: there + "picture" }),
    add("script", { src: there + "script" }),
    add("script", { text: "document.title = 'inline'" }),
    add("link", { rel: "stylesheet", href: there + "style" }),
    add("iframe", { src: there + "frame" }),
  );
  const refused = [];
  addEventListener("securitypolicyviolation", ({ effectiveDirective }) => {
    if (refused.push(effectiveDirective.split("-")[0]) === attempts.length) resolve(refused.sort());
  });
  setTimeout(() => resolve(refused), 20_000);
  for (const attempt of attempts) (async () => attempt())().catch(() => {});
})"""


def test_the_policy_holds_in_the_page_and_in_both_workers(reader, other_host):
    page, there = reader.page, f"http://127.0.0.1:{other_host.server_port}/"
    # From a file with no policy, the other host can be reached.
    page.goto(reader.root + "licences.txt")
    page.evaluate("(there) => fetch(there + 'control', { mode: 'no-cors' }).then(() => {})", there)

    probe = f"const tab = new BroadcastChannel('probe'); ({REACH})('{there}').then((r) => tab.postMessage(r))"
    listen = "self.refusals = []; new BroadcastChannel('probe').onmessage = ({data}) => refusals.push(data);"
    page.add_init_script(f"{listen}{IN_WORKERS}`{probe}`")
    reader.open(MATRIX, model="pocket", text=TEXT)
    reader.show_code()
    reader.run_in_core("head = 0")
    assert is_live(reader)
    in_worker = ["connect"] * 3 + ["script"]
    assert page.evaluate("() => refusals") == [in_worker, in_worker]
    assert page.evaluate(REACH, there) == ["connect"] * 4 + ["frame", "img"] + ["script"] * 3 + ["style"]
    assert other_host.heard == ["/control"]
    reader.errors.clear()
    reader.requests = [url for url in reader.requests if not url.startswith(there) and "favicon" not in url]


def memory(reader):
    """What the page and its Python hold, with the rubbish collected."""
    tools = reader.context.new_cdp_session(reader.page)
    reader.page.mouse.move(0, 0)
    reader.settle()
    for _ in range(3):
        tools.send("HeapProfiler.collectGarbage")
    return {
        "python": reader.workers[0].evaluate("() => memory.buffer.byteLength"),
        "heap": tools.send("Runtime.getHeapUsage")["usedSize"],
        "nodes": tools.send("Memory.getDOMCounters")["nodes"],
    }


def test_a_long_visit_keeps_its_state_one_python_and_flat_memory(reader):
    page = reader.page
    page.add_init_script(IN_WORKERS + WATCH_MEMORY)
    reader.open("chapters/no-peeking/", figure="cat", model="pocket", head=0, text=TEXT)
    titles = [page.inner_text("h1")]

    def travel(move, count):
        for _ in range(count):
            title = page.inner_text("h1")
            move()
            expect(page.locator("h1")).not_to_have_text(title)
            titles.append(page.inner_text("h1"))

    def visit(word):
        for number in range(RUNS // 2):
            reader.type(f"{word} hunt {number} times at night")
            assert is_live(reader)
        before = reader.says(), reader.says(".drawing"), reader.input("text").input_value()
        travel(lambda: page.locator("[rel=next]").click(), 5)
        travel(page.go_back, 2)
        travel(page.go_forward, 2)
        travel(page.go_back, 5)
        reader.settle()
        assert (reader.says(), reader.says(".drawing"), reader.input("text").input_value()) == before
        return memory(reader)

    first, second = visit("Owls"), visit("Bats")
    assert titles[:15] == [titles[place] for place in (0, 1, 2, 3, 4, 5, 4, 3, 4, 5, 4, 3, 2, 1, 0)]
    assert len(reader.workers) == 1
    print(first, second)  # shown by pytest -rP
    assert second["python"] <= first["python"]
    assert second["heap"] < first["heap"] + 1_000_000
    assert second["nodes"] < first["nodes"] * 1.1
