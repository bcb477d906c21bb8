"""A copy of the checkout that the benchmark may edit, with the downloads in place but no figure drawn."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from glassloom.paths import CACHE, DATA

COMMAND = [sys.executable, "-m", "glassloom"]


def _link_downloads(cache: Path) -> None:
    """Each folder that `made_once` made has a seal beside it. The store of figures has none."""
    cache.mkdir()
    for seal in CACHE.glob("*.seal"):
        if (folder := seal.with_suffix("")).is_dir():
            (cache / folder.name).symlink_to(folder)
            shutil.copy(seal, cache)


class Checkout:
    def __init__(self, folder: Path) -> None:
        self.root, cache = folder / "checkout", folder / "cache"
        shutil.copytree(DATA, self.root, ignore=shutil.ignore_patterns(".*", "dist", "node_modules"))
        _link_downloads(cache)
        self.environment = os.environ | {"PYTHONPATH": str(self.root), "GLASSLOOM_CACHE": str(cache)}
        self.chapters = sorted(self.root.glob("chapters/[0-9]*.md"))

    def seconds(self, *arguments: str) -> float:
        """How long a command takes, from starting Python."""
        started = time.perf_counter()
        done = subprocess.run(
            [*COMMAND, *arguments], cwd=self.root, env=self.environment, capture_output=True
        )
        if done.returncode:
            raise RuntimeError(f"glassloom {' '.join(arguments)} failed:\n{done.stderr.decode()}")
        return time.perf_counter() - started

    @contextmanager
    def serving(self) -> Iterator[str]:
        """Gives the server's address. It answers once its first build is done."""
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        command = [*COMMAND, "serve", "--port", str(port)]
        with subprocess.Popen(command, cwd=self.root, env=self.environment, process_group=0) as server:
            try:
                yield f"http://127.0.0.1:{port}/"
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(server.pid, signal.SIGKILL)  # with any build that it has under way

    def lengthen(self, times: int) -> None:
        """Repeat every chapter under new names."""
        for copy in range(1, times):
            for file in self.chapters:
                number, name = file.stem.split("-", 1)
                shutil.copy(file, file.with_name(f"{100 * copy + int(number)}-{name}-{copy}.md"))
