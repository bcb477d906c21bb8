"""`serve`: the open page follows each build. `site/js/page/live.js` is the other end."""

import io
import json
import signal
import threading
from contextlib import suppress
from functools import partial
from html import escape
from http.server import ThreadingHTTPServer
from pathlib import Path
from time import time_ns
from typing import Any, BinaryIO

from ...errors import BuildError
from ...paths import DATA, console
from .rebuilder import rebuild_on_change
from .server import Handler

LIVE_SCRIPT, LIVE_NEWS = "/.live/live.js", "/.live/news"


class News:
    """How the last build went."""

    def __init__(self) -> None:
        self.build, self.problem = "", ""  # the build changes with each build that succeeds
        self.changed = threading.Condition()

    def report(self, problem: str) -> None:
        with self.changed:
            self.build, self.problem = self.build if problem else str(time_ns()), problem
            self.changed.notify_all()


class LiveHandler(Handler):
    """Adds `site/js/page/live.js` to each page on its way out, and tells it of every build."""

    def __init__(self, *arguments: Any, news: News, directory: str) -> None:
        self.news = news
        super().__init__(*arguments, directory=directory)

    def do_GET(self) -> None:  # noqa: N802 - http.server's name
        if self.path != LIVE_NEWS:
            return super().do_GET()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Connection", "close")
        self.end_headers()
        while True:  # until a write finds that the page has gone
            told = {"build": self.news.build, "problem": self.news.problem}
            self.wfile.write(f"retry: 500\ndata: {json.dumps(told)}\n\n".encode())
            with self.news.changed:
                if told == {"build": self.news.build, "problem": self.news.problem}:
                    self.news.changed.wait(20)

    def send_head(self) -> io.BytesIO | BinaryIO | None:
        if self.path != LIVE_SCRIPT:
            return super().send_head()
        script = DATA / "site" / "js" / "page" / "live.js"
        return self.send_content(200, script, script.read_bytes())

    def send_missing(self) -> io.BytesIO:
        if not self.news.problem:
            return super().send_missing()
        head = '<head><title>Not built</title><link rel="icon" href="data:,"></head>'
        page = f'<!doctype html><html lang="en">{head}<pre id="live">{escape(self.news.problem)}</pre>'
        return self.send_content(503, Path("index.html"), page.encode(errors="replace"))

    def send_content(self, status: int, file: Path, content: bytes) -> io.BytesIO:
        # A script that fetches a page, to save it for offline say, must get it as it was built.
        fetched = self.headers["Sec-Fetch-Dest"] == "empty" and "html" not in self.headers.get("Accept", "")
        if file.suffix == ".html" and status != 404 and not fetched:
            script = f'<script type="module" src="{LIVE_SCRIPT}" data-build="{self.news.build}"></script>'
            content = content.replace(b"</head>", f"{script}</head>".encode(), 1)
        return super().send_content(status, file, content)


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
        rebuild_on_change(book, out.resolve(), report)
