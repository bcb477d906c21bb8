"""A static host for the book. The zip carries this file as serve.py, so it needs nothing but Python 3.8.

It names the types of text itself. `python -m http.server` asks Windows, which may call a script plain text.
"""

from __future__ import annotations

import argparse
import gzip
import io
import sys
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, BinaryIO, ClassVar

TEXT = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".json": "application/json",
    ".txt": "text/plain",
}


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


class ClassServer(ThreadingHTTPServer):
    request_queue_size = 256  # a whole class may connect at once


def main() -> None:
    parser = argparse.ArgumentParser(description="Serve the folder that this file is in.")
    parser.add_argument("port", type=int, nargs="?", default=8000)
    parser.add_argument("--host", default="0.0.0.0", help="127.0.0.1 keeps the book to this computer")
    options = parser.parse_args()
    handler = partial(Handler, directory=str(Path(__file__).resolve().parent))
    try:
        server = ClassServer((options.host, options.port), handler)
    except (OSError, OverflowError) as error:
        sys.exit(f"Cannot listen on port {options.port} ({error}). Try another, as in: serve.py 8080")
    print(f"The book is at http://localhost:{server.server_port}/ (Ctrl-C stops it)", flush=True)
    with server, suppress(KeyboardInterrupt):
        server.serve_forever()


if __name__ == "__main__":
    main()
