"""The text that the search box looks through."""

import pytest

from glassloom.assets.plain_maths import plain_maths
from glassloom.assets.search import search_index
from glassloom.book.prose import mathml


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"d_k", "d_k"),
        (r"n(n+1)/2", "n(n + 1)/2"),
        (r"\frac{a+b}{\sqrt{d_k}}", "(a + b)/√d_k"),
        (r"\operatorname{softmax}(x) < e^{z_i}", "softmax(x) < e^z_i"),
        (r"\mathbf{x}^{n-1}", "x^(n − 1)"),
    ],
)
def test_maths_is_written_on_one_line(latex, text):
    assert plain_maths(mathml(latex, display=False)) == text


def test_a_fold_is_a_section_of_its_own_and_the_text_goes_on_after_it():
    page = """<main><h1>Title</h1><h2 id="check">Check</h2><p>before</p>
    <details class="deeper" id="fold-2"><summary>Deep</summary><h3 id="x">inner</h3>
    <details class="question" id="fold-1"><summary>Why?</summary><p>because</p></details><p>more</p></details>
    <details><summary>A solution</summary>secret</details>
    <p>after <math><mi>n</mi><mo>&lt;</mo></math></p></main>"""
    assert [(s["address"], s["heading"], s["text"], s["folded"]) for s in search_index({"a/": page})] == [
        ("a/", "Title", "", False),
        ("a/#check", "Check", "before after n <", False),
        ("a/#fold-2", "Deep", "inner more", True),
        ("a/#fold-1", "Why?", "because", True),
    ]
