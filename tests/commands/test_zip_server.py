"""The server that the zip brings."""

import re
import shutil
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

from glassloom.commands.serve import server

# What the registry does to Python's table of types on some Windows computers.
AS_ON_WINDOWS = """
import mimetypes, runpy, sys
for ending in ".js", ".css":
    mimetypes.add_type("text/plain", ending)
sys.argv.pop(0)
runpy.run_path(sys.argv[0], run_name="__main__")
"""


def test_it_needs_only_python_and_sends_scripts_as_scripts(tmp_path):
    script = shutil.copy(server.__file__, tmp_path / "serve.py")
    kinds = {"index.html": "text/html", "page.js": "text/javascript", "site.css": "text/css"}
    for name in kinds:
        (tmp_path / name).write_text(name)
    command = [sys.executable, "-I", "-S", "-c", AS_ON_WINDOWS, script, "0", "--host=127.0.0.1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = re.search(r"http://\S+", process.stdout.readline())[0]
            for name, kind in kinds.items():
                with build_opener(ProxyHandler({})).open(address + name) as response:
                    assert (response.headers.get_content_type(), response.read().decode()) == (kind, name)
        finally:
            process.terminate()
