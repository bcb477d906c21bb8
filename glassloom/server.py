"""A server for writing and trying the book. Any static host will do for publishing it."""

import gzip
import io
import json
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from html import escape
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from time import time_ns
from typing import Any, BinaryIO, ClassVar

import watchfiles

from .errors import BuildError
from .places import DATA, IN_CHECKOUT, PACKAGE, console
from .rebuilder import Rebuilder

TEXT = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".json": "application/json",
    ".txt": "text/plain",
}
LIVE_SCRIPT, LIVE_NEWS = "/.live/live.js", "/.live/news"


class Handler(SimpleHTTPRequestHandler):
    """Serves a folder as a good static host does: text compressed, and hashed assets cached for good."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm: ClassVar[bool] = True

    def send_head(self) -> io.BytesIO | BinaryIO | None:
        path = self.translate_path(self.path)
        file = Path(path, "index.html") if path.endswith("/") else Path(path)
        if self.is_public(file / "index.html"):
            return super().send_head()  # a redirect to the address with a slash
        if not self.is_public(file):
            return self.send_missing()
        return self.send_content(200, file, file.read_bytes())

    def is_public(self, file: Path) -> bool:
        """A file in the folder that is not hidden, and no link to somewhere else."""
        try:
            parts = file.resolve().relative_to(Path(self.directory).resolve()).parts
            return file.is_file() and not any(part.startswith(".") for part in parts)
        except (OSError, ValueError):
            return False

    def send_missing(self) -> io.BytesIO:
        page = Path(self.directory, "404.html")
        return self.send_content(404, page, page.read_bytes() if page.is_file() else b"No such page.")

    def send_content(self, status: int, file: Path, content: bytes) -> io.BytesIO:
        self.send_response(status)
        if file.suffix in TEXT and "gzip" in self.headers.get("Accept-Encoding", ""):
            content = gzip.compress(content, compresslevel=6)
            self.send_header("Content-Encoding", "gzip")
        kind = f"{TEXT[file.suffix]}; charset=utf-8" if file.suffix in TEXT else self.guess_type(file)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(content)))
        self.send_header(
            "Cache-Control", "max-age=31536000, immutable" if file.parent.name == "assets" else "no-cache"
        )
        self.end_headers()
        return io.BytesIO(content)

    def handle(self) -> None:
        with suppress(ConnectionError):  # the reader closed the tab, or pressed Stop
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        pass


class News:
    """How the last build went."""

    def __init__(self) -> None:
        self.edition, self.problem = "", ""  # the edition changes with each build that succeeds
        self.changed = threading.Condition()

    def report(self, problem: str) -> None:
        with self.changed:
            self.edition, self.problem = self.edition if problem else str(time_ns()), problem
            self.changed.notify_all()


class LiveHandler(Handler):
    """Adds `site/js/live.js` to each page on its way out, and tells it of every build."""

    def __init__(self, *arguments: Any, news: News, directory: str) -> None:
        self.news = news
        super().__init__(*arguments, directory=directory)

    def do_GET(self) -> None:
        if self.path != LIVE_NEWS:
            return super().do_GET()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Connection", "close")
        self.end_headers()
        while True:  # until a write finds that the page has gone
            told = {"edition": self.news.edition, "problem": self.news.problem}
            self.wfile.write(f"retry: 500\ndata: {json.dumps(told)}\n\n".encode())
            with self.news.changed:
                if told == {"edition": self.news.edition, "problem": self.news.problem}:
                    self.news.changed.wait(20)

    def send_head(self) -> io.BytesIO | BinaryIO | None:
        if self.path != LIVE_SCRIPT:
            return super().send_head()
        script = DATA / "site" / "js" / "live.js"
        return self.send_content(200, script, script.read_bytes())

    def send_missing(self) -> io.BytesIO:
        if not self.news.problem:
            return super().send_missing()
        head = '<head><title>Not built</title><link rel="icon" href="data:,"></head>'
        page = f'<!doctype html><html lang="en">{head}<pre id="live">{escape(self.news.problem)}</pre>'
        return self.send_content(503, Path("index.html"), page.encode(errors="replace"))

    def send_content(self, status: int, file: Path, content: bytes) -> io.BytesIO:
        # A script that fetches a page, to save it for offline say, must get the very bytes that were built.
        fetched = self.headers["Sec-Fetch-Dest"] == "empty" and "html" not in self.headers.get("Accept", "")
        if file.suffix == ".html" and status != 404 and not fetched:
            script = f'<script type="module" src="{LIVE_SCRIPT}" data-edition="{self.news.edition}"></script>'
            content = content.replace(b"</head>", f"{script}</head>".encode(), 1)
        return super().send_content(status, file, content)


def _rebuild_on_change(book: Path, out: Path, report: Callable[[str], None]) -> None:
    sources = [book / "chapters", book / "instruments"]
    if IN_CHECKOUT:
        sources += [DATA / "instruments", DATA / "site", DATA / "templates", PACKAGE]
    # A book's own folder is watched whole, since it may gain an instruments/ later.
    watched = [folder for folder in sources if folder.is_dir()] + ([] if book == DATA else [book])
    ordinary = watchfiles.DefaultFilter(ignore_dirs=["__pycache__"], ignore_paths=[out])

    def is_source(change: watchfiles.Change, path: str) -> bool:
        return ordinary(change, path) and any(map(Path(path).is_relative_to, sources))

    builder = Rebuilder(book, out, report)
    try:
        builder.build()
        for changes in watchfiles.watch(*watched, watch_filter=is_source, ignore_permission_denied=True):
            code = any(path.endswith(".py") or Path(path).name == "instruments" for _, path in changes)
            if code or not builder.process.is_alive():
                builder.stop()
                builder = Rebuilder(book, out, report)
            builder.build()
    finally:
        builder.stop()


def serve_site(book: Path, out: Path, host: str, port: int) -> None:
    news = News()
    try:
        server = ThreadingHTTPServer((host, port), partial(LiveHandler, news=news, directory=str(out)))
    except OSError as error:
        raise BuildError(f"Cannot listen on {host}:{port} ({error.strerror}). Try another --port.") from error
    serving = threading.Thread(target=server.serve_forever, daemon=True)

    def report(problem: str) -> None:
        news.report(problem)
        if problem:
            console.print(f"Error: {problem}", style="red")
        if not serving.is_alive():
            serving.start()
            console.print(
                f"The book is at http://{host}:{server.server_port}/ (Ctrl-C stops it)", style="bold"
            )

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the builder is ended too
    with suppress(KeyboardInterrupt):
        _rebuild_on_change(book, out.resolve(), report)
