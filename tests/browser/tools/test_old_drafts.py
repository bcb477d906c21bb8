"""Drafts as 0.2.0 stored them: its own files, each with a line added that prints its name."""

import json
from urllib.parse import urljoin

import pytest

from glassloom.paths import DATA

DRAFTS = json.loads((DATA / "tests/fixtures/drafts-0.2.0.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("key", DRAFTS)
def test_a_draft_from_the_last_release_opens_whole_and_runs(reader, key):
    draft, (path, id) = DRAFTS[key], key.removeprefix("glassloom draft ").split("#")
    stored = json.dumps(draft, ensure_ascii=False, separators=(",", ":"))
    reader.page.goto(urljoin(reader.root, path) + (f"#figure={id}&model=pocket&rolls=2" if id else ""))
    reader.page.evaluate("([key, draft]) => localStorage.setItem(key, draft)", [key, stored])
    reader.figure = reader.page.locator(f"#figure-{id}") if id else reader.figure
    reader.settle()
    before = reader.says()
    reader.show_code()
    reader.figure.get_by_role("button", name="Open this draft").click()
    assert "has changed since you began" in reader.says(".code-panel [role=status]")
    reader.run_code()
    assert reader.says("[role=alert]") == ""
    assert sorted(reader.says("[role=log]").splitlines()) == sorted(f"my {file}" for file in draft)
    assert reader.says().split()[:3] == before.split()[:3]
    assert reader.page.evaluate("key => localStorage.getItem(key)", key) == stored
