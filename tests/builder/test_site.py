"""The built site, as files."""

import re
from urllib.parse import urlsplit

import pytest

from glassloom.errors import BuildError
from glassloom.output import Output
from instruments.runtime.catalogue import names


def test_any_static_host_will_take_it(site):
    files = [file for file in site.rglob("*") if file.is_file()]
    assert len(files) <= 5000
    assert max(file.stat().st_size for file in files) <= 10_000_000
    assert {".nojekyll", "404.html"} <= {file.name for file in files}


def test_recordings_are_within_their_budget(site):
    files = {file for name in names() for file in site.glob(f"assets/{name}*.bin")}
    assert 0 < sum(file.stat().st_size for file in files) <= 30_000_000


def test_every_link_within_the_site_leads_somewhere(site):
    pages = list(site.rglob("index.html"))
    assert len(pages) > len(names())
    for page in pages:
        for address in map(
            urlsplit, re.findall(r' (?:href|src)="([^"]*)"', page.read_text(encoding="utf-8"))
        ):
            if address.scheme:
                continue
            assert not address.path.startswith("/")
            target = page.parent / address.path
            target = target / "index.html" if target.is_dir() else target
            assert target.is_file(), (page, address)
            if address.fragment and "=" not in address.fragment:
                assert f'id="{address.fragment}"' in target.read_text(encoding="utf-8"), (page, address)


def test_every_chapter_that_a_drawing_names_exists(site):
    pages = [page.read_text(encoding="utf-8") for page in site.glob("instruments/*/index.html")]
    named = {name for page in pages for name in re.findall('data-chapter="([^"]*)"', page)}
    assert named
    assert named <= {folder.name for folder in (site / "chapters").iterdir()}


def test_a_built_site_does_not_listen_for_changes(site):
    assert not any(b"live.js" in page.read_bytes() for page in site.rglob("*.html"))


def write(folder, **pages):
    output = Output()
    output.pages |= pages
    output.write(folder)


def test_a_build_deletes_only_what_earlier_builds_wrote(tmp_path):
    (tmp_path / "mine").write_text("homework")
    write(tmp_path, old=b"1", kept=b"1")
    write(tmp_path, kept=b"2")
    assert {file.name: file.read_text() for file in tmp_path.glob("[!.]*")} == {
        "mine": "homework",
        "kept": "2",
    }


def test_a_build_does_not_overwrite_somebody_elses_file(tmp_path):
    (tmp_path / "page").write_text("homework")
    with pytest.raises(BuildError, match="was not written by Glass Loom"):
        write(tmp_path, page=b"ours")
    assert (tmp_path / "page").read_text() == "homework"
