"""An instrument's figure, drawn on the host and checked for what no figure may hold."""

import json
import re
from functools import cache
from xml.etree import ElementTree

from glassloom.figures.checks import check_result
from glassloom.figures.results import load_model
from instruments.model import make_model
from instruments.runtime.catalogue import as_data, find


def drawn(instrument, settings, load_model=load_model):
    """The result as JSON, and what is shown."""
    reading = instrument.read(settings, load_model, firm=())
    result = instrument.compute(reading)
    check_result(instrument, result, "these settings")
    shown = instrument.show(reading, result)
    tree = ElementTree.fromstring(f"<figure><p>{shown['readout']}</p>{shown['drawing']}</figure>")
    assert "".join(tree[0].itertext()).strip()
    for element in tree.iter():
        assert not re.search(r"(nan|inf)[%×]|[−+](nan|inf)\b", element.text or "")
        assert element.tag not in ("img", "script")
        for name, value in element.attrib.items():
            assert not name.startswith("on")
            if name in ("x", "y", "cx", "cy", "r", "width", "height", "d", "style", "viewBox"):
                assert not re.search("nan|inf", value)
            assert name not in ("width", "height", "r") or float(value) >= 0
    for table in shown["tables"]:
        assert table["title"]
        assert {len(row) for row in table["rows"]} <= {len(table["columns"])}
        assert all(isinstance(cell, str | int | float | None) for row in table["rows"] for cell in row)
    assert all(0 <= view["chosen"] < view["count"] for view in shown["views"].values())
    json.dumps(shown, allow_nan=False, ensure_ascii=False).encode()
    return json.dumps(as_data(result), allow_nan=False), shown


def drawn_anew(name, settings, times=1):
    """Some drawings in a row, by models that remember no earlier run."""
    new_model = cache(lambda model: make_model(load_model(model).weights))
    return [drawn(find(name), settings, new_model) for _ in range(times)]
