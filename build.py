"""Glass Loom from a checkout: `python3 build.py COMMAND`.

The commands are build, serve, new, run, zip, test, lint, lock, browsers and bench.
This installs what the command needs into `.venv/`, then hands over to it.
"""

import hashlib
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
CONSTRAINTS = ROOT / "constraints.txt"
OTHER_BROWSERS = ROOT / "tests" / "other_browsers"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def requirements(extras: list[str]) -> list[str]:
    import tomllib

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    return project["dependencies"] + [r for extra in extras for r in project["optional-dependencies"][extra]]


def venv_works() -> bool:
    """It may have been copied from another computer, or its Python upgraded or removed."""
    try:
        return subprocess.run([PYTHON, "-c", "import numpy, typer"], capture_output=True).returncode == 0
    except OSError:
        return False


def install(wanted: list[str], pinned: bool = True) -> None:
    """At the tested versions, unless they are about to be chosen afresh."""
    versions = f"# constraints {hashlib.sha256(CONSTRAINTS.read_bytes()).hexdigest() if pinned else 'none'}"
    record = VENV / "installed.txt"
    installed = record.read_text().splitlines() if record.exists() and venv_works() else []
    if {versions, *wanted} <= set(installed):
        return
    print("Installing Python packages into .venv/ ...", file=sys.stderr)
    # Debian and Ubuntu ship Python without ensurepip. The system's pip can still fill a venv.
    own_pip = find_spec("ensurepip") is not None
    if not own_pip and not find_spec("pip"):
        sys.exit("This Python came without pip. On Debian or Ubuntu: sudo apt install python3-venv")
    if not installed:
        options = [] if own_pip else ["--without-pip"]
        subprocess.run([sys.executable, "-m", "venv", "--clear", *options, VENV], check=True)
    pip = [str(PYTHON), "-m", "pip"] if own_pip else [sys.executable, "-m", "pip", "--python", str(PYTHON)]
    tested = ["--constraint", str(CONSTRAINTS)] if pinned else []
    if subprocess.run([*pip, "install", "--quiet", *tested, *wanted], stdout=sys.stderr).returncode:
        sys.exit("pip could not install the packages. The first run needs a network connection.")
    still = installed if versions in installed else []
    record.write_text("\n".join(sorted({versions, *still, *wanted})))


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - this file is what an older Python runs first
        sys.exit("Glass Loom needs Python 3.11 or newer.")
    if arguments[:1] == ["test"]:
        extras, command = ["test"], ["-m", "pytest", "--rootdir", str(ROOT), *arguments[1:]]
    elif arguments[:1] == ["browsers"]:
        extras, command = ["test", "browsers"], ["-m", "pytest", str(OTHER_BROWSERS), *arguments[1:]]
    elif arguments[:1] == ["bench"]:
        extras, command = ["test"], ["-m", "bench", *arguments[1:]]
    elif arguments[:1] == ["lint"]:
        extras, command = ["test", "lint"], [str(ROOT / ".ci" / "lint.py"), *arguments[1:]]
    elif arguments[:1] == ["lock"]:
        extras, command = ["lock"], [str(ROOT / ".ci" / "lock.py"), *arguments[1:]]
    else:
        extras, command = [], ["-m", "glassloom", *arguments]
    install(requirements(extras), pinned=extras != ["lock"])
    os.environ["PYTHONPATH"] = str(ROOT)
    if os.name == "nt":  # where exec returns to the shell before the new program ends
        sys.exit(subprocess.run([PYTHON, *command]).returncode)
    os.execv(PYTHON, [str(PYTHON), *command])


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
