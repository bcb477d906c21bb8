"""The picture that stands for an instrument in the gallery. `site/js/page/gallery.js` is the other end."""

import json
from functools import cache
from xml.etree import ElementTree

from ..downloads import Download, compress
from ..output import Output

IN_THE_PAGE = 6  # pictures. The others are fetched as the reader comes near, so a new card costs little
FLAT = 1.6  # a picture this much wider than it is tall would leave a square card mostly empty


def _shows(part: ElementTree.Element) -> bool:
    kinds = set(part.get("class", "").split())
    only_a_target = part.tag == "rect" and kinds == {"ring"} and part.get("aria-pressed") != "true"
    return not (only_a_target or "away" in kinds)


def _shape(picture: ElementTree.Element) -> float:
    _, _, width, height = map(float, picture.attrib["viewBox"].split())
    return width / height


def _interest(picture: ElementTree.Element) -> float:
    parts = sum(100 if part.tag == "image" else 1 for part in picture.iter())
    return parts * min(_shape(picture), 1 / _shape(picture)) ** 3  # a thin strip makes a poor card


@cache
def preview(drawing: str) -> str:
    """The busiest picture of a drawing, without what its views are hiding."""
    root = ElementTree.fromstring(f"<div>{drawing}</div>")
    for parent in list(root.iter()):
        parent[:] = [child for child in parent if _shows(child)]
        for name in [name for name in parent.attrib if name.startswith(("data-", "aria-label"))]:
            del parent.attrib[name]  # a card cannot be touched or read out

    picture = max(root.iterfind(".//svg[@role]"), key=_interest)
    if _shape(picture) > FLAT:
        picture.set("class", "flat")
    return ElementTree.tostring(picture, encoding="unicode")


def add_pictures(output: Output, drawings: list[str]) -> list[str | Download]:
    """For each drawing, its card's picture or the file that holds it."""
    pictures = list(map(preview, drawings))
    later = [compress(json.dumps(picture).encode()) for picture in pictures[IN_THE_PAGE:]]
    return [*pictures[:IN_THE_PAGE], *(output.add_download("card", packed) for packed in later)]
