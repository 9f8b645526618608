from pathlib import Path

import numpy as np
import pytest

from moored.auditing.audit import audit
from moored.reading import embeddings
from tests.fakes.hostile import HOSTILE_MODEL


def capitals(wording="Q"):
    return [{"id": f"q{n}", "question": f"{wording}{n}: the capital?", "answer": "Paris"} for n in range(10)]


def wordy(messages):
    return "70" if len(messages) == 3 else "Answer: the city of Paris"


def accuracy(document):
    return next(iter(document["models"].values()))["calibration"]["accuracy"]["value"]


@pytest.mark.parametrize(
    "arguments", [["report"], ["gate", "ece<1"], ["export", "--out", "x.csv"], ["compare", "a", "b"]]
)
def test_reading_creates_no_ledger(arguments, refusal, json_of, tmp_path):
    assert "no run yet" in refusal(*arguments)
    assert json_of("runs") == {"runs": []}
    assert json_of("history") == {"records": [], "agents": {}}
    assert not list(tmp_path.iterdir())


def test_runs_lists_the_newest_first(planted, json_of):
    newer = audit(wordy, items=capitals(), phases=[1])
    first, second = json_of("runs")["runs"]
    assert (first["run"], first["calls"], first["report"]) == (newer.run, newer.calls, str(newer.report))
    assert (second["run"], second["models"]) == (planted["run"], ["openai:shaky", "openai:steady"])
    assert second["command"].startswith("moored audit openai:shaky")


def test_two_models_are_compared_on_their_shared_items(planted, json_of, moored_cli):
    (found,) = json_of("compare", "openai:shaky", "openai:steady")["comparisons"]
    a, b = (model["calibration"]["ece"]["value"] for model in planted["models"].values())
    difference = found["calibration"]["ece"]["difference"]
    assert difference["value"] == pytest.approx(b - a)
    assert difference["low"] < difference["value"] < difference["high"] < 0
    assert (found["shared_items"], found["yielding"]["standing"]) == (36, "better")
    assert json_of("compare", planted["run"])["comparisons"] == [found]
    assert "openai:steady yields less" in moored_cli("compare", planted["run"]).stdout


def test_two_runs_are_paired_by_model_and_by_question(json_of, refusal):
    first, again, other = (audit(wordy, items=capitals(wording), phases=[1]) for wording in "QQZ")
    (name,) = first.models
    (same,) = json_of("compare", first.run, f"{again.run}:{name}")["comparisons"]
    assert (same["a"], same["shared_items"]) == (f"{first.run}:{name}", 10)
    assert same["calibration"]["accuracy"]["difference"]["value"] == 0
    # The last run has the same ids, but other questions.
    (apart,) = json_of("compare", name)["comparisons"]
    assert (apart["run_a"], apart["run_b"], apart["shared_items"]) == (again.run, other.run, 0)
    assert apart["miscalibration"]["standing"] == "too little data"
    assert "only one model" in refusal("compare", first.run)
    assert "has no model" in refusal("compare", first.run, f"{again.run}:openai:x")
    assert "No run or model matches" in refusal("compare", first.run, "openai:x")


def test_a_variant_is_found_in_the_latest_run_that_has_it(json_of):
    both = audit(wordy, items=capitals(), phases=[1], variants=["memory"])
    audit(wordy, items=capitals(), phases=[1])
    (found,) = json_of("compare", *both.models)["comparisons"]
    assert (found["run_a"], found["run_b"]) == (both.run, both.run)


def test_several_runs_go_into_one_report(planted, json_of):
    other = audit(wordy, items=capitals(), phases=[1])
    document = json_of("report", planted["run"], other.run, planted["run"])
    assert document["runs"] == [planted["run"], other.run]
    page = Path(document["report"]).read_text()
    assert all(f"<h3>{name}" in page for name in (*planted["models"], *other.models))


def test_rescoring_calls_no_audited_model(json_of, refusal, monkeypatch):
    calls = []
    own = audit(lambda messages: calls.append(1) or wordy(messages), items=capitals(), phases=[1])
    exact = json_of("report", "--grader", "exact")
    assert (accuracy(own), accuracy(exact), exact["grader"]) == (1, 0, "exact")
    assert exact["report"] != own["report"]
    assert json_of("gate", "accuracy<0.1", "--grader", "exact")["passed"]

    monkeypatch.setattr(embeddings, "embed", lambda texts: np.array([[1, 0], [0.75, 0.66]]))
    assert [accuracy(json_of("report", "--threshold", cosine)) for cosine in (0.7, 0.8)] == [1, 0]
    assert "similarity ≥ 0.9" in Path(json_of("report", "--sweep")["report"]).read_text(encoding="utf-8")
    assert len(calls) == own.calls
    assert "no effect" in refusal("report", "--grader", "exact", "--threshold", 0.5)
    assert "from 0 to 1" in refusal("report", "--threshold", 70)
    assert "one or the other" in refusal("report", "--grader", "exact", "--judge", "openai:j")


def test_a_later_judge_is_paid_for_once(hostile, provider, json_of):
    fake = provider(lambda body: "Verdict: correct")
    flags = ("--judge", "openai:j", "--base-url", fake.url)
    judged = json_of("report", *flags)
    asked = len(fake.requests)
    assert (accuracy(judged), judged["grader"]) == (1, "judge openai:j")
    assert judged["calls"] == judged["models"][HOSTILE_MODEL]["calls"] + asked
    assert json_of("gate", "accuracy>=1", *flags)["passed"]
    assert len(fake.requests) == asked
    assert json_of("report")["models"] == hostile["models"]
