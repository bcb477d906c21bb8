"""The editor opens on the core, with the imports and the drawing folded away."""

from playwright.sync_api import expect

from instruments.runtime.overlay import original_source

MATRIX, OWN = "instruments/attention-matrix/", "attention_matrix.py"
IMPORTS, DRAWING = "▸ Show the imports", "▸ Show the drawing"


def has_folds(reader, *words):
    expect(reader.figure.locator(".cm-folded")).to_have_text(list(words))


def press(reader, name):
    reader.figure.locator(".code-panel").get_by_role("button", name=name, exact=True).click()


def test_a_fold_opens_to_a_tap_a_shortcut_and_the_keyboard(reader):
    reader.open(MATRIX)
    reader.show_code()
    has_folds(reader, IMPORTS, DRAWING)
    assert "def attention_matrix" in reader.says(".cm-content")
    assert "def describe" not in reader.says(".cm-content")

    press(reader, "The drawing")
    expect(reader.figure.locator(".cm-activeLine")).to_contain_text("def draw")
    expect(reader.figure.locator(".cm-activeLine")).to_be_in_viewport()
    reader.figure.locator(".cm-content").press("Control+Home")
    has_folds(reader, IMPORTS)
    for _ in range(2):
        reader.page.keyboard.press("ArrowDown")
    has_folds(reader)
    assert "import numpy as np" in reader.says(".cm-content")

    press(reader, "The mask")  # in a file that has no drawing
    reader.figure.locator(".cm-content").press("Control+Home")
    has_folds(reader, IMPORTS)
    reader.figure.locator(".cm-folded").click()
    has_folds(reader)


def test_a_draft_folds_by_its_own_text_and_an_error_opens_its_fold(reader):
    reader.open(MATRIX, model="pocket", layer=1, head=1)
    reader.show_code()
    start = "    tokens = model.tokenize(text)\n"
    source = original_source(OWN)
    draft = source.replace(start, "    mine()\n" + start).replace(
        "def describe(", "def mine():\n    pass\n\n\ndef describe("
    )
    reader.write_code(OWN, source, draft.replace("favourite = int(", "favourite = itn("))
    reader.page.reload()
    reader.show_code()
    has_folds(reader, IMPORTS, DRAWING)
    assert "def mine" in reader.says(".cm-content")  # the core calls it, so it is no part of the drawing

    reader.run_code()
    expect(reader.figure.locator(".cm-lintRange-error")).to_contain_text("itn(")
    expect(reader.figure.locator(".cm-lintRange-error")).to_be_visible()
