"""Two builds that write to one place at once."""

import subprocess
import sys

from glassloom.paths import DATA

WRITE = """
import sys
from pathlib import Path
from glassloom.output import Output
folder, name = Path(sys.argv[1]), sys.argv[2]
print(flush=True)
sys.stdin.read()
for turn in range(10):
    output = Output()
    output.pages |= {f"{name}-{turn}-{number}": b"" for number in range(50)} | {"index.html": name.encode()}
    output.write(folder)
"""


def test_one_waits_and_the_folder_holds_one_whole_site(tmp_path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": DATA}
    with (
        subprocess.Popen([sys.executable, "-c", WRITE, tmp_path, "a"], **pipes) as one,
        subprocess.Popen([sys.executable, "-c", WRITE, tmp_path, "b"], **pipes) as other,
    ):
        for build in one, other:
            build.stdout.readline()
        for build in one, other:
            build.stdin.close()
    assert (one.returncode, other.returncode) == (0, 0)
    last = (tmp_path / "index.html").read_text()
    assert {file.name for file in tmp_path.glob("[!.]*")} == {
        "index.html",
        *(f"{last}-9-{n}" for n in range(50)),
    }
