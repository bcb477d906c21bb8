"""Whatever an author writes gives pages, or an error that names the file and the line."""

import re
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from glassloom.builder import Builder
from glassloom.errors import BuildError
from tests.support.generated import TEXTS, cases

CHAPTER = """# Turns

A [token](term:token) turns.

/// figure | rotary
id: turn
text: a b
preset: Far | gap=5
caption: It has {{ models.pocket.heads }} heads.
///

## Why?

[Further](set:turn gap=6), [far](set:turn "Far") and $x^2$.

/// deeper | More
/// math
\\sqrt{d}
///
/// code | model.arithmetic.softmax
///
///

/// check
turn.gap == 3
///
"""
CHALLENGE = """# Scale

A puzzle.

/// figure | softmax-scale
id: scale
///

/// challenge | Change the dice
figure: scale seed=1
task: Use other dice.
hint: Add `1`.
file: softmax_scale.py
check: It differs | repr(yours()) != repr(original())
solution: default_rng(seed) => default_rng(seed + 1)
///
"""
LESSON = """# A lesson

For a class.

/// quote | turns
///

/// step | 45 | Look
See [this](set:turn "Far").
///

/// worksheet
Hello.
/// task | Count
[It](figure:turn) has a gap of [[{{ turn.gap }}]].
/// answer | 2
Three.
///
///
///
"""
BOOK = {
    "01-turns.md": CHAPTER,
    "02-scale.md": CHALLENGE,
    "glossary.md": "# Glossary\n\nWords.\n\n### Token\nA piece of text.\n",
    "teaching/index.md": "# Teaching\n\nStart [here](heading:turns#why).\n",
    "teaching/turns.md": "# Notes\n\nOn turns.\n\n## Goals\n\n/// trap | Near\n[No](figure:turn).\n///\n",
    "teaching/1-lesson.md": LESSON,
}


def some(words, between=" "):
    return st.sampled_from(words.split(between))


def written(form, *parts):
    return st.builds(form.format, *parts)


VALUES = some(
    "turn;turn.gap;turn.tokens;turn.tokens[0];turn.nope;turn();turn(1);turn('Far');turn(gap=99);turn(text='');"
    "turn([]);scale;models;models.pocket;nope;[nope];{'a': nope};1/0;0.5;1e999;none;'<b>';'\\ud800';"
    "();range(3);turn.query;turn.query[0];[1] | map('nope');[1] | map('token');(;",
    ";",
)
FILTERS = some("|percent |token |number |points |first |list |safe |nope [0] [99] .T ==1 () *2")
EXPRESSIONS = written("{}{}", VALUES, st.just("") | FILTERS)
NAMES = some('turn turns scale token rotary turns#why home privacy nope 0 2 999 " \\ |') | st.just("") | TEXTS
SETTINGS = some('gap=2;gap=x;gap=1 gap=2;"Far";text=;text="a;text="<b> &";model=gpt2;=;seed=2;', ";")
CODE = some(
    "model.arithmetic.softmax model.edits.NO_EDITS model.Model kit.parameters.Text kit.jobs.Jobs kit.figure "
    "rotary.draw rotary.TITLE rotary.draw.x model.designs.DESIGNS kit.written.NOTHING . .. a:b rotary..draw"
)
INLINE = st.one_of(
    written("{{{{ {} }}}}", EXPRESSIONS),
    written("[{}]({}:{})", NAMES, some("figure term chapter heading page instrument source http"), NAMES),
    written("[it](set:{} {})", some("turn scale nope"), SETTINGS),
    written("${}$", some(r"x \frac{ \nope ^ } \begin{x} \\ &") | TEXTS),
    some(
        "[[ ]] [[a]] {{ }} ` ``` ~~~ $ * _ | # ### > <div> </div> <!-- <![ <? &# \\ /// : => \x02 \x03 [TOC]"
    ),
    TEXTS,
)
KINDS = some(
    "deeper note predict question speaker takeaway trap answer step task worksheet "
    "challenge check code figure math quote nope"
)
FIELDS = some(
    "id title caption covered preset model text gap layer seed figure task hint file check solution"
)
LINES = st.one_of(
    INLINE,
    written("{} {}", some("# ## ### - 1. > |"), INLINE),
    written("{}: {}", FIELDS, NAMES | SETTINGS | INLINE),
    written("/// {} | {}", KINDS, NAMES),
    written("/// {} | {}\n{}\n///", KINDS, NAMES | INLINE, st.just("") | INLINE),
    written("/// check\n{}\n///", EXPRESSIONS),
    written("/// code | {}\n///", CODE),
    written("| a | b |\n|---|---|\n| {} | {} |", INLINE, INLINE),
    st.sampled_from("".join(BOOK.values()).split("\n")),
)


@st.composite
def changed_files(draw):
    """One file of the book, with a few lines put in, changed or taken out."""
    name = draw(st.sampled_from(list(BOOK)))
    lines = BOOK[name].split("\n")
    for _ in range(draw(st.integers(1, 2))):
        place = draw(st.sampled_from(range(len(lines))[::-1]))
        line, cut = lines[place], draw(st.integers(0, len(lines[place])))
        lines[place] = draw(
            st.one_of(
                written("{}\n{}", st.just(line), LINES),
                written("{}{}{}", st.just(line[:cut]), INLINE, st.just(line[cut:])),
                written("{} {}", st.just(re.match("[^:|]*.?", line)[0]), NAMES | INLINE),
                st.sampled_from(["", line[:cut]]),
            )
        )
    return name, "\n".join(lines).encode()


NEW_FILES = st.tuples(
    some("03-new.md 03-turns.md 0-.md home.md sources.md privacy.md teaching/new.md teaching/2-new.md"),
    st.binary(max_size=20)
    | written("{}{}", st.sampled_from(["", "# A\n\nB\n\n"]), st.lists(LINES, max_size=4).map("\n".join)).map(
        str.encode
    ),
)


def check_place(message):
    place = re.match(r"(.+?\.md):(\d+): \S", message)
    assert place, message
    assert 1 <= int(place[2]) <= len(Path(place[1]).read_bytes().splitlines()) + 1, message


@pytest.fixture(scope="module")
def build_with(tmp_path_factory):
    """Builds the book with one file added or replaced, and checks any error that its author is given."""
    folder = tmp_path_factory.mktemp("book") / "chapters"
    (folder / "teaching").mkdir(parents=True)
    for name, text in BOOK.items():
        (folder / name).write_bytes(text.encode())
    builder = Builder(folder.parent)

    def attempt(name, content):
        (folder / name).write_bytes(content)
        try:
            builder.build()
        except BuildError as error:
            check_place(str(error))
        finally:
            (folder / name).unlink()
            if name in BOOK:
                (folder / name).write_bytes(BOOK[name].encode())

    # Recording each figure's states and bundling the scripts again would take nearly all the time.
    with (
        patch("glassloom.figures.figure.record", lambda output, *_: output.add_download("index", b"")),
        patch.multiple("glassloom.builder", instruments_of=lambda *_: ["rotary"], checksum=str),
    ):
        builder.build()
        yield attempt


@cases(30)
@given(changed_files())
def test_any_change_to_a_book_gives_pages_or_an_authors_error(build_with, file):
    build_with(*file)


@cases(10)
@given(NEW_FILES)
def test_any_new_file_gives_pages_or_an_authors_error(build_with, file):
    build_with(*file)
