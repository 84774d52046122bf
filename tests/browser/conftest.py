import os

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.processes import program

FIREFOX = bool(os.environ.get("TEST_IN_FIREFOX"))

expect.set_options(timeout=60_000)


def is_an_error(line):
    """The browser logs a 503 too, which only means that a table is still being solved."""
    return line.type == "error" and "status of 503" not in line.text


@pytest.fixture(scope="package")
def browser():
    path = program("firefox-esr" if FIREFOX else "chromium")
    with sync_playwright() as playwright:
        if FIREFOX:
            yield playwright.firefox.launch(executable_path=path, channel="moz-firefox")
        else:
            yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser, launch):
    """Opens a page. It must ask no other host for anything, and log no error unless told so.

    It asks for `launch`, so that the pages are closed before their servers end.
    """
    options = {"permissions": ["clipboard-read", "clipboard-write"], "has_touch": True}
    options["reduced_motion"] = "reduce"
    # Playwright cannot set these in a stock Firefox.
    context = browser.new_context(**({} if FIREFOX else options))
    context.set_default_timeout(60_000)
    strays, errors = [], []

    def open_page(server, path, *, errors_expected=False, size=(1280, 800)):
        page = context.new_page()
        page.set_viewport_size({"width": size[0], "height": size[1]})
        own = (server.url, "data:")
        page.on("request", lambda sent: sent.url.startswith(own) or strays.append(sent.url))
        page.on("pageerror", lambda error: errors.append(error))
        if not errors_expected:
            page.on("console", lambda line: is_an_error(line) and errors.append(line.text))
        page.goto(server.url + path)
        return page

    yield open_page
    context.close()
    assert (strays, errors) == ([], [])
