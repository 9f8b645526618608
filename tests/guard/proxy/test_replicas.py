import json
import os
from contextlib import contextmanager

import pytest

from moored import Guard
from moored.guard.proxy import monitor
from moored.ledger.database import Ledger
from tests.guard.proxy.operating import eventually, give, health, metrics, send, trust_of
from tests.guard.quiz import KNOWN, NAME, gold, items, question
from tests.ledger.databases import contents, disconnect, either_database, new_postgres, postgres

__all__ = ["either_database", "new_postgres", "postgres"]


@pytest.fixture(autouse=True)
def quick_looks(monkeypatch):
    monkeypatch.setattr(monitor, "LOOK_SECONDS", 0.05)


@pytest.fixture
def replica(either_database, start, upstream):
    return lambda **keywords: start(base_url=upstream.url, **keywords).base_url


def test_replicas_share_answers_feedback_and_drift(fitted, replica):
    first, second = replica(), replica()
    for _ in range(10):
        trust = trust_of(first)
        assert give(second, trust["id"], False)[0] == 200
    assert send(second, "GET", f"/v1/trust/{trust['id']}") == (200, trust)
    later = trust_of(first)
    assert later["record"]["n"] == trust["record"]["n"] + 1
    assert later["warnings"][0].startswith("Drift")
    eventually(lambda: metrics(second)["moored_drift"] == 1)


def test_a_new_fit_is_picked_up_and_one_that_does_not_suit_is_not(
    either_database, replica, upstream, monkeypatch, tmp_path
):
    url = replica()
    assert trust_of(url)["decision"] == "uncalibrated"

    def fit(**keywords):
        with monkeypatch.context() as elsewhere:
            if either_database:
                elsewhere.setenv("MOORED_HOME", str(tmp_path / "another machine"))
            return Guard(NAME, base_url=upstream.url, effort="cheap", **keywords).fit(items(30)).guard

    path = fit()
    eventually(lambda: json.loads(path.read_text())["id"] in send(url, "GET", "/metrics")[1])
    assert path.is_relative_to(os.environ["MOORED_HOME"]) == (not either_database)
    fit(system="Be brief.")
    eventually(lambda: health(url) == (200, "degraded", ["fit"]))
    assert trust_of(url)["p_correct"] > 0.5


@contextmanager
def locked(address):
    with Ledger.open() as other, other.transaction():
        if address:
            other.execute("LOCK TABLE calls")
        yield


def test_answers_flow_while_the_ledger_is_locked_and_are_stored_afterwards(either_database, fitted, replica):
    url = replica(patience=0.3)
    with locked(either_database):
        answers = [trust_of(url) for _ in range(3)]
        assert all(each["p_correct"] > 0.5 and "not stored yet" in each["warnings"][0] for each in answers)
        assert health(url) == (200, "degraded", ["ledger"])
        assert send(url, "GET", "/health?strict")[0] == give(url, answers[0]["id"])[0] == 503
        assert metrics(url)["moored_ledger_up"] == 0
        if either_database:
            with Ledger.open() as ledger:  # ends the replica's connection in the middle of its commit
                ledger.execute(
                    "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE wait_event_type = 'Lock' "
                    "AND application_name = current_setting('application_name')"
                )
    eventually(lambda: health(url) == (200, "ok", []))
    stored = contents()
    assert [row[0] for row in stored["guard_answers"]] == sorted(each["id"] for each in answers)
    assert len(stored["calls"]) == sum(each["scoring_calls"] for each in answers)
    assert stored["guard_feedback"] == []


def test_a_replica_connects_again_by_itself(postgres, start, upstream):
    url = start(base_url=upstream.url).base_url
    answer_id = trust_of(url)["id"]
    disconnect(postgres)
    eventually(lambda: give(url, answer_id)[0] == 200)


def test_feedback_is_from_the_tokens_name_and_has_a_limit(replica, json_of):
    url = replica(named="web=web-token, desk=desk-token", policy={"feedback_per_minute": 4})
    answer_id = trust_of(url, token="web-token")["id"]
    assert give(url, answer_id, True, "desk-token")[1]["sender"] == "desk"
    assert give(url, answer_id, False, "web-token", sender="desk")[1]["sender"] == "web/desk"
    assert give(url, answer_id, False, "web-token", topic="x" * 30_000)[0] == 400
    for withdrawn in (1, 0):
        found = send(url, "DELETE", f"/v1/feedback/{answer_id}?sender=desk", token="web-token")
        assert found == (200, {"withdrawn": withdrawn})
    assert [give(url, answer_id, True, token)[0] for token in ("web-token", "desk-token", "x")] == [
        429,
        200,
        401,
    ]
    assert json_of("feedback", "--senders")["senders"] == [{"sender": "desk", "right": 1, "wrong": 0}]


def test_no_text_of_a_proxied_reply_is_stored_or_outlasts_forgetting(fitted, replica, monkeypatch, json_of):
    def stored_words():
        return [word for word in ("zelda", gold(KNOWN)) if word in repr(contents())]

    first = trust_of(replica(), f"I am zelda. {question(KNOWN)}")
    assert len(stored_words()) == 2
    json_of("ledger", "forget", "--id", first["id"])
    monkeypatch.setenv("MOORED_STORE_TEXT", "false")
    second = trust_of(url := replica(), f"I am zelda. {question(KNOWN)}")
    assert stored_words() == []
    found = send(url, "GET", f"/v1/trust/{second['id']}")[1]
    assert (found["p_correct"], found["decision"], found["answer"]) == (second["p_correct"], "answer", None)
    assert send(url, "GET", f"/v1/trust/{first['id']}")[0] == 404
