import pytest

from tests.other_browsers.browsers import BROWSERS
from tests.other_browsers.visitor import Visitor

tried = []


def pytest_xdist_auto_num_workers():
    return 0  # one browser at a time


@pytest.fixture(scope="session", params=BROWSERS)
def driver(request):
    with BROWSERS[request.param]() as driver:
        tried.append(f"{request.param} {driver.capabilities['browserVersion']}")
        driver.set_window_size(1280, 900)
        yield driver


@pytest.fixture(scope="module")
def visitor(driver, site):
    """Stays for a whole module, and keeps their downloads."""
    visitor = Visitor(driver, site)
    visitor.open("privacy/")
    yield visitor
    visitor.stop_server()


def pytest_terminal_summary(terminalreporter):
    terminalreporter.write_line(f"Browsers tried: {', '.join(tried) or 'none'}")
