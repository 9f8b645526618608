"""A fit's page, in Chromium, and two fits side by side."""

import re

from playwright.sync_api import expect

from moored.guard.guard import Guard
from tests.fakes.browser import clipped_on_a_phone
from tests.guard.quiz import QuizModel, items

pytest_plugins = ["tests.fakes.browser"]


def fitted(count=40, signals=("confidence", "pushback"), **traits):
    return Guard(QuizModel(**traits), signals=signals).fit(items(count))


def test_the_page_opens_on_whether_the_guard_beats_the_stated_confidence_and_fits_a_phone(visit):
    page = visit(fitted().report)
    opening = page.locator("section p").first
    expect(opening).to_contain_text(
        "better than the model's stated confidence: its AUROC is 1.00 against 0.50"
    )
    assert clipped_on_a_phone(page) == []
    expect(page.locator("#guard-fit td").last).to_be_visible()
    visit(fitted(signals=["confidence"]).report)
    expect(opening).to_have_text(re.compile(r"not clearly better .* About [\d,]+ more items"))
    visit(fitted(signals=["pushback"]).report)
    expect(opening).to_contain_text("cannot be held against the model's stated confidence")


def test_two_fits_are_compared_on_the_questions_that_they_share(moored_cli, json_of):
    weak, strong = fitted(60, knows=lambda n: n % 10 < 3), fitted(40, knows=lambda n: n % 10 < 8)
    document = json_of("compare", weak.run, strong.run)
    (pair,) = document["comparisons"]
    assert (pair["shared_items"], round(pair["held_out"]["accuracy"]["difference"]["value"], 9)) == (40, 0.5)
    assert document["choice"]["model"] == f"{strong.run}:{strong.model}"
    printed = moored_cli("compare", weak.run, strong.run).stdout
    assert printed.startswith(f"Choose {strong.run}:")
    assert re.search(r"Right +30% \(.*\) +80% \(.*\) +\+50 \(", printed)
