"""A static host, for writing and trying the book. Any other will do for publishing it."""

import gzip
import io
from contextlib import suppress
from http.server import SimpleHTTPRequestHandler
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
