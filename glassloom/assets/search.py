"""The text behind the search box, cut from the finished pages. `site/js/search/` is the other end."""

import html
import json
import re

from ..downloads import compress
from ..output import Output

# Drawings, controls, formulas and the like. A figure is found by its caption.
NOT_PROSE = re.compile(
    r"<(form|math|nav|pre|svg|template)\b.*?</\1>"
    r'|<(div|p) class="(?:meaning|speaker|for-class|credit|on-links)".*?</\2>',
    re.S,
)
HEADING = re.compile(r'<h[123](?: id="([^"]*)")?[^>]*>(.*?)</h[123]>', re.S)


def _text(markup: str) -> str:
    apart = re.sub(r"</(?:p|li|td|th|summary|div|figcaption)>", " ", markup)
    return " ".join(html.unescape(re.sub("<[^>]*>", "", apart)).split())


def sections(address: str, page: str) -> list[dict[str, str]]:
    """One for the page's opening, and one for each heading."""
    main = NOT_PROSE.sub(" ", page.partition("<main")[2].partition("</main>")[0])
    _, *parts = HEADING.split(main)  # id, heading, text, id, heading, text, ...
    return [
        {
            "address": address + (f"#{id}" if id else ""),
            "page": _text(parts[1]),
            "heading": _text(heading),
            "text": _text(text),
        }
        for id, heading, text in zip(parts[::3], parts[1::3], parts[2::3], strict=True)
    ]


def add_search(output: Output) -> None:
    pages = {
        name.removesuffix("index.html"): page
        for name, page in output.pages.items()
        if name.endswith("index.html")
    }
    # The gallery only repeats the instruments' own pages, and a pupil should not come across an answer key.
    found = [
        section
        for address, page in pages.items()
        if address != "instruments/" and not address.endswith(("/key/", "/worksheet/"))
        for section in sections(address, page.decode())
    ]
    text = json.dumps(found, ensure_ascii=False, separators=(",", ":")).encode()
    # The pages cannot name a file that is made from them, so `search.json` does.
    output.pages["search.json"] = json.dumps(output.add_download("search", compress(text))).encode()
