"""What a reader downloads, as the server counts it: the bodies of its answers, with text compressed."""

from typing import NamedTuple

from .report import Target, amount, at_most, paragraph, table
from .tab import MODELS, Run, Tab
from .texts import Texts

LIMITS = {"pocket": 24, "gpt2": 125}


class Visits(NamedTuple):
    first: int  # bytes
    second: int
    again: int  # how many of the first visit's assets the second fetched


def _first_view(run: Run, address: str) -> int:
    with run.tab() as tab:
        tab.open(address)
        tab.wait_for_quiet()
        return tab.host.total


def _own_text(tab: Tab, model: str, text: str) -> dict[str, int]:
    """The next token needs every file of a model. Returns the bytes sent for each address."""
    tab.page.goto("about:blank")
    tab.host.sent.clear()
    tab.open("instruments/next-token/")
    tab.choose(model)
    tab.write(text)
    tab.wait_for_quiet()
    tab.page.evaluate("sessionStorage.clear()")  # or the next visit would begin with this text
    sent = tab.host.sent
    return {address: sum(size for other, size in sent if other == address) for address, _ in sent}


def _visits(run: Run, model: str) -> Visits:
    texts = Texts(model)
    with run.tab() as tab:
        first, second = (_own_text(tab, model, texts.fresh(12)) for _ in range(2))
    again = [address for address in second if address in first and address.startswith("/assets/")]
    return Visits(sum(first.values()), sum(second.values()), len(again))


def measure(run: Run) -> list[Target]:
    chapters = sorted(f"chapters/{file.parent.name}/" for file in run.site.glob("chapters/*/index.html"))
    views = {
        page or "home": _first_view(run, page) / 1e3 for page in ["", *chapters][: 2 if run.quick else None]
    }
    visits = {model: _visits(run, model) for model in MODELS}
    paragraph("As sent, with text compressed, each from an empty cache and until the network falls quiet.")
    table(["first view of", "size"], [(page, amount(size, "KB")) for page, size in views.items()])
    rows = [
        (MODELS[model], amount(first / 1e6, "MB"), amount(second / 1e3, "KB"), again)
        for model, (first, second, again) in visits.items()
    ]
    table(["own text in `next-token` on", "first visit, in all", "second visit", "files fetched again"], rows)
    largest = max(views, key=views.__getitem__)
    return [
        at_most(f"first view, the largest ({largest})", views[largest], 250, "KB"),
        *(at_most(f"own text on {MODELS[m]}", visits[m].first / 1e6, LIMITS[m], "MB") for m in MODELS),
        at_most("second visit: runtime or weights fetched again", sum(v.again for v in visits.values()), 0),
    ]
