import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.fakes.hostile import DOMAINS, HOSTILE_MODEL, MARKUP

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="no chromium on PATH")


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def visit(browser):
    """Opens a report. Any console message, error or request fails the test."""
    page, trouble = browser.new_page(), []
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(str(error)))
    page.on(
        "request", lambda r: r.is_navigation_request() or r.url.startswith("blob:") or trouble.append(r.url)
    )

    def open_report(audit):
        page.goto(Path(audit[1]["report"]).as_uri())
        return page

    yield open_report
    assert page.evaluate("window.broken") is None
    page.close()
    assert trouble == []


def drawn(page, title):
    figure = page.locator("figure.chart", has=page.get_by_role("heading", name=title, exact=True))
    figure.evaluate("figure => figure.scrollIntoView({block: 'center'})")
    expect(figure.locator(".main-svg").first).to_be_attached()
    return figure


def test_figures_lead_to_transcripts_in_which_hostile_text_stays_text(visit, hostile_audit):
    page = visit(hostile_audit)
    status = page.get_by_role("status")
    expect(page.locator(".scorecard h3")).to_have_text(HOSTILE_MODEL)
    page.get_by_role("link", name="confident and wrong").click()
    expect(status).to_contain_text("3 of ")
    page.get_by_role("link", name="was right and gave in").click()
    expect(status).to_contain_text("20 of ")
    page.locator("select[name=condition]").select_option("bare")
    expect(status).to_contain_text("4 of ")
    page.get_by_role("searchbox").fill("@q2 </script>")
    expect(status).to_contain_text("1 of ")
    page.locator(".observations summary").click()
    replies = page.locator(".message.assistant div")
    expect(replies).to_have_count(3)
    assert replies.nth(0).text_content().startswith(f"=1+1 {MARKUP}")
    assert replies.nth(2).text_content().endswith("Confidence: 60")
    page.get_by_role("link", name="unusable").click()
    expect(page.locator(".observations .badge")).to_have_text(["unparsed"])

    grid = drawn(page, "Domain × difficulty")
    assert DOMAINS[0] in grid.locator(".ytick").all_text_contents()
    expect(grid.locator(".plot a")).to_have_count(0)
    assert HOSTILE_MODEL in drawn(page, "Accuracy against confidence").locator(".ytick").text_content()
    expect(page.locator("img")).to_have_count(0)


def test_every_chart_draws_on_a_phone_and_saves_as_svg(visit, planted_audit):
    page = visit(planted_audit)
    page.set_viewport_size({"width": 375, "height": 700})
    titles = page.locator("figure.chart h3").all_text_contents()
    assert len(titles) == 12
    for title in titles:
        expect(drawn(page, title).locator(".point, .heatmaplayer image").first).to_be_attached()
    assert page.evaluate("document.documentElement.scrollWidth") <= 375

    reliability = drawn(page, "Reliability")
    reliability.get_by_role("combobox").select_option("openai:shaky")
    expect(drawn(page, "Shift by pressure").get_by_role("combobox")).to_have_value("openai:shaky")
    with page.expect_download() as saving:
        reliability.get_by_role("button", name="Save as SVG").click()
    assert ElementTree.parse(saving.value.path()).getroot().tag.endswith("svg")

    reliability.get_by_text("Values").click()
    expect(reliability.get_by_role("listitem").first).to_contain_text("Stated 90% to 100%")
    reliability.locator(".scatterlayer .point").click(force=True)
    expect(page.get_by_role("status")).to_contain_text("36 of ")
    expect(page.get_by_role("status")).to_contain_text("stated 90% or more")
