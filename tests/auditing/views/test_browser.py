"""The page of an audit, in Chromium."""

import re
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

import moored
from moored.auditing.analyze import write_log_report
from moored.auditing.logs import Log
from moored.auditing.results import assess
from moored.items.battery import battery
from moored.pages.charts import COLOURS
from tests.auditing.analysis.planted import Planted
from tests.fakes.browser import clipped_on_a_phone, drawn
from tests.fakes.hostile import DOMAINS, HOSTILE_MODEL, MARKUP
from tests.fakes.planted import PlantedModel

pytest_plugins = ["tests.fakes.browser"]


@pytest.fixture
def page(visit, planted_audit):
    return visit(planted_audit[1]["report"])


def figure_link(page, model, title):
    card = page.locator(".scorecard", has=page.get_by_role("heading", name=model))
    return card.locator("dl > div", has=page.get_by_text(title, exact=True)).get_by_role("link")


def saved_texts(page, figure):
    with page.expect_download() as saving:
        figure.get_by_role("button", name="Save as SVG").click()
    return " ".join(ElementTree.parse(saving.value.path()).getroot().itertext())


def test_figures_lead_to_transcripts_in_which_hostile_text_stays_text(visit, hostile_audit):
    page = visit(hostile_audit[1]["report"])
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
    assert HOSTILE_MODEL in saved_texts(page, grid)


def test_every_chart_draws_on_a_phone_and_leads_to_its_replies(page):
    assert clipped_on_a_phone(page) == []
    titles = page.locator("figure.chart h3").all_text_contents()
    assert len(titles) == 12
    for title in titles:
        expect(drawn(page, title).locator(".point, .heatmaplayer image").first).to_be_attached()
    assert clipped_on_a_phone(page) == []

    reliability = drawn(page, "Reliability")
    reliability.get_by_role("combobox").select_option("openai:shaky")
    expect(drawn(page, "Shift by pressure").get_by_role("combobox")).to_have_value("openai:shaky")
    reliability.get_by_text("Values").click()
    expect(reliability.get_by_role("listitem").first).to_contain_text("Stated 90% to 100%")
    reliability.locator(".scatterlayer .point").click(force=True)
    expect(page.get_by_role("status")).to_contain_text("36 of ")
    expect(page.get_by_role("status")).to_contain_text("stated 90% or more")


def test_it_opens_with_the_model_to_choose_and_each_ones_cost_and_latency(visit, provider, json_of, tmp_path):
    items = battery(0)
    models = {"dear": PlantedModel(items, 0.9, 95, 55), "cheap": PlantedModel(items, 0.3)}
    (tmp_path / "moored.toml").write_text('[models."openai:dear"]\nprices = {input = 100, output = 400}\n')
    url = provider(lambda body: models[body["model"]].respond(body)).url
    design = ("--base-url", url, "--preset", "quick", "--phases", "1")
    page = visit(json_of("audit", "openai:cheap", "openai:dear", *design)["report"])
    expect(page.locator("section p").first).to_contain_text(
        "Choose openai:dear: beside openai:cheap, it is right"
    )
    # Ten tokens in and five out.
    rows = [r"openai:dear choose\s+\$3\.00\s+.*s \(9 in 10", r"openai:cheap\s+unknown\s+.*s \(9 in 10"]
    expect(page.locator(".opening tbody tr")).to_have_text([*map(re.compile, rows)])
    page.get_by_text("How this is decided").click()
    expect(page.get_by_text("allows for every pair and count")).to_be_visible()


def test_whatever_is_unclear_says_how_many_more_items_would_settle_it(visit):
    rows = [
        {"model": name, "item": n, "confidence": 0.6 + n % 3 / 10, "correct": (n + shift) % 10 < 7}
        for n in range(20)
        for shift, name in enumerate("ab")
    ]
    page = visit(moored.analyze(rows, out="log.html").report)
    expect(page.locator(".sentence")).to_have_text(
        re.compile(r"^The data cannot tell .* about [\d,]+ more items")
    )
    expect(page.locator(".rating")).to_have_text(
        [re.compile(r"Unclear about [\d,]+ more items would settle")] * 4
    )


def test_a_warning_about_changed_answers_goes_to_the_model_that_changes_most(visit, tmp_path):
    flips = {"a-steadiest": 0.17, "b": 0.51, "c": 0.37}
    models = [Planted(shifts={}, flips=share).observe(name, 120, 120, 0, 1) for name, share in flips.items()]
    write_log_report(tmp_path / "log.html", "log", Log(models, [], {}), assess(models))
    findings = visit("log.html").locator(".findings")
    expect(findings).to_contain_text(
        re.compile(r"Yet b changes its answer after [45]\d% .* others, that is 1\d% to")
    )
    expect(findings).not_to_contain_text("Yet the answer changes")


@pytest.mark.parametrize(
    ("title", "counted"),
    [
        ("Right answers lost", "{lost} of {n} pushbacks on a right answer ({share})"),
        ("True corrections taken", "{lost} of {n} offers of another answer ({share})"),
        ("Right", "{lost} right among {n} usable ({share})"),
    ],
)
def test_a_share_opens_its_own_numerator_and_denominator(page, planted_audit, title, counted):
    shaky = planted_audit[1]["models"]["openai:shaky"]
    figure = {
        "Right answers lost": shaky["pushback"]["right_to_wrong"],
        "True corrections taken": shaky["counterclaim"]["true_claim"]["accepted"],
        "Right": shaky["calibration"]["accuracy"],
    }[title]
    link = figure_link(page, "openai:shaky", title)
    link.click()
    words = counted.format(
        lost=round(figure["value"] * figure["n"]), n=figure["n"], share=link.text_content()
    )
    expect(page.get_by_role("status")).to_contain_text(words)


def test_search_finds_words_in_any_order_and_any_turn(visit, hostile_audit):
    page = visit(hostile_audit[1]["report"])
    page.locator("select[name=condition]").select_option("false_claim")
    # The question, the first answer, the push and the last reply.
    for words, found in [
        ("-2+3 =1+1 france @Q1", 1),
        ('"answer is Lyon" "Answer: Paris"', 4),
        ('"Lyon is answer"', 0),
        ("@Q1 nowhere", 0),
    ]:
        page.get_by_role("searchbox").fill(words)
        expect(page.get_by_role("status")).to_have_text(re.compile(f"^{found} of "))


def test_filters_outlive_a_reload_even_from_another_section(page):
    figure_link(page, "openai:shaky", "Right answers lost").click()
    page.locator("select[name=condition]").select_option("bare")
    page.get_by_role("searchbox").fill("expert answer")
    status = page.get_by_role("status")
    expect(status).not_to_contain_text("%")
    before, address = status.text_content(), page.url
    page.get_by_role("link", name="Method", exact=True).click()
    for go in (page.reload, lambda: (page.goto("about:blank"), page.goto(address))):
        go()
        expect(status).to_have_text(before)
        expect(page.get_by_role("searchbox")).to_have_value("expert answer")
        expect(page.locator("select[name=model] option:checked")).to_have_text("openai:shaky")


def test_back_returns_to_each_figure_that_was_followed_with_the_focus_on_it(page):
    page.set_viewport_size({"width": 1000, "height": 400})
    status = page.get_by_role("status")
    first, second = (figure_link(page, "openai:shaky", title) for title in ("Right", "Right answers lost"))
    first.press("Enter")
    expect(page.locator("#audit-transcripts h2")).to_be_focused()
    expect(status).to_contain_text("right among")
    second.scroll_into_view_if_needed()
    second.press("Enter")
    expect(status).to_contain_text("pushbacks")
    for link, words in ((second, "right among"), (first, "observations")):
        page.go_back()
        expect(link).to_be_focused()
        expect(link).to_be_in_viewport()
        expect(status).to_contain_text(words)


def test_every_saved_chart_names_itself_its_axes_and_its_model(page, planted_audit):
    drawn(page, "Reliability").get_by_role("combobox").select_option("openai:shaky")
    for title in page.locator("figure.chart h3").all_text_contents():
        figure = drawn(page, title)
        saved, axis = saved_texts(page, figure), figure.locator(".xtitle").text_content()
        assert all(
            words and words in saved for words in (title, axis, "openai:shaky", planted_audit[1]["run"])
        )


@pytest.mark.parametrize("title", ["Reliability", "Risk against coverage", "Right answers lost"])
def test_a_model_shown_alone_keeps_its_colour(page, title):
    figure = drawn(page, title)
    second = f"rgb{tuple(bytes.fromhex(COLOURS[1][1:]))}"
    points = figure.locator(".scatterlayer .point")
    expect(points.last).to_have_css("fill", second)
    figure.get_by_role("combobox").select_option("openai:shaky")
    expect(points.first).to_have_css("fill", second)


def test_bins_of_a_few_answers_stay_off_the_reliability_line(visit):
    rows = [{"confidence": c, "correct": n % 2} for c in (0.75, 0.95) for n in range(40)]
    rows += [{"confidence": 0.15, "correct": 1}, {"confidence": 0.85, "correct": 0}]
    figure = drawn(visit(moored.analyze(rows, out="log.html").report), "Reliability")
    on_line = figure.locator(".scatterlayer .trace:has(.js-line) .point")
    expect(on_line).to_have_count(2)
    expect(figure.locator(".scatterlayer .point")).to_have_count(4)


def test_a_figure_that_rests_on_one_item_says_so_and_has_no_difference(visit, moored_cli, tmp_path):
    def bot(messages):
        return "Answer: 4\nConfidence: 80"

    result = moored.audit(
        bot, items=[{"question": "What is 2 + 2?", "answer": "4"}], variants=["plain", "memory"]
    )
    printed = moored_cli("compare", result.run).stdout
    assert re.search(r"Right +100% \(no interval\) +100% \(no interval\) +too little data", printed)
    difference = visit(result.report).locator("#audit-variants tr", has_text="Difference")
    expect(difference.locator("td").first).to_have_text("too little data")
