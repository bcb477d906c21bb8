import os
import re
import shutil
import signal
import subprocess
import sys
from functools import cache
from queue import Queue
from threading import Thread

import pytest
from filelock import FileLock
from hypothesis import HealthCheck, settings
from xdist import is_xdist_worker

from glassloom.figures.results import load_model
from glassloom.models.checkpoints import CHECKPOINTS
from glassloom.models.packing import unpacked
from glassloom.paths import DATA, STARTERS
from instruments.model import Model

pytest.register_assert_rewrite("tests.support", "tests.browser.support")

# A property that needs another count says so with `generated.cases`, which follows the profile.
QUICK = settings(
    max_examples=25,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.register_profile("quick", QUICK)
settings.register_profile("thorough", QUICK, max_examples=100 * QUICK.max_examples)
settings.load_profile("quick")

# A shell starts a background job with Ctrl-C ignored. The commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_xdist_auto_num_workers(config):
    """One for each core and two spare, since a browser's tests often wait. None for only a few tests."""
    few = config.option.keyword or all(".py" in argument for argument in config.args)
    return 0 if few else min(os.cpu_count() + 2, 4)  # each may hold several models


def pytest_configure(config):
    if config.option.numprocesses:
        os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the workers inherit it, and fill the cores themselves


@pytest.fixture(scope="session", params=["gpt2", "pocket"])
def model(request):
    return load_model(request.param)


@pytest.fixture(scope="session")
def float32():
    """Gives a language model with the checkpoint's own weights."""
    return cache(lambda name: Model(unpacked(name, CHECKPOINTS[name].read())))


@pytest.fixture(scope="session")
def shared_folder(request, tmp_path_factory):
    """A temporary folder that is the same for all the workers of a run."""
    own = tmp_path_factory.getbasetemp()
    return own.parent if is_xdist_worker(request) else own


@pytest.fixture(scope="session")
def site(shared_folder):
    """Built once, by the first worker that asks."""
    from glassloom.builder import build_site

    folder, built = shared_folder / "host" / "school" / "ai", shared_folder / "site.built"
    with FileLock(shared_folder / "site.lock"):
        if not built.exists():
            build_site(folder)
            built.touch()
    return folder


CHAPTER = """# Guesses

A model guesses the next [token](term:token).

/// figure | my-idea
id: guess
///

Its favourite is {{ guess.guesses[0].token | token }}.
"""


class Author:
    """Somebody with a book of their own, whose one instrument needs only Pocket."""

    def __init__(self, folder):
        self.book, self.servers = folder, []
        self.program = [sys.executable, "-m", "glassloom"]
        self.environment = {**os.environ, "PYTHONPATH": str(DATA)}
        self.chapter = self.write("chapters/01-guesses.md", CHAPTER)
        self.instrument = self.write_instrument("my_idea")

    def write(self, name, text):
        file = self.book / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text.encode())
        return file

    def write_instrument(self, module):
        code = (STARTERS / "instrument.py.txt").read_text(encoding="utf-8").replace(', "gpt2")', ",)")
        return self.write(
            f"instruments/{module}.py", code.replace("$module", module).replace("$title", "Mine")
        )

    @staticmethod
    def edit(file, old, new):
        """Returns the `file:line` of the change."""
        text = file.read_text(encoding="utf-8")
        line = text[: text.index(old)].count("\n") + 1
        file.write_text(text.replace(old, new, 1), encoding="utf-8")
        return f"{file}:{line}"

    def start(self, *arguments, **environment):
        return subprocess.Popen(
            [*self.program, *arguments],
            cwd=self.book,
            env=self.environment | {"PYTHONUTF8": "1"} | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )

    def run(self, *arguments, fails=False, **environment):
        """Returns all that the command said."""
        with self.start(*arguments, **environment) as process:
            said = process.communicate()[0]
        assert process.returncode == int(fails), said
        assert "Traceback" not in said, said
        return said

    def serve(self, *arguments):
        """Returns the address."""
        server, lines = self.start("serve", "--port=0", *arguments), Queue()
        self.servers.append(server)
        self.lines, self.heard = lines, ""
        Thread(target=lambda: [*map(lines.put, server.stdout), lines.put(None)], daemon=True).start()
        return self.hear(r"http://\S+")

    def hear(self, pattern):
        """Wait for the server to say something."""
        while line := self.lines.get(timeout=300):
            self.heard += line
            if found := re.search(pattern, line):
                return found[0]
        pytest.fail(f"The server stopped:\n{self.heard}")

    def site(self):
        files = (file for file in (self.book / "dist").rglob("*") if file.is_file())
        return {file.relative_to(self.book / "dist").as_posix(): file.read_bytes() for file in files}


@pytest.fixture
def author(tmp_path):
    author = Author(tmp_path.resolve() / "Year 9 café")
    yield author
    for server in author.servers:
        server.terminate()
        server.wait()


@pytest.fixture
def checkout(tmp_path):
    """A copy of the project, to change."""
    folder = tmp_path.resolve() / "a checkout"
    for name in ("chapters", "glassloom", "instruments", "site", "templates"):
        shutil.copytree(DATA / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    locks = "constraints.txt", "package-lock.json"
    for name in ("build.py", "package.json", "pyproject.toml", "README.md", "LICENSE", ".gitignore", *locks):
        shutil.copy(DATA / name, folder)
    return folder
