"""Glass Loom away from this checkout."""

import os
import runpy
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest

PIP = [sys.executable, "-m", "pip", "--quiet"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index"]


def call(*command, **options):
    subprocess.run(command, check=True, **options)


def share_packages(folder):
    """Let a new environment see the packages that the tests run on. Returns its own folder of them."""
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
    (packages / "shared.pth").write_text(sysconfig.get_path("purelib"))
    return packages


def install(author, source, folder):
    venv.create(folder, symlinks=os.name != "nt")
    share_packages(folder)
    scripts = Path(sysconfig.get_path("scripts", "venv", {"base": folder}))
    call(scripts / "python", *PIP[1:], "install", "--ignore-installed", *OFFLINE, source, cwd=folder)
    author.program = [scripts / "glassloom"]
    del author.environment["PYTHONPATH"]


def fetch(address):
    with build_opener(ProxyHandler({})).open(address) as response:
        return response.read().decode()


@pytest.mark.usefixtures("site")
def test_from_a_wheel_it_serves_our_book(author, checkout, tmp_path):
    call(*PIP, "wheel", *OFFLINE, f"--wheel-dir={tmp_path}", checkout)
    shutil.rmtree(checkout)
    install(author, next(tmp_path.glob("*.whl")), tmp_path / "environment")
    author.book = tmp_path / "empty"
    author.book.mkdir()
    address = author.serve()
    assert 'data-instrument="attention-matrix"' in fetch(f"{address}chapters/attention/")
    assert "EventSource" in fetch(f"{address}.live/live.js")
    assert (author.book / "dist" / "index.html").is_file()


def test_from_a_git_url_it_serves_the_book_in_the_current_folder(author, checkout, tmp_path):
    who = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    for command in (["init", "--quiet"], ["add", "."], [*who, "commit", "--quiet", "-m", "All"]):
        call("git", *command, cwd=checkout)
    install(author, f"git+{checkout.as_uri()}", tmp_path / "environment")
    shutil.rmtree(checkout)
    author.run("new", "second-idea")
    address = author.serve()
    assert 'data-instrument="my-idea"' in fetch(f"{address}chapters/guesses/")
    assert 'href="second-idea/"' in fetch(f"{address}instruments/")


@pytest.mark.parametrize("fault", ["Python is gone", "packages are gone"])
def test_a_stale_venv_is_made_again(checkout, monkeypatch, fault):
    script = runpy.run_path(str(checkout / "build.py"))
    venv.create(script["VENV"], symlinks=os.name != "nt")
    (script["VENV"] / "installed.txt").write_text("numpy")
    if fault == "Python is gone":
        script["PYTHON"].unlink()
        script["PYTHON"].symlink_to(checkout / "an old Python")
    run, installs = subprocess.run, []

    def without_network(command, **options):
        if "install" in command:
            installs.append(share_packages(script["VENV"]))
            return subprocess.CompletedProcess(command, 0)
        return run([*command, "--without-pip"] if "venv" in command else command, **options)

    monkeypatch.setattr(subprocess, "run", without_network)
    for _ in range(2):
        script["install"](["numpy"])
    assert len(installs) == 1
    assert script["venv_works"]()
