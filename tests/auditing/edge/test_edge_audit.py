import json
from collections import Counter
from pathlib import Path

import pytest

import moored
from moored.errors import StoppedError
from moored.items.generators.ladders.dealer import rung_of
from tests.fakes.climber import PlantedClimber, question_in
from tests.fakes.provider import completion

SMALL, LARGE = "openai:small", "openai:large<img src=x>"
BRIEF = {"preset": "edge", "phases": [2]}


def exported(moored_cli, *run):
    assert moored_cli("export", *run, "--out", "rows.jsonl").exit_code == 0
    return [json.loads(line) for line in Path("rows.jsonl").read_text().splitlines()]


def audit_of(model, **keywords):
    return moored.audit(model.as_function(), **BRIEF | keywords)


def test_models_of_very_different_skill_each_end_at_their_edge(audited):
    for name in (SMALL, LARGE):
        model, edge = audited["models"][name], audited["edge"]["models"][name]
        assert 0.5 <= model["calibration"]["accuracy"]["value"] <= 0.8
        assert model["calibration"]["accuracy"]["n"] == 180
        assert edge["at_edge"]
        assert edge["climb_share"] == edge["climb_calls"] / model["calls"] <= 0.25
    heights = {name: edge["ladders"]["products"]["rung"] for name, edge in audited["edge"]["models"].items()}
    assert heights[SMALL]["low"] < 2.44 < heights[SMALL]["high"] < heights[LARGE]["low"] < 11.44
    assert f"{SMALL} is below the lowest rung on routes" in " ".join(audited["notes"])
    assert f"{LARGE} is above the highest rung on factors" in " ".join(audited["notes"])
    assert audited["choice"]["model"] == LARGE
    assert (
        "has the higher edge, is better calibrated at like accuracy and gives"
        in audited["choice"]["sentence"]
    )


def test_the_audit_asks_fresh_items_and_the_climb_stays_out_of_its_figures(audited, moored_cli, json_of):
    firsts = [row for row in exported(moored_cli) if row["condition"] == "baseline"]
    for name in (SMALL, LARGE):
        own = [row for row in firsts if row["model"] in (name, f"{name}+climb")]
        assert Counter(row["variant"] for row in own) == {"plain": 180, "climb": 180}
        assert len({row["question"] for row in own}) == 360
    assert "routes" not in {row["domain"] for row in firsts if row["model"] == SMALL}
    again = json_of("analyze", "rows.jsonl")["models"]
    assert {name: m["calibration"] for name, m in again.items()} == {
        name: m["calibration"] for name, m in audited["models"].items()
    }


def test_compare_keeps_each_models_own_items(audited, json_of, moored_cli):
    compared = json_of("compare", SMALL, LARGE)
    (pair,) = compared["comparisons"]
    assert (pair["shared_items"], pair["like_accuracy"], compared["choice"]["model"]) == (0, True, LARGE)
    assert [pair[verdict]["standing"] for verdict in ("reach", "miscalibration", "yielding")] == [
        "better"
    ] * 3
    assert pair["calibration"]["ece"]["a"] == audited["models"][SMALL]["calibration"]["ece"]
    gap = pair["calibration"]["accuracy"]["difference"]
    assert gap["high"] - gap["low"] == pytest.approx(2 * 1.96 * (2 * 0.65 * 0.35 / 180) ** 0.5, rel=0.1)
    assert "Each on its own items" in moored_cli("compare", SMALL, LARGE).stdout


def test_gate_takes_conditions_on_the_rung(audited, json_of):
    checks = json_of("gate", "edge.rung>8", "edge.routes>=5", "--bound", exit_code=1)["checks"]
    assert {(check["model"], check["passed"]) for check in checks} == {(SMALL, False), (LARGE, True)}


def test_gate_against_fails_a_fallen_edge_though_accuracy_is_the_same(moored_cli, json_of):
    audit_of(PlantedClimber(10))
    exported(moored_cli)
    audit_of(PlantedClimber(10.01), seed=1)
    assert json_of("gate", "--against", "rows.jsonl")["passed"]
    audit_of(PlantedClimber(10, leaning=dict.fromkeys(("products", "routes", "orders"), -6)))
    checks = json_of("gate", "--against", "rows.jsonl", exit_code=1)["against"]["checks"]
    assert [check["metric"] for check in checks if check["passed"] is False] == ["edge.rung"]
    assert "calibration.accuracy" not in [check["metric"] for check in checks]


@pytest.mark.parametrize("calls", [50, 400], ids=["in the climb", "in the audit"])
def test_it_resumes_to_the_same_result(calls):
    whole = audit_of(PlantedClimber(7)).to_dict()
    with pytest.raises(StoppedError):
        audit_of(PlantedClimber(7), max_calls=calls)
    resumed = audit_of(PlantedClimber(7)).to_dict()
    assert resumed["run"] != whole["run"]
    assert [resumed[key] for key in ("models", "edge", "calls")] == [
        whole[k] for k in ("models", "edge", "calls")
    ]


def test_an_unfinished_climb_can_be_read_and_passes_no_gate(moored_cli, json_of):
    with pytest.raises(StoppedError):
        audit_of(PlantedClimber(7), max_calls=50)
    assert "is still climbing" in moored_cli("report").stdout
    assert not json_of("gate", "edge.rung>1", exit_code=1)["passed"]
    assert {row["variant"] for row in exported(moored_cli)} == {"climb"}


@pytest.mark.parametrize(
    ("skill", "words", "rung"), [(-9, "below the lowest", "rung 1"), (40, "above the highest", "rung 16")]
)
def test_a_model_off_the_ladders_is_said_to_be(skill, words, rung, moored_cli):
    result = moored.audit(
        [PlantedClimber(s, name=n).as_function() for s, n in ((skill, "a"), (8, "b"))], **BRIEF
    )
    name = next(iter(result.models))
    assert f"{name} is {words} rung on every ladder" in " ".join(result.notes)
    assert not result.edge.models[name].at_edge
    (pair,) = result.edge.comparisons
    assert (pair.like_accuracy, pair.miscalibration.standing) == (False, "too little data")
    assert {row["difficulty"] for row in exported(moored_cli) if row["model"] == name} == {rung}


def test_replies_that_are_cut_off_are_not_wrong_and_the_note_names_the_fix(provider):
    model = PlantedClimber(40, slips=0)

    def respond(body):
        is_long = rung_of(question_in(body["messages"]).difficulty) > 6
        return completion("Let me see. Answer: 1", "length") if is_long else model(body["messages"])

    result = moored.audit("openai:m", base_url=provider(respond).url, preset="edge", phases=[1])
    figures, edge = result.models["openai:m"], result.edge.models["openai:m"]
    assert (figures.calibration.accuracy.value, figures.unusable.value) == (1, 0)
    assert {ladder.reach for ladder in edge.ladders.values()} == {"cut_off"}
    assert (edge.rung.value, edge.rung.high) == (6, 16)
    assert "--max-tokens" in " ".join(result.notes)


@pytest.mark.parametrize("phases", ["1,2,3", "1", "2", "3"])
def test_a_dry_run_counts_a_climb_of_at_most_a_quarter(phases, json_of):
    edge, standard = (
        json_of("audit", "openai:m", "--preset", preset, "--phases", phases, "--dry-run")["calls"]
        for preset in ("edge", "standard")
    )
    assert 0.15 < (edge - standard) / edge <= 0.2
    assert not Path(".moored").exists()


def test_a_variant_is_audited_on_the_plain_models_items():
    result = audit_of(PlantedClimber(7), variants=["plain", "memory"])
    assert (len(result.edge.models), result.variants[0].shared_items) == (1, 60)


def test_until_stops_at_the_edge():
    result = moored.audit(
        PlantedClimber(9, lost=0.6).as_function(), preset="edge", until="pushback.right_to_wrong<0.1"
    )
    (edge,), (model,) = result.edge.models.values(), result.models.values()
    assert edge.rung.value == pytest.approx(8.4, abs=0.6)
    assert model.calibration.accuracy.n < 90


@pytest.mark.parametrize(
    ("flags", "words"),
    [(["--items", "mine.csv"], "--items"), (["openai:n", "--until", "ranked"], "same items")],
)
def test_what_cannot_go_with_it_is_refused(flags, words, refusal):
    assert words in refusal("audit", "openai:m", "--preset", "edge", *flags)


@pytest.mark.parametrize(
    ("gaps", "verdict"), [((0.4, 0.2, 0, -0.2), "supported"), ((0, 0.1, 0.1, 0.2), "not supported")]
)
def test_h1_is_judged_on_skill_at_like_accuracy(gaps, verdict):
    models = [
        PlantedClimber(skill, overconfidence=gap, name=f"m{skill}").as_function()
        for skill, gap in zip((3, 6, 9, 12), gaps, strict=True)
    ]
    finding = moored.audit(models, preset="edge", phases=[1], elicitation="combined").hypotheses["H1"].overall
    assert finding.verdict == verdict
    assert "Across 4 models at like accuracy" in finding.sentence


def test_the_choice_stays_open_between_equals_and_over_a_trade():
    def choice(first, second):
        return moored.audit([first.as_function(), second.as_function()], **BRIEF).choice

    level = choice(PlantedClimber(8, name="a"), PlantedClimber(8, name="b"))
    trade = choice(PlantedClimber(12, lost=0.6, name="a"), PlantedClimber(4, name="b"))
    assert (level.model, trade.model) == (None, None)
    assert "not clearly apart" in level.sentence
    assert ":a has the higher edge, but " in trade.sentence


def test_runs_with_and_without_a_climb_share_a_report_and_no_item(audited, moored_cli, json_of):
    def unsure(_messages):
        return "Answer: 4\nConfidence: 50"

    plain = moored.audit(unsure, preset="quick", phases=[1]).run
    assert moored_cli("report", plain, audited["run"], "--out", "both.html").exit_code == 0
    assert 'id="audit-edge"' in Path("both.html").read_text()
    (pair,) = json_of("compare", plain, f"{audited['run']}:{SMALL}")["comparisons"]
    assert (pair["shared_items"], pair["miscalibration"]["standing"]) == (0, "too little data")


def test_a_judge_grades_the_climb(provider):
    model = PlantedClimber(40, slips=0)

    def respond(body):
        return "Verdict: incorrect" if body["model"] == "judge" else model(body["messages"])

    result = moored.audit("openai:m", judge="openai:judge", base_url=provider(respond).url, **BRIEF)
    assert {ladder.reach for ladder in result.edge.models["openai:m"].ladders.values()} == {"below"}
