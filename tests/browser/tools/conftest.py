"""Readers who save the book."""

import pytest

from tests.browser.support.editions import abridge


@pytest.fixture
def whole(local):
    """Only the saved book can answer for this reader: the browser's own cache stays empty."""
    local.server.uncached = True
    yield local
    local.errors = [error for error in local.errors if "Failed to load resource" not in error]


@pytest.fixture
def saver(whole):
    """The same, with a short book that is quick to save."""
    abridge(whole.folder)
    return whole
