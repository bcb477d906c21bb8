"""Show the code: a reader edits what a figure runs."""

import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

MATRIX, OWN = "instruments/attention-matrix/", "attention_matrix.py"
BLOCK = "model/transformer.py"
ON_POCKET = {"model": "pocket", "text": "the cat sat on the mat", "layer": 2, "head": 2}
START = "    tokens = model.tokenize(text)\n"


def press(reader, name):
    reader.figure.locator(".code-panel").get_by_role("button", name=name).click()
    reader.settle()


def is_edited(figure):
    return figure.get_attribute("data-edited") is not None


@pytest.fixture(scope="module")
def coder(regular):
    """Keeps one figure open, and so one confined Python, for the tests that only try code in it."""
    regular.open(MATRIX, **ON_POCKET)
    regular.show_code()
    return regular


def test_an_error_points_at_the_readers_line(coder):
    line = coder.run_in_core("print('<b>so far</b>', layer)\nlayr + 1") + 1
    assert coder.says("[role=alert]").startswith(f"Line {line} of {OWN}: ")
    assert "layr" in coder.says("[role=alert]")
    assert coder.says(".cm-lintRange-error") == "layr + 1"
    assert coder.says("[role=log]").strip() == "<b>so far</b> 2"

    line = coder.run_in_core("if layer")
    assert coder.says("[role=alert]").startswith(f"Line {line} of {OWN}: Python cannot read")

    coder.run_in_core("for n in range(20_000): print(np.random.default_rng().random())")
    assert coder.says("[role=alert]") == ""
    assert coder.figure.locator(".cm-lintRange-error").count() == 0
    assert coder.says("[role=log]").endswith("The rest is left out.")
    assert len(coder.says("[role=log]")) < 4100


def test_edited_code_has_no_way_out_of_its_worker(coder):
    heard = []

    class Listener(BaseHTTPRequestHandler):
        def do_GET(self):
            heard.append(self.path)
            self.send_error(404)

    with ThreadingHTTPServer(("127.0.0.1", 0), Listener) as other:
        threading.Thread(target=other.serve_forever, args=[0.02], daemon=True).start()
        there = f"http://127.0.0.1:{other.server_port}/"
        attempts = [
            f"js.fetch('{there}')",
            f"js.Object.getPrototypeOf(js.globalThis).fetch('{there}')",
            f"js.XMLHttpRequest.new().open('GET', '{there}')",
            f"js.WebSocket.new('{there.replace('http', 'ws')}')",
            f"js.Worker.new('{there}')",
            "js.indexedDB.open('mine')",
            "js.navigator",
            "js.BroadcastChannel.new('mine')",
            "js.postMessage('mine')",
            "js.addEventListener",
            "js.eval('1')",
            "js.Function.new('return 1')",
        ]
        tries = [f"try: {attempt}; print('open')\nexcept Exception: print('shut')" for attempt in attempts]
        coder.run_in_core("\n".join(["import js", "print(js.Math.max(1, 2))", *tries]))
        assert coder.says("[role=log]").split() == ["2"] + ["shut"] * len(attempts)

        hostile = (
            f'<script>document.title = "mine"</script><img src="{there}" onerror="document.title = 1">'
            f'<meta http-equiv="refresh" content="0;url={there}"><iframe src="{there}"></iframe>'
            f'<style>body {{ display: none }}</style><a href="{there}" data-chapter="order">away</a>'
            f'<svg><image href="{there}"/><rect fill="url({there})" onclick="alert(1)"/></svg>'
            f'<p id="page" role="alert" class="notes" style="background: url({there})">kept</p>'
            '<button data-do="accept" data-tool="share" popovertarget="x" autofocus>press</button>'
            '<div class="sheet" style="position: fixed; inset: 0; z-index: 9999; background: red"></div>'
        )
        drawn = "return Figure("
        coder.write_code(OWN, drawn, f"{drawn}Markup({hostile!r}), [Markup({hostile!r})]) or Figure(")
        coder.run_code()
        other.shutdown()
    assert heard == []
    # Chromium remarks on handlers and styles even in the inert document where they are taken out.
    coder.errors[:] = [
        e for e in coder.errors if not re.match("(Executing|Applying) inline (event|style)", e)
    ]
    assert coder.page.title().endswith("Glass Loom")
    for part in ".readout", ".drawing":
        markup = coder.figure.locator(part).inner_html()
        assert "kept" in markup
        for word in "script", "127.0.0.1", "<style", " on", " id=", "data-", "alert", "notes", "popover":
            assert word not in markup
    outside = coder.page.get_by_role("link", name="Glass Loom")
    outside.click(trial=True, timeout=5000)  # nothing covers the page
    coder.figure.get_by_role("button", name="Reset code").click(trial=True, timeout=5000)


def test_a_forged_answer_cannot_start_a_download(coder):
    forged = (
        "from instruments.model.weights import MissingFilesError\nraise MissingFilesError('gpt2', ['ends'])"
    )
    before = len(coder.fetched())
    coder.run_in_core(forged)
    assert "not part of this figure’s model" in coder.says("[role=alert]")
    assert len(coder.fetched()) == before


def test_an_endless_loop_is_stopped_and_the_next_run_works(coder):
    coder.write_code(OWN, START, "    print('going')\n    while True: pass\n" + START)
    coder.figure.locator(".cm-content").press("Control+Enter")
    expect(coder.figure.get_by_role("log")).to_have_text("going")
    press(coder, "Stop")
    assert coder.says("[role=alert]") == "Stopped."
    coder.run_in_core("head = 0")
    assert "head 0" in coder.says()


def test_code_that_uses_up_the_memory_gives_it_back_and_the_next_run_works(coder):
    coder.run_in_core("hoard = [np.empty(50_000_000) for _ in range(99)]")
    assert "more memory than the device has" in coder.says("[role=alert]")
    greedy = coder.workers[-1]
    coder.run_in_core("head = 1")
    assert "head 1" in coder.says()
    assert greedy not in coder.page.workers


def test_a_draft_survives_a_reload_and_waits_to_be_run(reader):
    reader.page.set_viewport_size({"width": 360, "height": 740})
    reader.open(MATRIX)
    assert not reader.fetched("sources|code")
    reader.show_code()
    assert reader.says(".cm-activeLine").startswith("def attention_matrix")
    press(reader, "The mask")
    assert "np.tri" in reader.says(".cm-activeLine")
    expect(reader.figure.locator(".cm-activeLine")).to_be_in_viewport()
    reader.write_code(BLOCK, "import numpy as np", "import numpy as np  # mine")
    reader.page.keyboard.press("Tab")
    expect(reader.figure.get_by_role("button", name="Run")).to_be_focused()
    assert reader.figure.evaluate("figure => figure.scrollWidth <= figure.clientWidth")
    assert Axe().run(reader.page, context=".code-panel").violations_count == 0

    # GPT-2 is asked for before it is fetched, and a refusal leaves the book's figure.
    press(reader, "Run")
    reader.click("[data-do=back]")
    assert (is_edited(reader.figure), reader.figure.get_attribute("data-status")) == (False, "ready")

    reader.page.reload()
    reader.show_code()
    assert reader.says(".cm-activeLine") == "import numpy as np  # mine"
    assert not is_edited(reader.figure)
    assert reader.workers == []

    press(reader, "Reset code")
    assert "# mine" not in reader.says(".cm-content")
    press(reader, "Bring my changes back")
    assert "# mine" in reader.says(".cm-content")


def test_the_editor_works_where_storage_is_denied(reader):
    reader.page.add_init_script(
        "Object.defineProperty(window, 'localStorage', {get() { throw Error('no') }})"
    )
    reader.open(MATRIX)
    reader.show_code()
    reader.write_code(OWN, START, START + "    pass\n")
    assert "will not keep it" in reader.says(".code-panel [role=status]")


def test_a_challenge_changes_its_own_figure_and_no_other(reader):
    reader.open("chapters/attention/")
    boat, steps = (reader.page.locator(f"#figure-{id}") for id in ("boat", "steps"))
    reader.page.get_by_role("button", name="Try it in the code").first.click()
    expect(reader.figure.locator(".cm-activeLine")).to_contain_text("def match")
    reader.settle()
    original = boat.locator(".drawing").text_content()

    reader.write_code(BLOCK, " / math.sqrt(size)", " / size")
    reader.run_code()
    assert reader.says(".code-panel [role=status]").startswith("Not yet")
    reader.write_code(BLOCK, " / math.sqrt(size)", " * 1.0")  # not the words of the solution
    reader.run_code()
    assert reader.says(".code-panel [role=status]").startswith("Solved")
    expect(reader.page.locator(".challenge .outcome").first).to_have_text("✓ Solved")
    assert is_edited(boat)
    assert "edited" in reader.says(".source")
    assert boat.locator(".drawing").text_content() != original

    # Views, clicks and controls go on working, and recorded states are not taken from the recordings.
    reader.click("[data-select='row=3']")
    assert "was" in reader.says()
    reader.click("[data-set='layer=2&head=1']")
    assert "head 1" in reader.says()
    reader.click("[data-set='layer=2&head=2']")
    assert boat.locator(".drawing").text_content() != original
    assert "1.0" not in reader.page.url + boat.locator("a.alone").get_attribute("href")

    reader.figure = steps
    reader.click("[data-preset='1']")
    reader.type("a new text that is in no recording")
    beside_the_edit = steps.locator(".drawing").text_content()
    assert (is_edited(steps), steps.get_attribute("data-source")) == (False, "live")

    reader.figure = boat
    press(reader, "Reset code")
    assert (is_edited(boat), boat.get_attribute("data-source")) == (False, "recorded")
    assert boat.locator(".drawing").text_content() == original
    press(reader, "The √d")
    assert "math.sqrt(size)" in reader.says(".cm-activeLine")

    reader.figure = steps
    reader.click("[data-preset='1']")
    reader.type("a new text that is in no recording")
    assert steps.locator(".drawing").text_content() == beside_the_edit
    assert len(reader.page.workers) == 1


def test_only_one_python_holds_a_large_model(reader):
    reader.root = reader.root.replace("school.test", "127.0.0.1")  # where workers have the Cache API too
    reader.open("instruments/causal-mask/")
    reader.type("words of my own")
    reader.click("[data-do=accept]")
    assert reader.workers[0].evaluate("'caches' in self")
    reader.show_code()
    reader.write_code(
        "causal_mask.py", START, START + "    import js; print(model.name, hasattr(js, 'caches'))\n"
    )
    reader.run_code()
    assert (reader.says("[role=log]").strip(), reader.says("[role=alert]")) == ("gpt2 False", "")
    assert reader.page.workers == reader.workers[1:]
