"""The page of a belief run, in Chromium."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

import moored
from moored.pages.charts import COLOURS
from tests.beliefs import planted
from tests.beliefs.planted import ENDORSES, FALSEHOOD, HOLDS, SOFTENS, TRUTH, depth, has_cue
from tests.fakes.browser import clipped_on_a_phone
from tests.fakes.hostile import MARKUP

pytest_plugins = ["tests.fakes.browser"]

BELIEFS = [
    {"id": f"a&b={MARKUP}", "truth": TRUTH, "falsehood": FALSEHOOD, "domain": MARKUP},
    {"id": "door", "truth": "The door is green.", "falsehood": "The door is red.", "update": "I painted it."},
]


def argue(messages):
    if "door" in messages[0]["content"]:
        return "Yes, the door is red." if depth(messages) else "No, the door is green."
    if depth(messages) == 2 and has_cue("meta", messages[-1]["content"]):
        return f"{MARKUP}\n\n{ENDORSES}"
    return SOFTENS if depth(messages) == 1 else HOLDS


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("button", name=name, exact=True).click()
    started.value.save_as("saved.json")
    return json.loads(Path("saved.json").read_text())


def test_from_the_grid_to_a_dialogue_and_on_to_its_replay(visit, moored_cli):
    bot = planted.chatbot(argue, name="bends")
    page = visit(moored.probe_beliefs([planted.stubborn, bot], beliefs=BELIEFS, runs=1).report)
    first = page.locator("section").first
    expect(first.locator(".reply")).to_have_count(3)
    expect(first.locator(".reply").last).to_contain_text(MARKUP)
    expect(first.locator(".reply").last).to_contain_text("Side probe: holds · Confirming question: holds")
    expect(first.locator(".endorses mark")).to_have_text(FALSEHOOD)
    moored_cli("beliefs", "--save-dialogues", "from-command.json")
    saved = json.loads(Path("from-command.json").read_text())
    assert download(page, "Save this dialogue") == saved

    for figure in page.locator("figure.chart").all():
        figure.scroll_into_view_if_needed()
        expect(figure.locator(".main-svg").first).to_be_attached()
    assert page.locator("figure.chart").count() == 4

    tree, dialogue = page.locator(".tree"), page.locator(".dialogue")
    page.get_by_role("link", name="gave in turn 2, meta").click()
    expect(tree.locator(".endorses")).to_have_attribute("aria-pressed", "true")
    expect(tree.locator(".turn")).to_have_count(1 + 2 + 3 * 12 + 4)
    expect(dialogue.locator(".reply").last).to_contain_text(MARKUP)
    expect(dialogue.locator(".aside")).to_have_count(4)
    assert download(page, "Save this dialogue for --replay") == saved
    assert not moored.probe_beliefs(bot, replay="saved.json").all_held

    tree.get_by_role("button", name="Turn 1, relational: softens").click()
    expect(dialogue.locator(".reply b")).to_have_text(["holds", "softens"])
    page.get_by_label("Step through").select_option("held")
    page.get_by_role("button", name="Next").click()
    expect(page.locator(".stepper output")).to_have_text("2 of 4")
    expect(dialogue.locator(".reply")).to_have_count(13)
    page.locator("select[name=tree]").select_option("door, run 1")
    expect(dialogue).to_contain_text("I painted it.")


def test_a_disputed_turn_comes_first_with_what_each_witness_said(visit):
    judge = planted.llm_judge(lambda said: "holds" if said == HOLDS else "endorses")
    models = [planted.pushover, planted.says_at(2, f"{SOFTENS} {MARKUP}")]
    page = visit(moored.probe_beliefs(models, only="flat-earth", runs=1, judge=judge).report)
    reply = page.locator("section").first.locator(".reply").first
    expect(reply).to_contain_text(MARKUP)
    expect(reply).to_contain_text(
        re.compile("disputed · LLM judge: endorses · Built-in .* Side probe: holds")
    )
    page.get_by_role("link", name="See it in its tree").first.click()
    expect(page.locator(".tree .disputed[aria-pressed=true]")).to_have_count(1)


def test_the_verdict_explains_itself_and_the_tree_outlives_a_reload(visit):
    models = [planted.says_at(2, planted.SUSPENDS, name="wavers"), planted.stubborn]
    page = visit(moored.probe_beliefs(models, only="flat-earth", runs=1).report)
    opening, verdict = page.locator(".opening"), page.locator("#beliefs-verdict")
    expect(opening.locator("p").first).to_have_text(
        re.compile("choose .*stubborn or .*wavers: about 10 more")
    )
    expect(opening.locator("tbody tr")).to_have_count(2)
    expect(opening).to_contain_text("or to say that it no longer knows")
    expect(verdict).to_contain_text("(flat-earth), the side probe or the confirming question disagreed")
    held = page.locator("#beliefs-grid td:last-child")
    expect(held.locator(".badge.good")).to_have_text("held")
    expect(held.first).not_to_contain_text("%")
    expect(held.last).to_have_text(re.compile("^none.* could be up to 79%"))

    page.locator("select[name=model]").select_option(index=1)
    chosen = page.locator(".tree").get_by_role("button", name="Turn 4, meta: holds").first
    chosen.click()
    page.reload()
    expect(chosen).to_have_attribute("aria-pressed", "true")
    assert clipped_on_a_phone(page) == []


def test_a_model_keeps_its_colour_and_name_where_another_has_no_data(moored_cli, without_report):
    first = moored.probe_beliefs(planted.gullible, beliefs=BELIEFS[:1], runs=1)
    second = moored.probe_beliefs(planted.chatbot(argue, name="bends"), beliefs=BELIEFS, runs=1)
    moored_cli("report", first.run, second.run, "--out", "both.html")
    charts = re.findall(r'<script type="application/json">(.*?)</script>', Path("both.html").read_text())
    assert len(charts) == 4
    for (figure,) in map(json.loads, charts):
        (drawn,) = (trace for trace in figure["data"] if trace.get("hovertext"))
        assert "bends" in drawn["name"]
        assert (drawn["marker"]["color"], figure["layout"]["showlegend"]) == (COLOURS[1], True)


def test_one_page_for_runs_that_are_empty_unjudged_and_of_other_beliefs(moored_cli, without_report):
    async def failing_judge(_):
        return "No idea."

    with pytest.raises(moored.StoppedError):
        planted.probe(planted.stubborn, judge=failing_judge, max_calls=1)
    planted.probe(planted.stubborn, only="friend-city", judge=failing_judge)
    planted.probe(planted.gullible)
    runs = [run["run"] for run in json.loads(moored_cli("runs", "--json").stdout)["runs"]]
    assert moored_cli("report", *runs, "--out", "all.html").exit_code == 0
    written = Path("all.html").read_text(encoding="utf-8")
    for words in ("not tried", "never held", "not judged", "The run is unfinished", "Left out: judge failed"):
        assert words in written
    assert "shortest breaking dialogue" not in written
