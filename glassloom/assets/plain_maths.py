"""MathML as one line of text, such as √d_k, for where no formula can be set."""

import re
import unicodedata
from html.parser import HTMLParser

# How an element joins its children. Any other puts them end to end.
SHAPES = {
    "mfrac": "{}/{}",
    "mover": "{}{}",
    "mroot": "{}^(1/{})",
    "msub": "{}_{}",
    "msubsup": "{}_{}^{}",
    "msup": "{}^{}",
    "munder": "{}_{}",
    "munderover": "{}_{}^{}",
}
SPACED = frozenset("=≈≠<>≤≥→←×+−")
ONE_PIECE = re.compile(r"[\w.√\u2032]+|.|\([^()]*\)")
INVISIBLE = re.compile("[\u2061-\u2064](?=([(]?))")  # operators, such as the one that applies a function
STYLED = re.compile("[\U0001d400-\U0001d7ff]")  # bold and italic letters, which no search would find


def _grouped(text: str) -> str:
    return text if ONE_PIECE.fullmatch(text := text.strip()) else f"({text})"


def _written(tag: str, parts: list[str]) -> str:
    whole = "".join(parts)
    if SHAPES.get(tag, "").count("{}") == len(parts) > 0:
        first = _grouped(parts[0]) if tag == "mfrac" else parts[0]
        return SHAPES[tag].format(first, *map(_grouped, parts[1:]))
    if tag == "msqrt":
        return f"√{_grouped(whole)}"
    if tag in ("mspace", "mtr", "mtext") or whole in SPACED:
        return f" {whole} "
    return whole


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.open: list[list[str]] = [[]]  # the children so far of each open element

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.open.append([])

    def handle_data(self, data: str) -> None:
        self.open[-1].append(data)

    def handle_endtag(self, tag: str) -> None:
        if len(self.open) > 1:
            parts = self.open.pop()
            self.open[-1].append(_written(tag, parts))


def plain_maths(mathml: str) -> str:
    reader = _Reader()
    reader.feed(mathml)
    text = INVISIBLE.sub(lambda operator: "" if operator[1] else " ", "".join(reader.open[0]))
    return " ".join(STYLED.sub(lambda letter: unicodedata.normalize("NFKC", letter[0]), text).split())
