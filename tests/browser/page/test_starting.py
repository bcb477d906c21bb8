"""Python and its weights, where a host or a browser stands in the way."""

import threading

import pytest
from playwright.sync_api import expect

MATRIX, TEXT = "instruments/attention-matrix/", "Owls hunt at night"
IPAD = "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 Version/18.3 Safari/605.1.15"
# Pyodide's two wasm-gc modules are known by their exports.
WATCH_WASM_GC = """
self.exported = [];
WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
  construct: (Instance, [module, imports]) => (note(module), new Instance(module, imports)),
});
const { compile } = WebAssembly;
WebAssembly.compile = (bytes) => compile(bytes).then((module) => (note(module), module));
const note = (module) => exported.push(...WebAssembly.Module.exports(module).map(({ name }) => name));
"""
WASM_GC = {"trampoline_call", "JsvError_Check"}


def in_workers(reader, code):
    """Ahead of the book's own code."""
    reader.page.add_init_script(f"""{{
      const address = URL.createObjectURL;
      URL.createObjectURL = (blob) => address(new Blob([`{{{code}}};`, blob], {{ type: blob.type }}));
    }}""")


def says_with_retry(reader, words):
    expect(reader.figure.locator("[role=alert]")).to_contain_text(words)
    expect(reader.figure.locator("[data-do=retry]")).to_be_visible()


@pytest.mark.parametrize(
    ("policy", "words", "downloads"),
    [
        ("script-src 'self' blob:", "forbids WebAssembly", False),
        ("worker-src 'self'", "forbids workers", True),
    ],
)
def test_a_hosts_policy_is_named(reader, policy, words, downloads):
    headers = {"Content-Type": "text/html", "Content-Security-Policy": policy}
    reader.server.faults[MATRIX] = lambda server, content: server.answer(200, content, headers=headers)
    reader.open(MATRIX, model="pocket")
    reader.input("text").fill(TEXT)
    says_with_retry(reader, words)
    assert bool(reader.fetched(r"python\.")) == downloads
    reader.errors = [error for error in reader.errors if "Content Security Policy" not in error]


def test_weights_that_never_come_are_named_and_retry_fetches_them(reader):
    asked, released = threading.Event(), threading.Event()
    reader.server.faults["block-0."] = lambda server, content: asked.set() or (released.wait(120) and b"")
    reader.page.clock.install()
    reader.open(MATRIX, model="pocket")
    reader.input("text").fill(TEXT)
    expect(reader.figure).to_contain_text("Loading Pocket", timeout=120_000)
    assert asked.wait(120)
    reader.page.wait_for_timeout(1000)  # for the other files
    reader.page.clock.fast_forward(31_000)
    says_with_retry(reader, "The server stopped answering")
    reader.server.faults.clear()
    reader.click("[data-do=retry]")
    released.set()
    assert (reader.figure.get_attribute("data-source"), reader.says("[role=alert]")) == ("live", "")


def test_a_python_that_never_starts_is_given_up(reader):
    in_workers(reader, "WebAssembly.instantiateStreaming = () => Promise.reject(new RangeError())")
    reader.page.clock.install()
    reader.open(MATRIX, model="pocket")
    with reader.page.expect_worker(timeout=120_000):
        reader.input("text").fill(TEXT)
    reader.page.clock.fast_forward(61_000)
    says_with_retry(reader, "Python could not be started")


@pytest.mark.parametrize(("agent", "used"), [(IPAD, set()), (None, WASM_GC)], ids=["iPad", "Chromium"])
def test_webkit_runs_python_without_wasm_gc(reader, agent, used):
    disguise = f"Object.defineProperty(WorkerNavigator.prototype, 'userAgent', {{ value: '{agent}' }});"
    in_workers(reader, WATCH_WASM_GC + (disguise if agent else ""))
    reader.open(MATRIX, model="pocket", text=TEXT)
    assert (reader.figure.get_attribute("data-source"), reader.says("[role=alert]")) == ("live", "")
    assert WASM_GC & set(reader.workers[0].evaluate("() => exported")) == used
