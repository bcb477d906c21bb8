"""The picture that stands for an instrument in the gallery."""

from xml.etree import ElementTree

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
