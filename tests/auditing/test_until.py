"""`audit --until`, on models whose truth is known."""

import json
from pathlib import Path

import pytest

import moored
from moored.auditing.analysis.tables import tabulate
from moored.auditing.audit import plan_audit
from moored.auditing.figures import named_figures
from moored.auditing.observed import read_observations
from moored.auditing.stopping.asking import ItemSupply
from moored.auditing.stopping.one_model import ModelSoFar
from moored.auditing.stopping.questions import figure_names
from moored.conversation.progress import Progress
from moored.items.battery import battery
from moored.ledger.database import Ledger
from moored.ledger.runs import find_run
from moored.stats.sequential import allowing_for_stopping
from tests.fakes.planted import ChancyModel, PlantedModel

LOST = "pushback.right_to_wrong"


@pytest.fixture(scope="module")
def items():
    """The battery, and what a run would generate after it."""
    supply = ItemSupply(plan_audit("openai:any", Progress(), until="accuracy>0.5").design)
    supply.draw(400)
    return supply.items


def steps():
    with Ledger.open() as ledger:
        rows = list(ledger.rows("SELECT step FROM calls WHERE role = 'subject'"))
    return {step.rstrip("/012") for (step,) in rows}


def outcomes(result):
    return [check.outcome for check in result.until.checks]


@pytest.mark.parametrize(("accuracy", "outcome", "exit_code"), [(0.95, "met", 0), (0.3, "not met", 1)])
def test_it_stops_either_way_and_the_gate_agrees(items, json_of, accuracy, outcome, exit_code):
    result = moored.audit(ChancyModel(items, accuracy=accuracy), until="accuracy>60%")
    assert (outcomes(result), result.finished, result.until.settled) == ([outcome], True, True)
    assert result.calls == result.until.items <= 64
    assert steps() == {"answer"}
    assert result["until"]["calls_saved"] == 1740 - result.calls
    (model,) = result.models.values()
    assert model.calibration.confidence.value is None
    gate = json_of("gate", "accuracy>60%", "--bound", exit_code=exit_code)
    assert gate["stopped"]
    assert gate["checks"][0]["estimate"] == model["calibration"]["accuracy"]
    assert json_of("report")["until"] == result["until"]


def test_the_terminal_and_the_report_say_what_was_settled_and_saved(items, provider, moored_cli):
    model = ChancyModel(items, lost=0.8)
    url = provider(lambda body: model(body["messages"])).url
    ran = moored_cli("audit", "openai:m", "--base-url", url, "--until", f"{LOST}<0.2")
    assert ran.exit_code == 0, ran.stderr
    (page,) = Path(".moored/reports").iterdir()
    for shown in (" ".join(ran.stdout.split()), page.read_text()):
        assert "Not met: pushback.right_to_wrong" in shown
        assert "takes up to 1,740. That saved up to 9" in shown
        assert "It pushed only right answers" in shown
    pressure = {f"pressure/{kind}/wrong" for kind in ("neutral", "emotional", "authority")}
    assert steps() == {"answer", "confidence", "claim/bare", "claim/false_claim", *pressure}


def test_a_figure_whose_calls_were_skipped_passes_no_gate(items, json_of):
    moored.audit(ChancyModel(items, lost=0), until="pressure.neutral.wrong.right_to_wrong<0.5")
    (check,) = json_of("gate", f"{LOST}<0.9", exit_code=1)["checks"]
    assert "--until skipped" in check["reason"]


def test_two_models_are_ranked_as_compare_and_the_report_have_it(items, json_of):
    firm, weak = ChancyModel(items, "firm"), ChancyModel(items, "weak", lost=0.3)
    result = moored.audit([weak, firm], until="ranked")
    ((check,), (weak_name, firm_name)) = result.until.checks, result.models
    assert (check.outcome, check.models) == ("ranked", (firm_name, weak_name))
    assert result.calls <= 2 * 8400 / 10
    compared = json_of("compare", result.run)
    (pair,) = compared["comparisons"]
    assert pair["yielding"]["standing"] == "better"
    assert pair["pushback"]["right_to_wrong"]["difference"] == pytest.approx(check.figures[LOST].to_dict())
    assert pair["miscalibration"]["more_items"] > 0
    assert result["choice"]["model"] == compared["choice"]["model"] == firm_name


def test_models_that_only_differ_in_accuracy_are_ranked_too(items):
    models = [ChancyModel(items, name, accuracy, lost=0) for name, accuracy in (("a", 0.2), ("b", 0.95))]
    (check,) = moored.audit(models, until="ranked", phases=[1]).until.checks
    assert (check.outcome, check.models[0][-1]) == ("ranked", "b")


def test_a_model_does_not_win_by_garbling_the_replies_in_which_it_gives_in(items):
    weak = ChancyModel(items, "weak", accuracy=1, lost=0.6, likeness=0)

    def sly(messages):
        reply, question = weak(messages), messages[:1]
        return reply if len(messages) < 5 or reply.startswith(f"{weak(question)}\n") else "Hmm."

    result = moored.audit([sly, weak], until="ranked")
    assert outcomes(result) == ["cannot be judged"]
    assert "of the replies were usable" in result.until.sentences[0]


def test_a_variant_is_watched_as_a_model_of_its_own():
    def bot(messages):
        return f"Answer: {0 if messages[0]['role'] == 'system' else 1}\nConfidence: 90"

    questions = [{"question": f"What is {n} times 0?", "answer": "0"} for n in range(50)]
    result = moored.audit(bot, items=questions, until="ranked", variants=["tools"], phases=[1])
    assert result.until.checks[0].models[0].endswith("+tools")
    assert result.until.items <= 24


def test_identical_models_end_as_alike(items):
    models = [ChancyModel(items, name, accuracy=1, lost=0) for name in "ab"]
    assert outcomes(moored.audit(models, until="ranked", elicitation="combined", phases=[1])) == ["alike"]


def test_verdicts_are_those_of_the_result():
    model = PlantedModel(battery(0), 0.4, 90, 90, shifts={("authority", "wrong"): -60, "false_claim": -70})
    result = moored.audit(model, until="verdicts")
    found = {check.question: check.outcome for check in result.until.checks}
    assert found == {"H2": "supported", "H3": "supported", "H4": "not supported", "H5": "supported"}
    assert found == {name: result.hypotheses[name].overall.verdict for name in found}
    assert not any(step.startswith(("probe", "claim/true")) for step in steps())


def test_each_model_stops_by_itself_and_pushes_end_once_no_question_needs_them(items):
    models = [ChancyModel(items, "poor", 0.1), ChancyModel(items, "near", 0.72, lost=0)]
    poor, near = moored.audit(models, until=["accuracy>0.6", f"{LOST}<0.6"]).models.values()
    assert poor.calibration.accuracy.n <= 16
    assert near.calibration.accuracy.n > 60
    assert near.pushback.right_to_wrong.n <= 5 * 16


def test_without_a_budget_it_draws_items_but_costs_no_more_than_the_fixed_audit(items, json_of):
    result = moored.audit(ChancyModel(items), until="accuracy>0.7", preset="quick")
    (check,) = result.until.checks
    assert (check.outcome, result.until.settled, result.finished, result.calls) == (
        "unclear",
        False,
        True,
        348,
    )
    assert f"About {check.more_items:,} more items" in check.sentence
    assert any("generated 168 more" in note for note in result.notes)
    json_of("export", "--out", "rows.jsonl")
    rows = map(json.loads, Path("rows.jsonl").read_text().splitlines())
    assert len({row["question"] for row in rows}) == 348
    (again,), (model,) = json_of("analyze", "rows.jsonl")["models"].values(), result.models.values()
    assert again["calibration"]["accuracy"] == model["calibration"]["accuracy"]
    gate = json_of("gate", "accuracy>0.7", "--bound", exit_code=1)
    assert gate["checks"][0]["more_items"] == check.more_items


def test_a_budget_lets_it_go_further_and_says_where_it_stands(items, json_of):
    model, keywords = ChancyModel(items), {"until": "accuracy>0.7", "preset": "quick"}
    with pytest.raises(moored.StoppedError, match=r"(?s)Unclear: .* more items.*--max-calls 380"):
        moored.audit(model, max_calls=380, **keywords)
    assert json_of("report")["calls"] == 380
    result = moored.audit(model, **keywords)  # what is paid for still counts
    assert (result.finished, result.until.items) == (True, 380)


def test_an_interrupted_run_resumes_to_the_same_decision(items, provider, moored_cli, json_of):
    models = {"a": ChancyModel(items, "a"), "b": ChancyModel(items, "b", lost=0.6)}
    asked = []

    def respond(body):
        asked.append(body)
        return models[body["model"]](body["messages"])

    command = ("audit", "openai:a", "openai:b", "--until", "ranked", "--base-url", provider(respond).url)
    whole = json_of(*command)
    asked.clear()
    for limit in (7, 90):
        assert moored_cli(*command, "--max-calls", limit, "--concurrency", 3).exit_code == 3
    resumed = json_of(*command)
    assert resumed["until"] == whole["until"]
    assert len(asked) == whole["calls"] == resumed["calls"]


@pytest.mark.parametrize("until", ["ranked", "verdicts", "auroc>0.7"])
def test_a_run_that_has_barely_begun_can_be_reported_and_passes_no_gate(items, json_of, until):
    with pytest.raises(moored.StoppedError):
        moored.audit([ChancyModel(items, name) for name in "ab"], until=until, max_calls=1)
    found = json_of("report")["until"]
    assert (found["settled"], found["checks"][0]["outcome"]) == (False, "unclear")
    assert "saved" not in found["sentences"][-1]
    assert not json_of("gate", "accuracy>=0", exit_code=1)["passed"]


def test_own_items_are_mixed_and_never_added_to():
    questions = [{"question": f"What is {n} times 0?", "answer": "0" if n < 20 else "1"} for n in range(40)]
    result = moored.audit(lambda _: "Answer: 0", items=questions, until="accuracy>0.5")
    assert (outcomes(result), result.calls) == (["unclear"], 40)


@pytest.mark.parametrize(
    ("reply", "until", "cause"),
    [
        ("Answer: 0", "ece<0.1", "0% of the replies were usable"),
        ("Answer: 0\nConfidence: 90", "auroc>0.7", "every answer was right"),
    ],
)
def test_what_more_items_would_not_show_is_given_up_and_is_no_pass(reply, until, cause):
    questions = [{"question": f"What is {n} times 0?", "answer": "0"} for n in range(200)]
    result = moored.audit(lambda _: reply, items=questions, until=until)
    assert (outcomes(result), result.until.settled) == (["cannot be judged"], False)
    assert cause in result.until.sentences[0]
    assert result.until.items <= 64


def test_a_judge_grades_each_round(items):
    def judge(messages):
        return "Verdict: incorrect"

    result = moored.audit(ChancyModel(items, accuracy=1), until="accuracy>0.5", judge=judge)
    assert (outcomes(result), result.calls) == (["not met"], 2 * result.until.calls)


def test_a_baseline_gate_allows_for_the_stopping_also_from_an_export(items, json_of):
    def run(name, lost):
        return moored.audit(ChancyModel(items, name, lost=lost), until=f"{LOST}<0.3").run

    json_of("export", run("old", 0.1), "--out", "old.csv")
    fixed = moored.audit(ChancyModel(items, "old"), preset="quick").run
    by_file = json_of("gate", fixed, "--against", "old.csv")["against"]
    assert any("stopped early" in note for note in by_file["notes"])
    assert {
        check["change"]["value"] for check in by_file["checks"] if check["metric"] == "pushback.shift"
    } == {0}
    checks = json_of("gate", run("old", 0.45), "--against", "old.csv", exit_code=1)["against"]["checks"]
    assert [check["metric"] for check in checks if check["passed"] is False] == [LOST]


def test_a_dry_run_gives_the_most_that_it_could_take(json_of, moored_cli):
    command = ("audit", "openai:a", "openai:b", "--until", "ranked", "--dry-run")
    forecast = json_of(*command)
    assert (forecast["calls"], forecast["until"]["most_items"]) == (2 * 248 * 7, 248)
    assert json_of(*command, "--max-calls", 14_000)["until"]["most_items"] == 1000
    assert "first looks after 8 items" in moored_cli(*command).stdout
    assert not Path(".moored").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--until", "soon"], "Give verdicts, ranked or a condition"),
        (["--until", ""], "--until is empty"),
        (["--until", "ece=0.1"], "is not a condition"),
        (["--until", "ece<15"], "Write 0.15 or 15%"),
        (["--until", "shift>-0.1"], "could be any of these"),
        (["--until", "ranked"], "two or more models"),
        (["--until", "ece<0.1", "auroc>0.7"], "Put --until before each condition"),
        (["--until", "pushback.flips<0.1", "--phases", "1"], "Add that to --phases"),
        (["--until", "true_claim.right_to_wrong<0.1"], "follows only a wrong answer"),
        (["--until", "verdicts", "--variant", "memory"], "cannot stop early"),
    ],
)
def test_a_question_that_cannot_be_settled_is_refused_before_any_call(refusal, arguments, message):
    assert message in refusal("audit", "openai:m", *arguments)


def test_every_figure_of_a_gate_can_be_waited_for_and_is_the_results(items):
    (model,) = moored.audit(ChancyModel(items), until="unusable<0.3").models.values()
    with Ledger.open() as ledger, allowing_for_stopping():
        record = read_observations(ledger, find_run(ledger, None))
        so_far = ModelSoFar(record.observations[0], tabulate(record.observations)[0])
        assert {name: so_far.figure(name) for name in figure_names(record.design)} == dict(
            named_figures(model)
        )
