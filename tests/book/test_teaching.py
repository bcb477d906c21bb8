"""The teaching pages: their shape, their syntax, and what an author is told when it is wrong."""

import re
from itertools import pairwise
from urllib.parse import urljoin

import pytest

from glassloom.book.prose import Prose
from glassloom.book.rendering import gather, link_targets, render
from glassloom.errors import BuildError
from glassloom.paths import DATA

BOOK = gather(DATA / "chapters")
LESSONS = [document for document in BOOK if document.layout == "lesson"]
OPENING = "# Title\n\nA puzzle.\n\n"
CHAPTER = """/// figure | causal-mask
id: two
model: pocket
text: a b
preset: Longer | text="a b c"
///

## Why mask?

[Another text](set:two text=z)
"""
QUOTE = "/// quote | mask\n///\n"
SHEET = "/// worksheet\nHello.\n/// task | Count\n{}\n///\n///\n"


def by_name(document):
    return document.name


@pytest.mark.parametrize("chapter", [d for d in BOOK if d.number], ids=by_name)
def test_every_chapter_has_notes(chapter):
    (notes,) = (d for d in BOOK if d.address == f"teaching/{chapter.name}/")
    kinds = [block.kind for block in notes.blocks]
    assert chapter.title in notes.title
    assert any("## Goals" in block.text for block in notes.blocks)
    assert kinds.count("trap") >= 2
    assert kinds.count("question") >= 2
    assert "check" in kinds
    assert all(
        "](set:" in trap.children[0].text or "](figure:" in trap.children[0].text
        for trap in notes.blocks
        if trap.kind == "trap"
    )


@pytest.mark.parametrize("chapter", [d for d in BOOK if d.number], ids=by_name)
def test_every_figure_and_guess_has_short_speaker_notes(chapter):
    blocks = [block for block in chapter.blocks if block.kind != "prose" or block.text.strip()]
    for block, after in pairwise(blocks):
        assert block.kind not in ("figure", "predict") or after.kind == "speaker", block.line
    spoken = " ".join(part.text for block in blocks if block.kind == "speaker" for part in block.children)
    assert 50 < len(re.sub(r"\{\{.*?\}\}", "x", spoken).split()) < 250


def test_there_are_three_lessons_of_45_minutes(site):
    assert len(LESSONS) == 3
    for lesson in LESSONS:
        page = (site / lesson.address / "index.html").read_text(encoding="utf-8")
        times = [int(time) for step in re.findall(r"<small>(\d+)\D(\d+) min", page) for time in step]
        assert times[0] == 0
        assert times[-1] == 45
        assert times[1:-1:2] == times[2::2]


@pytest.mark.parametrize("lesson", LESSONS, ids=by_name)
def test_a_worksheet_has_a_blank_for_each_answer_of_its_key(site, lesson):
    sheet, key = (
        (site / lesson.address / name / "index.html").read_text(encoding="utf-8").partition('class="task"')[2]
        for name in ("worksheet", "key")
    )
    assert sheet.count('class="gap"></span>') == sheet.count('class="gap"') == key.count('class="gap"') > 0
    assert sheet.count('class="ruled"') == key.count('class="model-answer"') > 0
    assert "model-answer" not in sheet
    assert 'class="gap"></span>' not in key
    assert "On paper" in sheet
    assert "#figure=" in sheet


def test_links_to_figures_and_headings_arrive(site):
    for document in (d for d in BOOK if d.layout):
        page = (site / document.address / "index.html").read_text(encoding="utf-8")
        for path, anchor in re.findall(r'href="([^"#:?]*)[^"#:]*#(?:figure=)?([^"&]+)', page):
            target = (site / urljoin(f"/{document.address}", path)[1:] / "index.html").read_text("utf-8")
            assert re.search(f'id="(figure-)?{anchor}"', target), (document.address, anchor)


@pytest.fixture
def rendered(tmp_path):
    """Renders only the teaching pages of a one-chapter book, and gives their parts by address."""

    def pages(body, name="mask.md"):
        (tmp_path / "teaching").mkdir()
        (tmp_path / "01-mask.md").write_text(OPENING + CHAPTER, encoding="utf-8")
        (tmp_path / "teaching" / "index.md").write_text(OPENING, encoding="utf-8")
        (tmp_path / "teaching" / name).write_text(OPENING + body, encoding="utf-8")
        book, parts = gather(tmp_path), {}
        for document in (d for d in book if d.layout):
            prose = Prose(document.file, "/", link_targets(book))
            parts[document.address] = str(render(document, prose, book))
            assert prose.figures == {}, "a quoted figure would be published again"
        assert len(book[0].figures["two"].phrases) == 1, "quoting changed what the chapter records"
        return parts

    return pages


@pytest.mark.parametrize(
    ("prose", "expected"),
    [
        ('{{ two("Longer").cells }} cells', "16 cells"),
        ("[x](set:two mask=false)", '<a href="/chapters/mask/#figure=two&amp;model=pocket&amp;text=a+b&amp;'),
        ("[x](set:two text=z row=1)", "text=z"),
        ("[x](figure:two)", 'href="/chapters/mask/#figure-two"'),
        ("[x](heading:mask#why-mask)", 'href="/chapters/mask/#why-mask"'),
        ("[x](page:offline)", 'href="/offline/"'),
        ("| a | b |\n|---|---|\n| {{ two.weights[0][0] | points }} | c |", r"<td>100</td>\n<td>c</td>"),
        ("[[no gap]]", "[[no gap]]"),
    ],
)
def test_syntax(rendered, prose, expected):
    assert expected in rendered(prose)["teaching/mask/"]


def test_only_the_key_holds_the_answers(rendered):
    task = "[[{{ two.weights[0][0] | percent }}]]\n/// answer | 2\nBecause.\n///"
    pages = rendered(QUOTE + SHEET.format(task), "1-count.md")
    for answer in ("100%", "Because."):
        assert [address for address in pages if answer in pages[address]] == ["teaching/count/key/"]


def test_the_example_in_the_manual_builds(tmp_path):
    example = (DATA / "docs" / "teaching.md").read_text(encoding="utf-8").split("```")[3]
    (tmp_path / "teaching").mkdir()
    (tmp_path / "teaching" / "index.md").write_text(OPENING, encoding="utf-8")
    (tmp_path / "teaching" / "1-example.md").write_text(example, encoding="utf-8")
    pages = [render(d, Prose(d.file, "/", link_targets(BOOK)), BOOK) for d in gather(tmp_path)]
    assert "Yes, badly." in str(pages[2])


@pytest.mark.parametrize(
    ("name", "body", "line", "message"),
    [
        ("masc.md", "", 1, "Did you mean “mask”?"),
        ("mask.md", "[x](set:too)", 5, "Did you mean “two”?"),
        ("mask.md", "[x](figure:too)", 5, "Did you mean “two”?"),
        ("mask.md", "[x](heading:mask#why-mast)", 5, "Did you mean “mask#why-mask”?"),
        ("mask.md", "[x](page:ofline)", 5, "Did you mean “offline”?"),
        ("mask.md", "[x](set:two text=new)", 5, "does not record this state"),
        ("mask.md", "[x](set:two layer=3 head=1 mask=false)", 5, "does not record this state"),
        ("mask.md", '\n{{ two(text="new").cells }}', 6, "does not record this state"),
        ("mask.md", QUOTE, 5, "already quotes"),
        ("mask.md", "/// task | Count\n///", 5, "belongs in a worksheet"),
        ("mask.md", "/// worksheet\n///", 5, "belongs in a lesson"),
        ("1-a.md", "", 1, "one worksheet"),
        ("1-a.md", "/// worksheet\n///", 5, "starts with a paragraph"),
        ("1-a.md", "/// quote | masc\n///\n" + SHEET, 5, "Did you mean “mask”?"),
        ("1-a.md", "/// quote | mask\ntwo\n///\n" + SHEET, 5, "is empty"),
        ("1-a.md", "/// step | five | Guess\n///\n" + SHEET, 5, "needs a number"),
        ("1-a.md", "/// answer\n///\n" + SHEET, 5, "belongs in a task"),
        ("1-a.md", SHEET.format("/// answer | 0\nYes.\n///"), 8, "from 1 to 20"),
        ("1-a.md", SHEET.format("/// answer | 2\n///"), 8, "holds the answer"),
        ("1-a.md", QUOTE + SHEET.format("Fill in\n[[{{ two.cels }}]]"), 11, "cels"),
    ],
)
def test_a_mistake_is_reported_with_its_file_and_line(rendered, name, body, line, message):
    with pytest.raises(BuildError) as error:
        rendered(body, name)
    assert f"{name}:{line}: " in str(error.value)
    assert message in str(error.value)
