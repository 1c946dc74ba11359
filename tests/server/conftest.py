import shutil

import pytest

from spatialkg import SpatialGraph
from tests.kg.notation import add
from tests.queries.endpoint.conftest import serving
from tests.server.notes import notes

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="session")
def graph(tmp_path_factory):
    """The served store."""
    with add(SpatialGraph(tmp_path_factory.mktemp("web") / "shared.kg"), *notes()) as graph:
        yield graph


@pytest.fixture(scope="session")
def home(graph):
    with serving(graph.path) as (endpoint, _):
        yield endpoint.removesuffix("sparql")


@pytest.fixture(scope="package")
def browser():
    """It ends with this package, as Playwright's event loop would be in the way of other tests."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    playwright = pytest.importorskip("playwright.sync_api")
    playwright.expect.set_options(timeout=30_000)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=FLAGS)


@pytest.fixture
def device():
    """The options of the tab's context, which a module may override."""
    return {"viewport": {"width": 1400, "height": 900}}


@pytest.fixture
def page(browser, device):
    """A tab. Its test fails if a script throws, the policy blocks something, or another host is asked."""
    tab, faults = browser.new_page(**device), []
    local = ("http://127.0.0.1:", "file:", "blob:")
    tab.on("pageerror", lambda error: faults.append(error))
    tab.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message))
    tab.on("request", lambda request: request.url.startswith(local) or faults.append(request.url))
    yield tab
    tab.close()
    assert faults == []


@pytest.fixture
def visit(page, home):
    """Opens an address of the workbench, and gives the view that is shown."""

    def visit(address):
        page.goto(f"{home}#/{address}")
        return page.locator("main > :not([hidden])")

    return visit
