import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.processes import program

expect.set_options(timeout=60_000)


def is_an_error(line):
    """The browser logs a 503 too, which only means that a table is still being solved."""
    return line.type == "error" and "status of 503" not in line.text


@pytest.fixture(scope="package")
def browser():
    path = program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser):
    """Opens a page. It must ask no other host for anything, and log no error unless told so."""
    context = browser.new_context(
        permissions=["clipboard-read", "clipboard-write"], reduced_motion="reduce", has_touch=True
    )
    context.set_default_timeout(60_000)
    strays, errors = [], []

    def open_page(server, path, *, errors_expected=False, size=(1280, 800)):
        page = context.new_page()
        page.set_viewport_size({"width": size[0], "height": size[1]})
        own = (server.url, "data:")
        page.on("request", lambda sent: sent.url.startswith(own) or strays.append(sent.url))
        page.on("pageerror", errors.append)
        if not errors_expected:
            page.on("console", lambda line: is_an_error(line) and errors.append(line.text))
        page.goto(server.url + path)
        return page

    yield open_page
    context.close()
    assert (strays, errors) == ([], [])
