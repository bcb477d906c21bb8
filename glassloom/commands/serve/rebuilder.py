"""The builder behind `serve`. It stays warm in a process of its own, which a change to Python replaces."""

import multiprocessing
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

import watchfiles

from ...errors import explained
from ...folders import open_book
from ...paths import DATA, IN_CHECKOUT, PACKAGE, authored


def _work(requests: Connection, book: Path, out: Path) -> None:
    """Answers each request with what is wrong, which is nothing if the site was written."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the server ends this process
    sys.dont_write_bytecode = True  # Python would take two saves in one second for the same file
    builder = None
    with suppress(EOFError, ConnectionError):
        while requests.recv():
            while requests.poll():
                requests.recv()
            try:
                from ...builder import Builder  # imports the kit, which may be half written

                builder = builder or Builder(open_book(book))
                builder.write(out)
                requests.send("")
            except Exception as error:
                requests.send(explained(error, authored()) or traceback.format_exc())


class Rebuilder:
    def __init__(self, book: Path, out: Path, report: Callable[[str], None]) -> None:
        self.report, self.stopped = report, False
        context = multiprocessing.get_context("spawn")
        self.requests, theirs = context.Pipe()
        self.process = context.Process(target=_work, args=(theirs, book, out), daemon=True)
        self.process.start()
        theirs.close()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        with suppress(EOFError, OSError):
            while True:
                self.report(self.requests.recv())
        if not self.stopped:
            self.report("The build stopped short, perhaps for lack of memory. Save a file to try again.")

    def build(self) -> None:
        with suppress(ConnectionError):
            self.requests.send(True)

    def stop(self) -> None:
        self.stopped = True
        self.process.terminate()
        self.process.join()


def rebuild_on_change(book: Path, out: Path, report: Callable[[str], None]) -> None:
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
