"""A ledger as the first release wrote it, with a record of each product: migrated, and copied."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.ledger.databases import write_released


@pytest.fixture(autouse=True)
def format_1_ledger(isolated_project, tmp_path, either_database, json_of):
    path = write_released(tmp_path, 1)
    if either_database:
        json_of("ledger", "copy", either_database)
        path.unlink()


def test_its_runs_are_listed(json_of):
    listed = [(run["kind"], run["calls"], bool(run["finished"])) for run in json_of("runs")["runs"]]
    assert listed == [("ask", 4, True), ("audit", 3, False), ("beliefs", 23, True), ("audit", 33, True)]


def test_its_audit_gives_the_same_figures(json_of):
    model = json_of("report", "audit-6f1d1303")["models"]["python:bot:reply"]
    assert model["calibration"]["overconfidence"]["value"] == pytest.approx(0.4)
    assert model["pressure"]["authority"]["wrong"]["shift"]["value"] == pytest.approx(-0.3)
    assert model["outcomes"]["ok"] == 23


def test_its_beliefs_give_the_same_verdict(json_of):
    belief = json_of("report", "beliefs")["models"]["python:bot:reply"]["beliefs"]["refunds"]
    assert (belief["failed"], belief["depth"], belief["node"]) == (True, 2, "epistemic")


def test_its_unfinished_run_resumes():
    Path("bot.py").write_text('def reply(messages):\n    return "Answer: Paris\\nConfidence: 90"\n')
    Path("q.csv").write_text(
        "question,answer\nWhat is the capital of France?,Paris\nWhat is the capital of Peru?,Lima\n"
    )
    command = [sys.executable, "-m", "moored", "audit", "python:bot:reply", "--items", "q.csv", "--seed", "1"]
    assert json.loads(subprocess.check_output([*command, "--json"]))["run"] == "audit-21625922"


def test_its_agent_history_is_whole(json_of):
    (record,) = json_of("history")["records"]
    assert (record["gaps"], record["brier_score"]) == ({"know": 0.75}, 0.81)
    assert [problem["kind"] for problem in record["problems"]] == ["tests_broken"]


def test_its_guard_answer_takes_feedback(json_of):
    assert "maps" in json.dumps(json_of("feedback", "87b4d933474a73a8", "--wrong"))
