"""A figure that one reader passes on, and another opens."""

import json
from contextlib import contextmanager

from tests.browser.support.moves import link_in, saved, tool

CONTROLS = "(figure) => [...figure.querySelectorAll('[name]')].map((c) => [c.name, c.value, c.checked])"


@contextmanager
def stranger(reader, link, **options):
    """Somebody else, with nothing stored, opens a link to the reader's server."""
    other = object.__new__(type(reader))
    with reader.context.browser.new_context(**options) as other.context:
        other.page = other.context.new_page()
        other.figure = other.page.locator("figure").first
        other.workers = []
        other.page.on("worker", lambda worker: other.workers.append(worker))
        other.page.goto(link)
        other.settle()
        yield other


def passed_on(reader):
    """The link, and all that it should bring back."""
    with tool(reader, "share") as dialog:
        return link_in(dialog), saved(dialog, "svg"), reader.says(), reader.figure.evaluate(CONTROLS)


def change_views(reader):
    for name in json.loads(reader.figure.get_attribute("data-spec"))["views"]:
        others = reader.figure.locator(
            f"[data-select^='{name}='][aria-pressed=false], [data-step^='{name}=']"
        )
        if others.count():
            others.first.dispatch_event("click")
