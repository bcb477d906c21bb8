"""The versions that an install takes. `python3 build.py lock` writes both files."""

import json
import tomllib
from itertools import chain, product

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from glassloom.paths import DATA

LOCK, CONSTRAINTS = (
    (DATA / name).read_text(encoding="utf-8") for name in ("package-lock.json", "constraints.txt")
)
PROJECT = tomllib.loads((DATA / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def on(system, python, lines):
    where = {"sys_platform": system, "python_version": python, "python_full_version": f"{python}.0"}
    return [each for each in map(Requirement, lines) if not each.marker or each.marker.evaluate(where)]


def test_the_npm_lock_matches_package_json():
    wanted, packages = json.loads((DATA / "package.json").read_bytes()), json.loads(LOCK)["packages"]
    root = packages.pop("")
    for kind in "dependencies", "devDependencies":
        assert root[kind] == wanted[kind]
        assert {name: packages[f"node_modules/{name}"]["version"] for name in wanted[kind]} == wanted[kind]
    assert all(package["integrity"].startswith("sha512-") for package in packages.values())
    for platform in "darwin-arm64", "darwin-x64", "linux-arm64", "linux-x64", "win32-x64":
        assert f"node_modules/@esbuild/{platform}" in packages


def test_neither_file_names_a_host():
    assert "://" not in LOCK + CONSTRAINTS
    assert '"resolved"' not in LOCK


@pytest.mark.parametrize(("system", "python"), list(product(["linux", "darwin", "win32"], ["3.11", "3.14"])))
def test_every_python_requirement_has_one_tested_version(system, python):
    pins = on(system, python, [line for line in CONSTRAINTS.splitlines() if not line.startswith("#")])
    for wanted in on(
        system, python, chain(PROJECT["dependencies"], *PROJECT["optional-dependencies"].values())
    ):
        if wanted.name != "pip":
            [[pin]] = [pin.specifier for pin in pins if pin.name == canonicalize_name(wanted.name)]
            assert pin.operator == "=="
            assert pin.version in wanted.specifier


def test_macos_gets_a_node_that_has_wheels_for_macos_12():
    wanted = [
        each for each in on("darwin", "3.11", PROJECT["dependencies"]) if each.name.startswith("nodejs")
    ]
    allowed = [
        version for version in ("22.20.0", "24.19.0") if all(version in each.specifier for each in wanted)
    ]
    assert allowed == ["22.20.0"]
