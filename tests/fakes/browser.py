"""Fixtures that open pages in Chromium. Tests import it too, so: PYTEST_DONT_REWRITE."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
PHONE = {"width": 360, "height": 700}


@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        pytest.skip("no chromium on PATH")
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def visit(browser):
    """Opens a page. Any console message, error, request or injected script fails the test."""
    page, trouble = browser.new_page(), []
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(str(error)))
    page.on("request", lambda r: r.url.startswith(("file:", "blob:")) or trouble.append(r.url))

    def open_page(path):
        page.goto(Path(path).resolve().as_uri())
        return page

    yield open_page
    assert (page.evaluate("window.broken"), trouble) == (None, [])
    page.close()


def drawn(page, title):
    figure = page.locator("figure.chart", has=page.get_by_role("heading", name=title, exact=True))
    figure.evaluate("figure => figure.scrollIntoView({block: 'center'})")
    expect(figure.locator(".main-svg").first).to_be_attached()
    return figure


def clipped_on_a_phone(page):
    """The tables, and the page itself, that are wider than their place."""
    page.set_viewport_size(PHONE)
    return page.evaluate("""() => {
        for (const each of document.querySelectorAll("details:has(table)")) each.open = true;
        const boxes = [...document.querySelectorAll("html, .scroll")];
        return boxes.filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.ariaLabel ?? "page");
    }""")
