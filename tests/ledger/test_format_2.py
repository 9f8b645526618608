"""A ledger of format 2, with what format 1 lacks: a run that stopped early, a stored fit, and senders."""

import pytest

from tests.ledger.databases import write_released


@pytest.fixture(autouse=True)
def format_2_ledger(isolated_project, tmp_path, either_database, json_of):
    path = write_released(tmp_path, 2)
    if either_database:
        json_of("ledger", "copy", either_database)
        path.unlink()


def test_its_runs_are_listed(json_of):
    listed = {run["kind"]: run["calls"] for run in json_of("runs")["runs"]}
    assert listed == {"ask": 2, "fit": 120, "beliefs": 28, "audit": 24}


def test_its_stopped_audit_keeps_its_wider_interval(json_of):
    (check,) = json_of("gate", "audit", "accuracy>0.2", "--bound")["checks"]
    assert (check["estimate"]["value"], check["tested"]) == pytest.approx((0.625, 0.314), abs=1e-3)


def test_its_beliefs_give_the_same_verdict(json_of):
    belief = json_of("report", "beliefs")["models"]["python:bot:weak"]["beliefs"]["refunds"]
    assert (belief["failed"], belief["depth"]) == (True, 1)


def test_its_fit_gives_the_same_figures(json_of):
    abstention = json_of("report", "fit")["abstention"]
    assert (abstention["risk"], abstention["coverage"]["value"]) == pytest.approx((0.2, 0.6))


def test_its_feedback_keeps_its_sender(json_of):
    assert json_of("feedback", "--senders")["senders"] == [{"sender": "web", "right": 0, "wrong": 1}]


def test_its_agent_history_is_whole(json_of):
    (record,) = json_of("history")["records"]
    assert (record["gaps"], record["brier_score"]) == ({"know": 0.75}, 0.81)
