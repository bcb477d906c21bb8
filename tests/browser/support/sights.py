"""Holds what `witness.js` saw against the host's drawing of the same controls."""

import re

from glassloom.figures.results import load_model
from instruments.runtime.catalogue import find


def assert_same_but_for_rounding(seen, drawn, state):
    number = r"(\d+(?:\.\d+)?)"
    seen, drawn = re.split(number, seen), re.split(number, drawn)
    assert seen[::2] == drawn[::2], state
    for ours, hosts in zip(seen[1::2], drawn[1::2], strict=True):
        assert abs(float(ours) - float(hosts)) <= 1.01 * 10 ** -len(hosts.partition(".")[2]), state


def assert_drawn_as_on_the_host(witness, sights):
    for sight in sights:
        instrument = find(sight["instrument"])
        reading = instrument.read(sight["settings"], load_model)
        shown = instrument.show(reading, instrument.compute(reading))
        markup = f'<p class="readout">{shown["readout"]}</p><div class="drawing">{shown["drawing"]}</div>'
        drawn = witness.evaluate("({ read }, markup) => read(markup)", markup)
        assert_same_but_for_rounding(sight["content"], drawn, sight["settings"])
