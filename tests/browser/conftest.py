import os
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks import servers
from recsys_lab.state import links
from recsys_lab.state.settings import DEFAULT
from tests.browser import engines
from tests.browser.tab import Tab

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def needs():
    """Skip for want of a program, unless the run has said that nothing may be skipped."""

    def check(path, name):
        if path is None:
            stop = pytest.fail if os.environ.get("RECSYS_LAB_NO_SKIP") else pytest.skip
            stop(f"{name} was not found on PATH, so this test cannot run.")
        return path

    return check


@pytest.fixture(scope="session")
def browser(needs):
    chromium = needs(servers.find_chromium(), "Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=servers.QUIET)


@pytest.fixture(scope="session")
def server():
    with servers.lab() as running:
        yield running


@pytest.fixture
def visit(browser, server):
    """Opens a page as a new visitor. No test may cause a script error or an outside request."""
    contexts, faults = [], []

    def only_loopback(route):
        if urlsplit(route.request.url).hostname in ("127.0.0.1", None):
            route.continue_()
        else:
            faults.append(route.request.url)
            route.abort()

    def open_page(path="", on=None, window=None, **changes):
        context = browser.new_context(
            **{"viewport": {"width": 1280, "height": 720}} | (window or {})
        )
        contexts.append(context)
        context.route(lambda url: "//127.0.0.1:" not in url, only_loopback)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.goto(
            (on or server.url) + links.address(path, links.encode(DEFAULT.changed(**changes)))[1:]
        )
        servers.settle(page)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture(scope="session")
def webkit(needs, tmp_path_factory):
    program = needs(engines.find_webkit(), "WebKitGTK (with WebKitWebDriver and Xvfb)")
    with engines.webkit(program, tmp_path_factory.mktemp("webkit")) as engine:
        yield engine


@pytest.fixture(params=["chromium", "webkit"])
def tab(request, server):
    """A new visitor, in each engine in turn. No test may cause a script error."""
    if request.param == "chromium":
        yield Tab(engines.Chromium(request.getfixturevalue("visit")()), server)
        return
    engine = request.getfixturevalue("webkit")
    yield Tab(engine, server)
    engine.goto(f"{server.url}/_stcore/health")  # leave the app first, or it could save again
    engine.run("() => { localStorage.clear(); sessionStorage.clear(); }")
    assert engine.take_script_errors() == []
