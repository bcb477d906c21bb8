"""The picture that stands for an instrument in the gallery."""

from xml.etree import ElementTree


def _shows(part: ElementTree.Element) -> bool:
    kinds = set(part.get("class", "").split())
    only_a_target = part.tag == "rect" and kinds == {"ring"} and part.get("aria-pressed") != "true"
    return not (only_a_target or {"away", "narrow"} & kinds)


def preview(drawing: str) -> str:
    """The busiest picture that a wide screen shows, without what its views are hiding."""
    root = ElementTree.fromstring(f"<div>{drawing}</div>")
    for parent in list(root.iter()):
        parent[:] = [child for child in parent if _shows(child)]
        for name in [name for name in parent.attrib if name.startswith(("data-", "aria-label"))]:
            del parent.attrib[name]  # a card cannot be touched or read out

    def interest(picture: ElementTree.Element) -> float:
        _, _, width, height = map(float, picture.attrib["viewBox"].split())
        parts = sum(100 if part.tag == "image" else 1 for part in picture.iter())
        return parts * min(height / width, 1) ** 2  # a flat strip makes a poor card

    return ElementTree.tostring(max(root.iterfind(".//svg[@role]"), key=interest), encoding="unicode")
