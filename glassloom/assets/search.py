"""The text behind the search box, cut from the finished pages. `site/js/search/` is the other end."""

import html
import json
import re
from dataclasses import dataclass
from typing import Any

from ..downloads import compress
from ..output import Output
from .plain_maths import plain_maths

# Drawings, controls and the like. A figure is found by its caption.
NOT_PROSE = re.compile(
    r"<(form|nav|pre|svg|template)\b.*?</\1>"
    r'|<(div|p) class="(?:meaning|speaker|for-class|credit|on-links)".*?</\2>',
    re.S,
)
BOUNDARY = re.compile(
    r'<h[123](?: id="(?P<id>[^"]*)")?[^>]*>(?P<heading>.*?)</h[123]>'
    r'|<details(?: class="\w+" id="(?P<fold>[^"]*)")?[^>]*>\s*<summary>(?P<summary>.*?)</summary>'
    r"|</details>",
    re.S,
)
TERM = re.compile(r'<a [^>]*data-term="([^"]*)"[^>]*>(<strong>)?')


@dataclass
class Section:
    address: str
    heading: str
    folded: bool = False
    markup: str = ""


def _text(markup: str) -> str:
    written = re.sub(r"(?s)<math\b.*?</math>", lambda maths: html.escape(plain_maths(maths[0])), markup)
    apart = re.sub(r"</(?:p|li|td|th|div|figcaption)>", " ", written)
    return " ".join(html.unescape(re.sub("<[^>]*>", "", apart)).split())


def sections(address: str, page: str) -> list[Section]:
    """One for the page's opening, one for each heading, and one for each fold that has an id."""
    main = NOT_PROSE.sub(" ", page.partition("<main")[2].partition("</main>")[0])
    found: list[Section] = []
    within = [Section(address, "")]  # the section that takes the text, after those that it is folded into
    start = 0
    for boundary in BOUNDARY.finditer(main):
        within[-1].markup += main[start : boundary.start()]
        start = boundary.end()
        if boundary["fold"]:
            found.append(Section(f"{address}#{boundary['fold']}", _text(boundary["summary"]), folded=True))
            within.append(found[-1])
        elif boundary["summary"] is not None:
            within.append(
                Section(address, "")
            )  # such as a challenge's solution, which nobody should come across
        elif boundary["heading"] is None:
            within[1:] = within[1:-1]
        elif len(within) > 1:
            within[-1].markup += f" {boundary['heading']} "
        else:
            fragment = f"#{boundary['id']}" if boundary["id"] else ""
            found.append(Section(address + fragment, _text(boundary["heading"])))
            within = [found[-1]]
    within[-1].markup += main[start:]
    return found


def teachers(found: list[Section]) -> dict[str, int]:
    """For each glossary entry, the section that teaches it: the first to link it in bold, or else at all."""
    links = [
        (not bold, place, term)
        for place, section in enumerate(found)
        if section.address.startswith("chapters/") and not section.folded
        for term, bold in TERM.findall(section.markup)
    ]
    return {f"glossary/#{term}": place for _, place, term in sorted(links, reverse=True)}


def search_index(pages: dict[str, str]) -> list[dict[str, Any]]:
    """`pages` are by address, with the chapters in order."""
    by_page = [sections(address, page) for address, page in pages.items()]
    titled = [(page[0].heading, section) for page in by_page for section in page]
    taught_in = teachers([section for _, section in titled])
    return [
        {
            "address": section.address,
            "page": title,
            "heading": section.heading,
            "text": _text(section.markup),
            "folded": section.folded,
            "taughtIn": taught_in.get(section.address),
        }
        for title, section in titled
    ]


def add_search(output: Output) -> None:
    pages = {
        name.removesuffix("index.html"): page.decode()
        for name, page in output.pages.items()
        if name.endswith("index.html")
    }
    # The gallery only repeats the instruments' own pages, and a pupil should not come across an answer key.
    found = search_index(
        {
            address: page
            for address, page in pages.items()
            if address != "instruments/" and not address.endswith(("/key/", "/worksheet/"))
        }
    )
    text = json.dumps(found, ensure_ascii=False, separators=(",", ":")).encode()
    # The pages cannot name a file that is made from them, so `search.json` does.
    output.pages["search.json"] = json.dumps(output.add_download("search", compress(text))).encode()
