"""The five main instruments, run live on both language models."""

import pytest

from instruments.runtime.catalogue import find
from tests.support.comparison import HEART, assert_same_as_host, unrecorded


@pytest.mark.parametrize("name", HEART)
@pytest.mark.parametrize("model", ["pocket", "gpt2"])
def test_the_browser_gives_the_hosts_numbers(visitor, name, model):
    instrument = find(name)
    reading = unrecorded(instrument, model)
    visitor.follow(f"instruments/{name}/", **reading.state)
    if visitor.visible(".offer"):
        visitor.click("[data-do=accept]")
        visitor.settle()

    assert visitor.says("figure [role=alert]") == ""
    assert visitor.find("figure").get_attribute("data-source") == "live"
    assert_same_as_host(visitor.evaluate, instrument, reading)
