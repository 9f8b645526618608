from playwright.sync_api import expect

from tests.agents.projects import QUICK
from tests.fakes.browser import clipped_on_a_phone, drawn

pytest_plugins = ["tests.fakes.browser"]


def test_a_phone_shows_each_gap_and_each_results_problems(make_project, visit, tmp_path):
    project = make_project(QUICK)
    project.preflight()
    project.write("data", "bad")
    project.postflight()
    project.cli("history", "--out", tmp_path / "history.html")
    page = visit(tmp_path / "history.html")
    assert clipped_on_a_phone(page) == []
    expect(drawn(page, "Gap in “know”").locator(".point")).to_have_count(1)
    expect(page.locator("td[data-label=Problems]")).to_contain_text("tests_broken")
