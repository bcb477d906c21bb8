"""One button forgets all that this book has stored, and nothing else."""

from playwright.sync_api import expect

HELD = """async () => {
  const request = (work) => new Promise((done) => (work.onsuccess = () => done(work.result)));
  const database = await request(indexedDB.open("glassloom /school/ai/assets/"));
  const files = await request(database.transaction("files").objectStore("files").count());
  return {
    local: Object.keys(localStorage).sort(),
    tab: Object.entries(sessionStorage).filter((entry) => /secret|light/.test(entry)).length,
    files,
    caches: (await window.caches?.keys()) ?? [],
    workers: (await navigator.serviceWorker?.getRegistrations())?.length ?? 0,
  };
}"""
NOTHING = {"local": [], "tab": 0, "files": 0, "caches": [], "workers": 0}
NOT_OURS = [
    "glassloom draft /school/ai/year-9/#first",
    "glassloom draft /school/ai/year-9/chapters/one/#first 1 a",
    "glassloom draft /school/art/chapters/one/#first",
    "timetable",
]


def forget(page):
    page.get_by_role("button", name="Forget everything").click()
    page.get_by_role("button", name="Yes, forget everything").click()
    expect(page.get_by_role("dialog").get_by_role("status")).to_contain_text("Forgotten.")


def test_the_privacy_page_forgets_on_plain_http(reader):
    page = reader.page
    reader.open("instruments/attention-matrix/", model="pocket")
    reader.type("my secret words")
    reader.show_code()
    reader.write_code("attention_matrix.py", "import numpy as np", "import numpy as np  # secret")
    page.locator(".theme-switch").click()
    old = ["glassloom draft /school/ai/#hero", "glassloom draft /school/ai/playground/#bench"]
    page.evaluate("keys => keys.forEach((key) => localStorage.setItem(key, '{}'))", NOT_OURS + old)
    page.get_by_role("link", name="Privacy").click()
    page.get_by_role("button", name="Forget everything").click()
    page.get_by_role("button", name="Close").click()
    held = page.evaluate(HELD)
    assert (len(held["local"]), held["tab"] > 0, held["files"] > 0) == (8, True, True)

    forget(page)
    assert page.evaluate(HELD) == NOTHING | {"local": sorted(NOT_OURS)}
    expect(page.locator("html")).to_have_attribute("data-theme", "light")
    page.go_back()
    reader.show_code()
    assert "secret" not in reader.input("text").input_value() + reader.says(".cm-content") + page.url
    expect(reader.figure.locator(".drafts")).to_be_hidden()


def test_the_offline_page_forgets_a_save_that_is_under_way(local):
    page = local.page
    local.open("offline/?light")
    page.get_by_role("button", name="Save for offline").click()
    page.wait_for_function("() => document.querySelector('.saving progress').value > 0")
    assert page.evaluate(HELD)["workers"] == 1
    forget(page)
    expect(page.locator(".saving [role=status]")).to_have_text("The book is not saved yet.")
    assert page.evaluate(HELD) == NOTHING
