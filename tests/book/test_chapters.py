"""The syntax of a chapter, and what an author is told when it is wrong."""

import pytest

from glassloom.book.document import read_document
from glassloom.book.prose import Prose
from glassloom.book.rendering import gather, render
from glassloom.errors import BuildError
from glassloom.paths import DATA

OPENING = "# Title\n\nA puzzle.\n\n"
FIGURE = (
    '/// figure | causal-mask\nid: two\nmodel: pocket\ntext: a b\npreset: Longer | text="it\'s a b"\n///\n'
)
TARGETS = {"chapter": {"order": "chapters/order/"}, "source": {}, "term": {"token": "glossary/#token"}}


@pytest.mark.parametrize("chapter", [d for d in gather(DATA / "chapters") if d.number], ids=lambda d: d.name)
def test_a_chapter_has_the_books_shape(chapter):
    kinds = [block.kind for block in chapter.blocks]
    assert {"figure", "predict", "check", "takeaway", "trap", "deeper"} <= set(kinds)
    assert kinds.count("question") >= 2
    assert 900 <= chapter.words <= 1600


@pytest.fixture
def rendered(tmp_path):
    def parts(body, change=lambda source: source):
        file = tmp_path / "01-café.md"
        file.write_bytes(change(OPENING + body).encode())
        return render(read_document(file), Prose(file, "../../", TARGETS), [])

    return parts


@pytest.mark.parametrize(
    ("prose", "expected"),
    [
        ("{{ two.cells }} cells", "<p>9 cells</p>"),
        ('{{ two("Longer").cells }}', "25"),
        ("{{ two.weights[0][0] | percent }}", "100%"),
        ('{{ two(text="<b>").tokens[1] | token }}', '<bdi class="token">&lt;</bdi>'),
        ("`{{ 7*7 }}`", "<code>{{ 7*7 }}</code>"),
        (
            "[off](set:two mask=false)",
            "#figure=two&amp;model=pocket&amp;text=a+b&amp;layer=0&amp;head=3&amp;mask=false",
        ),
        ("[next](chapter:order)", '<a href="../../chapters/order/">next</a>'),
        ("[it](term:token)", 'data-term="token"'),
        (r"$\sqrt{d}$", "<msqrt>"),
        ("from $5 to $6", "<p>from $5 to $6</p>"),
        ("```\n/// figure\n```", "/// figure"),
        ("/// code | model.arithmetic.softmax\n///", "raised"),
    ],
)
def test_syntax(rendered, prose, expected):
    assert any(expected in part.get("html", "") for part in rendered(f"{prose}\n\n{FIGURE}"))


def test_a_file_saved_on_windows_gives_the_same_page(rendered):
    body = f"{FIGURE}\n/// deeper\n{{{{ two.cells }}}}\n///\n"
    assert rendered(body, lambda source: "\ufeff" + source.replace("\n", "\r\n")) == rendered(body)


@pytest.mark.parametrize(
    ("body", "line", "message"),
    [
        ("/// figure | causal-msk\n///", 5, "Did you mean “causal-mask”?"),
        ("/// figur | causal-mask\n///", 5, "Did you mean “figure”?"),
        ("/// figure | causal-mask\nlayr: 1\n///", 6, "Did you mean “layer”?"),
        ("/// figure | causal-mask\nlayer: 9\nmodel: pocket\n///", 6, "from 0 to 5"),
        ('/// figure | causal-mask\npreset: A | text="open\n///', 6, "quotation mark"),
        ("/// deeper\nText\n", 5, "never closed"),
        ("/// figure | causal-mask\n\n/// note\n///", 7, "from line 5 is still open"),
        ("Text\n\n///", 7, "none is open"),
        (FIGURE + FIGURE, 11, "Two figures"),
        (FIGURE + "\nText\n{{ twoo.cells }}", 13, "Did you mean “two”?"),
        (FIGURE + "{{ two.cels }}", 11, "cels"),
        (FIGURE + "[x](set:two head=4)", 11, "from 0 to 3"),
        (FIGURE + '[x](set:two "Long")', 11, "Did you mean “Longer”?"),
        (FIGURE + "/// check\ntwo.cells == 9\ntwo.cells == 8\n///", 13, "not true: two.cells == 8"),
        ("[x](chapter:ordre)", 5, "Did you mean “order”?"),
        ("[x](term:tokn)", 5, "Did you mean “token”?"),
        ("/// code | model.arithmetic.softmx\n///", 5, "Did you mean “softmax”?"),
        ("/// math\n\\frac{\n///", 5, "formula cannot be read"),
        (FIGURE + "/// check\ntwo.weights\n///", 12, "more than one element"),
        (FIGURE + "{{ two }}", 11, "a whole figure"),
        (FIGURE + "\nText\n[x](set:two text=`a`)", 13, "cannot hold `code`"),
        ("{{ [nope] }}", 5, "'nope' is undefined"),
        ("{{ [1] | map('token') }}", 5, "cannot be worked out"),
        ("/// code | model.edits.NO_EDITS\n///", 5, "no function or class"),
        ("``` { .python linenostart=x }\na\n```", 5, "linenostart"),
        pytest.param("/// note\n" * 600 + "///\n" * 600, 25, "already open", id="deep"),
    ],
)
def test_a_mistake_is_reported_with_its_file_and_line(rendered, body, line, message):
    with pytest.raises(BuildError) as error:
        rendered(body)
    assert f"01-café.md:{line}: " in str(error.value)
    assert message in str(error.value)


@pytest.mark.parametrize(
    ("name", "content", "place"),
    [
        ("02-old.md", b"# Title\n\nCaf\xe9\n", "02-old.md:3: This file is not UTF-8"),
        ("02-one.md", OPENING.encode(), "02-one.md:1: This and 01-one.md would have the same address"),
        ("privacy.md", OPENING.encode(), "privacy.md:1: Every book has its own privacy/ page"),
        ("instruments.md", OPENING.encode(), "instruments.md:1: Every book has its own instruments/ page"),
    ],
)
def test_a_file_that_can_make_no_page_is_named(tmp_path, name, content, place):
    (tmp_path / "01-one.md").write_text(OPENING, encoding="utf-8")
    (tmp_path / name).write_bytes(content)
    with pytest.raises(BuildError, match=place):
        gather(tmp_path)
