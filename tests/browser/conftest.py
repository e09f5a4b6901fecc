"""Chromium, and one server that the browser tests share."""

import os

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.harness import App, Server, launch_chromium


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("GUANDIAN_TEST_BROWSER") == "required":
        report.outcome = "failed"
        report.longrepr = f"No browser test may be skipped here: {report.longrepr}"
    return report


# Not for the whole session: Playwright holds the thread's event loop, which other tests need.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        chromium = launch_chromium(playwright)
        if chromium is None:
            pytest.skip("Chromium is not installed")
        yield chromium
        chromium.close()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("shared-server")) as running:
        yield running


@pytest.fixture
def visit(browser):
    """`visit(server, locale=..., width=...)` is a new visitor, whose page must neither fail nor call out."""
    visitors = []

    def new_visitor(server, **options):
        visitors.append(App(browser, server, **options))
        return visitors[-1]

    yield new_visitor
    for visitor in visitors:
        failures = visitor.failures()
        visitor.close()
        assert visitor.outside_requests == []
        assert not failures, visitor.server.log.read_text(encoding="utf-8")[-4000:]


@pytest.fixture
def app(visit, server):
    return visit(server)


@pytest.fixture
def own_app(visit, tmp_path):
    with Server(tmp_path / "home") as running:
        yield visit(running)
