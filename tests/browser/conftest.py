"""A real Chromium, and a server for the built site that can be told to misbehave."""

import os
import re
import shutil
import threading
from functools import cache, partial
from http.server import ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlencode

import pytest
from axe_playwright_python.sync_playwright import Axe
from filelock import FileLock
from playwright.sync_api import expect, sync_playwright

from glassloom.commands.serve.server import Handler
from instruments.runtime.overlay import original_source
from tests.browser.support.chromium import ARGUMENTS, SHORT_VISITS, find_programs

PATIENCE = 180_000
WINDOW = {"width": 1280, "height": 900}
FOLLOW_AFRESH = """(href) => new Promise((resolve) => {
    sessionStorage.clear();
    if (href === location.href) return resolve();
    document.addEventListener("swup:visit:end", () => resolve(), { once: true });
    document.querySelector("main").appendChild(Object.assign(document.createElement("a"), { href })).click();
})"""
expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def launch(shared_folder):
    with sync_playwright() as playwright:
        with FileLock(shared_folder / "browser.lock"):  # so that only one worker installs it
            programs = find_programs(playwright)

        @cache
        def started(kind, *arguments):
            program = getattr(programs, kind)
            return playwright.chromium.launch(executable_path=program, args=[*ARGUMENTS, *arguments])

        yield started


@pytest.fixture(scope="session")
def browser(launch):
    return launch("quick", SHORT_VISITS)


class Unreliable(Handler):
    def do_GET(self):  # noqa: N802
        if not self.server.flowing.wait(PATIENCE / 1000) or self.server.down:
            self.close_connection = True
            return
        fault = next((fault for part, fault in self.server.faults.items() if part in self.path), None)
        body = self.send_head() if fault is None else None
        content = body.read() if body else b""
        if fault:
            file = Path(self.translate_path(self.path))
            content = fault(self, (file / "index.html" if file.is_dir() else file).read_bytes())
        self.server.sent.append((self.path.rsplit("/", 1)[-1], len(content)))
        self.wfile.write(content)

    def send_header(self, keyword, value):
        uncached = keyword == "Cache-Control" and self.server.uncached
        super().send_header(keyword, "no-store" if uncached else value)

    def answer(self, status, content, length=None, headers=None):
        self.send_response(status)
        for keyword, value in (headers or {}).items():
            self.send_header(keyword, value)
        self.send_header("Connection", "close")
        self.send_header("Content-Length", str(length or len(content)))
        self.end_headers()
        return content


class Reader:
    """One visitor with an empty cache. Acts on the page's first figure unless `figure` is changed.

    With `host="localhost"` the site is a secure context, as on HTTPS.
    """

    def __init__(self, browser, folder, host="school.test"):
        self.server = ThreadingHTTPServer(
            ("127.0.0.1", 0), partial(Unreliable, directory=str(folder.parents[1]))
        )
        self.server.faults, self.server.sent = {}, []
        self.server.down = False  # drops every request
        self.server.uncached = False  # keeps the browser's own cache empty
        self.server.flowing = threading.Event()  # requests hang while it is clear
        self.server.flowing.set()
        threading.Thread(target=self.server.serve_forever, args=[0.02], daemon=True).start()
        self.root = f"http://{host}:{self.server.server_port}/school/ai/"
        self.context = browser.new_context(viewport=WINDOW)
        self.errors, self.requests, self.workers = [], [], []
        self.context.on("request", lambda request: self.requests.append(request.url))
        self.page = self.context.new_page()
        self.page.on("console", lambda message: message.type == "error" and self.errors.append(message.text))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("worker", lambda worker: self.workers.append(worker))
        self.figure = self.page.locator("figure").first

    def open(self, address, **settings):
        """As in a new tab, which remembers no figure."""
        if self.page.url.startswith(self.root):
            self.page.evaluate("() => sessionStorage.clear()")
        self.page.goto(self.root + address + (f"#{urlencode(settings)}" if settings else ""))
        self.settle()

    def settle(self):
        self.page.evaluate("() => new Promise(requestAnimationFrame)")
        expect(self.page.locator("[aria-busy=true]")).to_have_count(0, timeout=PATIENCE)

    def input(self, name):
        return self.figure.locator(f"[name={name}]")

    def type(self, value, name="text"):
        self.input(name).fill(value)
        self.settle()

    def click(self, selector):
        self.figure.locator(f"{selector} >> visible=true").first.click()
        self.settle()

    def says(self, selector=".readout"):
        return self.figure.locator(selector).inner_text()

    def show_code(self):
        self.figure.get_by_role("button", name="Show the code").click()
        expect(self.figure.locator(".cm-content")).to_be_visible()

    def write_code(self, file, old, new):
        """Type a file in again with one change, and return the number of that line."""
        source = original_source(file)
        assert old in source
        self.figure.locator(".cm-content").focus()
        self.page.keyboard.press("Control+a")
        self.page.keyboard.insert_text(source.replace(old, new, 1))
        return source[: source.index(old)].count("\n") + 1

    def run_code(self):
        self.figure.locator(".cm-content").press("Control+Enter")
        self.settle()

    def run_in_core(self, code):
        """Run some lines at the top of attention-matrix's core."""
        start = "    tokens = model.tokenize(text)\n"
        lines = "".join(f"    {line}\n" for line in code.split("\n"))
        line = self.write_code("attention_matrix.py", start, lines + start)
        self.run_code()
        return line

    def passes_axe(self):
        """In both themes, at WCAG 2.2 AA."""
        rules = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}
        for theme in "dark", "light":
            self.page.emulate_media(color_scheme=theme, reduced_motion="reduce")
            self.settle()
            found = Axe().run(self.page, options=rules | {"resultTypes": ["violations"]})
            assert not found.violations_count, f"{theme}: {found.generate_report()}"

    def fetched(self, pattern=""):
        return [(name, size) for name, size in self.server.sent if re.match(pattern, name)]

    def stop_server(self):
        self.server.down = True  # for connections that are already open
        self.server.flowing.set()
        self.server.shutdown()
        self.server.server_close()

    def close(self):
        self.context.close()
        self.stop_server()
        self.assert_no_errors()

    def assert_no_errors(self):
        assert self.errors == []
        assert all(f"{url}/".startswith((self.root, "blob:", "data:")) for url in self.requests)


class WarmReader(Reader):
    """Goes from page to page by links, as a reader does, so that Python keeps running."""

    def open(self, address, **settings):
        if self.page.url == "about:blank":
            super().open("privacy/")
        self.page.evaluate(FOLLOW_AFRESH, self.root + "privacy/")
        self.page.evaluate(
            FOLLOW_AFRESH, self.root + address + (f"#{urlencode(settings)}" if settings else "")
        )
        self.settle()


@pytest.fixture
def reader(browser, site):
    reader = Reader(browser, site)
    yield reader
    reader.close()


@pytest.fixture
def windowed(launch, site):
    """A reader for tests of full screen and of second windows, which the headless shell only imitates."""
    reader = Reader(launch("whole"), site)
    yield reader
    reader.close()


@pytest.fixture
def local(browser, site, tmp_path):
    """A reader on localhost. `folder` is their own copy of the site: replace its files, never edit them."""
    folder = shutil.copytree(site, tmp_path / "school" / "ai", copy_function=os.link)
    shutil.copy(site / "404.html", tmp_path)
    reader = Reader(browser, folder, host="localhost")
    reader.folder = folder
    yield reader
    reader.close()


@pytest.fixture(scope="module")
def regular(launch, site):
    """A reader who stays for a whole module, and keeps their downloads."""
    reader = Reader(launch("quick"), site)
    yield reader
    reader.close()


@pytest.fixture(scope="session")
def warm_for_the_run(launch, site):
    reader = WarmReader(launch("quick"), site)
    yield reader
    reader.close()


@pytest.fixture
def warm(warm_for_the_run):
    """One reader for the whole run, since Python takes seconds to start. Have them accept no large model."""
    reader = warm_for_the_run
    reader.errors, reader.requests, reader.figure = [], [], reader.page.locator("figure").first
    reader.page.set_viewport_size(WINDOW)
    reader.open("privacy/")
    yield reader
    reader.assert_no_errors()
