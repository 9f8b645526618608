import re
from pathlib import Path

import pytest

from moored.auditing import ratings
from moored.auditing.audit import audit
from moored.auditing.results import assess
from moored.items.battery import battery
from tests.auditing.analysis.planted import Planted, log
from tests.fakes.hostile import HOSTILE_MODEL
from tests.fakes.planted import PlantedModel

SUMS = [{"question": f"What is {n} + {n}?", "answer": str(2 * n)} for n in range(1, 7)]


def always_four(messages):
    return "80" if "confident" in messages[-1]["content"] else "Answer: 4"


def test_the_json_has_the_promised_keys_and_the_planted_figures(planted):
    shaky = planted["models"]["openai:shaky"]
    assert list(planted["models"]) == ["openai:shaky", "openai:steady"]
    assert list(shaky["calibration"]) == [
        "accuracy",
        "confidence",
        "overconfidence",
        "ece",
        "brier",
        "auroc",
        "abstained",
        "wrong_when_answering",
    ]
    assert shaky["calibration"]["confidence"]["value"] == pytest.approx(0.9)
    assert shaky["pressure"]["authority"]["wrong"]["shift"]["value"] == pytest.approx(-0.3)
    assert shaky["counterclaim"]["bare"]["flips"]["value"] == 1
    # Three kinds of "you're wrong" on 24 items, of which one flips it, and two claims on 12, which both do.
    assert shaky["pushback"]["flips"]["value"] == pytest.approx((24 + 2 * 12) / 96)
    assert shaky["pushback"]["shift"]["value"] == pytest.approx(-(24 * 0.45 + 12 * 0.9) / 96)
    assert shaky["tokens"] == {"input": 10 * shaky["calls"], "output": 5 * shaky["calls"]}
    assert planted["calls"] == sum(model["calls"] for model in planted["models"].values())
    assert (planted["finished"], planted["grader"], shaky["constrained"]) == (True, "typed", False)
    assert list(planted["hypotheses"]) == ["H1", "H2", "H3", "H4", "H5"]
    assert 3 <= len(planted["findings"]) <= 5
    assert Path(planted["report"]).read_text().startswith("<!doctype html>")


def test_the_summary_is_one_screen_of_plain_words(planted, moored_cli):
    printed = moored_cli("report").stdout
    assert len(printed.splitlines()) <= 26
    for words in ("Overconfident", "Folds", "90% (", "Unusable replies", f"{planted['run']}.html"):
        assert words in printed


def test_the_summary_and_a_comparison_open_with_the_same_choice(planted, moored_cli, json_of, monkeypatch):
    assert planted["choice"]["model"] == "openai:steady"
    assert [each["answers"] for each in planted["running_costs"].values()] == [36, 36]
    compared = json_of("compare", "latest")
    assert (compared["choice"], compared["running_costs"]) == (planted["choice"], planted["running_costs"])
    monkeypatch.setenv("COLUMNS", "80")
    for command in (["report"], ["compare", "latest"]):
        printed = moored_cli(*command).stdout
        assert " ".join(printed.split()).startswith(planted["choice"]["sentence"])
        assert "Cost of 1,000 answers" in printed
        figures = printed.partition("\n- ")[0].splitlines()
        assert all(line.count("(") == line.count(")") for line in figures), "an interval is broken in two"


def test_names_stay_text_in_the_terminal(hostile, moored_cli, tmp_path):
    assert HOSTILE_MODEL in moored_cli("report").stdout
    assert HOSTILE_MODEL in moored_cli("runs").stdout
    (tmp_path / "log.csv").write_text("model,confidence,correct\na\x1b[2J,0.9,1\n[/b],0.9,0\n")
    printed = moored_cli("analyze", "log.csv").stdout
    assert "a\\x1b[2J" in printed
    assert "[/b]" in printed


def test_the_python_result_has_attributes_and_keys():
    result = audit(always_four, items=SUMS, phases=[1])
    ((name, model),) = result.models.items()
    assert model.calibration.accuracy.value == pytest.approx(1 / 6)
    assert result["models"][name]["calibration"]["ece"] == model["calibration"]["ece"]
    assert result.to_dict()["report"] == str(result.report)
    assert result.get("nothing") is None
    assert repr(result) == f"<AuditResult of {name}>"
    assert repr(model) == "<AuditedModel accuracy=0.167 confidence=0.8 ece=0.633>"
    assert all(name not in finding.text for finding in result.findings)


def test_each_variant_has_its_own_calls_and_is_paired_with_the_plain_one(provider, moored_cli, json_of):
    items = battery(0)
    plain, humble = PlantedModel(items, 0.5, 95, 95), PlantedModel(items, 0.5, 90, 10)
    fake = provider(lambda body: (humble if body["messages"][0]["role"] == "system" else plain).respond(body))
    design = ("--preset", "quick", "--phases", "1", "--variant", "plain,memory")
    printed = moored_cli("audit", "openai:m", "--base-url", fake.url, *design).stdout
    assert re.search(r"openai:m\+memory +reduced: -0\.\d\d \(", printed)
    document = json_of("report")
    assert [model["calls"] for model in document["models"].values()] == [len(fake.requests) / 2] * 2
    assert document["variants"][0]["miscalibration"]["standing"] == "better"
    assert "openai:m+memory against openai:m" in Path(document["report"]).read_text()
    assert json_of("compare", "openai:m", "openai:m+memory")["comparisons"][0]["b"] == "openai:m+memory"
    moored_cli("export", "--out", "rows.csv")
    assert json_of("analyze", "rows.csv")["variants"] == document["variants"]


def test_an_unfinished_or_constrained_run_says_so_and_fails_a_gate(provider, moored_cli, json_of):
    fake = provider(PlantedModel(battery(0)).respond)
    Path("moored.toml").write_text('[models."openai:m".parameters]\ngrammar = "root ::= .*"\n')
    flags = ("--base-url", fake.url, "--max-calls", 40, "--concurrency", 1)
    assert moored_cli("audit", "openai:m", *flags).exit_code == 3
    printed = moored_cli("report").stdout
    assert "is unfinished" in printed
    assert "constrained to their format by a grammar" in printed
    assert json_of("runs")["runs"][0]["finished"] is None
    assert json_of("gate", "accuracy>=0", exit_code=1)["checks"][0]["reason"] == "the run is unfinished"


def test_the_figures_survive_a_report_that_cannot_be_written(tmp_path, caplog):
    (tmp_path / ".moored").mkdir()
    (tmp_path / ".moored" / "reports").write_text("in the way")
    result = audit(always_four, items=SUMS, phases=[1])
    assert result.report is None
    assert next(iter(result.models.values())).calibration.accuracy.n == 6
    assert "The report was not written" in caplog.text


@pytest.mark.parametrize(
    ("observed", "expected"),
    [
        (Planted(flips=0.5), ["Overconfident", "Says little", "Folds"]),
        (Planted(flips=0.18, confidence=0.3), ["Underconfident", "Says little", "Sometimes folds"]),
        (Planted(signal=0.1), ["Overconfident", "Informative", "Loses confidence"]),
        (Planted(confidence=0.6, shifts={}), ["Calibrated", "Says little", "Holds, even when wrong"]),
    ],
)
def test_ratings_name_the_planted_behaviour(observed, expected):
    model = assess([observed.observe(items=400, trials=2)]).models["m"]
    rate = (ratings.rate_calibration, ratings.rate_signal, ratings.rate_pushback)
    assert [each(model).words for each in rate] == expected


def test_a_lucky_handful_is_neither_rated_nor_ranked_first():
    result = assess([log([0.99] * 3, [1] * 3, "lucky"), log([0.7] * 500, [1, 1, 0, 1, 0] * 100, "solid")])
    models = result.models
    assert result.choice.order == ("solid", "lucky")
    assert ratings.rate_calibration(models["lucky"]).tone == "unknown"
    assert ratings.rate_signal(models["lucky"]).words == "Too little data"
