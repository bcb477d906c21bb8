"""The recorded links of `tests/links.txt`, opened as a reader opens them."""

from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from tests.support.links import LINKS

CONTROL = "input => input.type === 'checkbox' ? String(input.checked) : input.value"
IN_ADDRESS = """state => {
  const written = new URLSearchParams(location.hash.slice(1));
  return Object.entries(state).every(([name, value]) => written.get(name) === value);
}"""


def pairs(query):
    return dict(parse_qsl(query, keep_blank_values=True))


@pytest.mark.parametrize("link", [link for link in LINKS if link.tried_in == "browser"], ids=str)
def test_a_shared_link_opens_to_the_same_state(reader, link):
    address, page = urlsplit(link.address), reader.page
    flags, id = pairs(address.query), pairs(address.fragment).get("figure")
    reader.open(link.address.removeprefix("./"))
    if "slide" in flags:
        expect(page.locator("[data-run=menu]")).to_contain_text(f"{flags['slide']} /")
    if id:
        reader.figure = page.locator(f"#figure-{id}")
    expect(reader.figure).to_have_attribute("data-instrument", link.instrument)
    expect(reader.figure).to_have_attribute("data-status", "ready")
    expect(reader.figure.locator(".notes")).to_be_empty()

    # The page writes the state that it has drawn back into the address.
    page.wait_for_function(IN_ADDRESS, arg=link.state)
    for name, value in link.state.items():
        if reader.input(name).count():
            assert reader.input(name).evaluate(CONTROL) == value
        else:
            assert reader.figure.locator(f'[data-when="{name}={value}"].away').count() == 0
    assert page.locator("html[data-embed]").count() == ("embed" in flags)
    assert pairs(urlsplit(page.url).query) == flags
    assert not reader.workers
