"""A folder served on localhost as `glassloom serve` would serve it, with a note of all that is sent."""

import threading
from collections.abc import Callable
from http.server import ThreadingHTTPServer
from pathlib import Path
from typing import Any

from glassloom.commands.serve.server import Handler


class Host:
    def __init__(
        self, folder: Path, answer: Callable[[str], tuple[str, bytes] | None] = lambda _: None
    ) -> None:
        """`answer` may give the type and content for a path, in place of the folder's."""
        sent: list[tuple[str, int]] = []

        class Counting(Handler):
            def __init__(self, *arguments: Any) -> None:
                super().__init__(*arguments, directory=str(folder))

            def do_GET(self) -> None:  # noqa: N802 - http.server's name
                if not (found := answer(self.path)):
                    return super().do_GET()
                self.send_response(200)
                self.send_header("Content-Type", found[0])
                self.send_header("Content-Length", str(len(found[1])))
                self.end_headers()
                self.wfile.write(found[1])
                return None

            def copyfile(self, source: Any, outputfile: Any) -> None:
                content = source.read()
                sent.append((self.path, len(content)))
                outputfile.write(content)

        self.sent = sent  # the address and the size of each body
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Counting)
        self.root = f"http://127.0.0.1:{self.server.server_port}/"
        threading.Thread(target=self.server.serve_forever, args=[0.05], daemon=True).start()

    @property
    def total(self) -> int:
        return sum(size for _, size in self.sent)

    def close(self) -> None:
        self.server.shutdown()
        self.server.server_close()
