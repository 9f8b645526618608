import os
import time
from dataclasses import replace
from pathlib import Path

import pytest

from moored import Guard
from moored.ledger import agents, forgetting
from moored.ledger.database import Ledger
from moored.ledger.locks import sole_owner
from moored.ledger.tables import TABLES
from tests.ledger.databases import contents, write_released

pytestmark = pytest.mark.usefixtures("either_database")


def parrot(messages):
    return f"Answer: {messages[0]['content'][:200]}"


def holds(secret):
    """In any row, or anywhere in the bytes of any file."""
    files = [path for path in Path(os.environ["MOORED_HOME"]).rglob("*") if path.is_file()]
    return secret in repr(contents()).lower() or any(secret.encode() in f.read_bytes().lower() for f in files)


def test_an_answer_is_forgotten_and_its_neighbour_is_not(json_of):
    with Guard(parrot) as guard:
        plain, judged, _ = (guard.ask(f"Where does {name} live?") for name in ("zelda", "yorick", "xavier"))
        guard.feedback(judged.id, True, topic="yorick's parcel")
    assert all(map(holds, ("zelda", "yorick", "xavier")))
    forgotten = json_of("ledger", "forget", "--id", plain.id, "--id", judged.id)
    assert forgotten["deleted"] == {"guard_answers": 1, "calls": plain.calls + judged.calls}
    assert forgotten["blanked"] == {"guard_answers": 1, "guard_feedback": 1}
    assert list(map(holds, ("zelda", "yorick", "xavier"))) == [False, False, True]
    assert json_of("feedback", judged.id, "--wrong")["topics"] == [{"topic": None, "right": 0, "n": 1}]


def test_only_what_is_old_enough_goes_with_the_calls_that_gave_no_answer(json_of, monkeypatch):
    monkeypatch.setattr(forgetting, "_AT_ONCE", 3)
    with Guard(lambda messages: "" if "quentin" in str(messages) else parrot(messages)) as guard:
        for number in range(4):
            guard.ask(f"Where does zelda {number} live?")
        with pytest.raises(Exception, match="gave no answer"):
            guard.ask("Where does quentin live?")
        time.sleep(0.01)
        moment = time.time()
        guard.ask("Where does xavier live?")
        assert json_of("ledger", "forget", "--older-than", "30d")["deleted"] == {}
        assert forgetting.forget_before(moment).deleted["guard_answers"] == 4
        guard.ask("Is the guard still serving?")
    assert list(map(holds, ("zelda", "quentin", "xavier"))) == [False, False, True]


@pytest.fixture
def old_ledger(tmp_path, either_database, json_of):
    write_released(tmp_path, 1)
    if either_database:
        json_of("ledger", "copy", either_database)


@pytest.mark.usefixtures("old_ledger")
def test_by_age_no_table_keeps_any_text(json_of):
    json_of("report", "beliefs")
    assert forgetting.forget_before(time.time() + 10**9).reports
    for where in (None, Path(".moored/ledger.db")):
        for name, rows in contents(where).items():
            text = TABLES[name].text
            left = [row for row in rows if text and list(row[-len(text) :]) != list(text.values())]
            assert [row for row in left if (name, row[1]) != ("runs", "ask")] == [], name
    assert not holds("capital of")


@pytest.mark.usefixtures("old_ledger")
def test_a_run_goes_with_its_reports_and_a_record_with_its_notes(json_of, moored_cli):
    json_of("report", "beliefs")
    moored_cli("report", "beliefs", "audit-6f1d1303")
    (record,) = json_of("history")["records"]
    said = moored_cli("ledger", "forget", "--id", "audit-6f1d1303", "--id", record["id"]).stdout
    assert "Forgot the run audit-6f1d1303" in said
    assert ["more" in path.name for path in Path(".moored/reports").iterdir()] == [False]
    assert [run["calls"] for run in json_of("runs")["runs"]] == [4, 3, 23]
    assert json_of("history")["records"] == contents()["agent_notes"] == []


@pytest.mark.usefixtures("old_ledger")
def test_a_run_in_use_is_kept():
    with Ledger.open() as ledger, sole_owner(ledger, "audit-21625922"):
        assert "audit-21625922 was kept" in forgetting.forget_before(time.time() + 10**9).warnings[0]
    assert len(contents()["calls"]) == 3


@pytest.mark.usefixtures("old_ledger")
def test_a_mistake_removes_nothing(moored_cli):
    before = contents()
    for arguments in (
        [],
        ["--id", ""],
        ["--id", "audit-6f1d1303", "--id", "audit"],
        ["--id", "87b4d933474a73a8-2"],
        ["--id", "%"],
        ["--id", "1", "--older-than", "1d"],
        *(["--older-than", age] for age in ("30", "3m", "-1d", "")),
    ):
        assert moored_cli("ledger", "forget", *arguments).exit_code == 2, arguments
    assert contents() == before


def test_the_setting_stores_no_text(monkeypatch, moored_cli):
    monkeypatch.setenv("MOORED_STORE_TEXT", "false")
    with Guard(parrot, system="You serve zelda.") as guard:
        answer = guard.ask("Where does zelda live?")
        assert "zelda" in answer.answer
        assert guard.feedback(answer.id, True).topics[0].n == 1
    with Ledger.local() as local:
        record = agents.start_record(
            local, agents.Worker("/", "a"), "head", "", preflight={"reasoning": "zelda"}
        )
        agents.update_record(local, replace(record, state={"declared": {"a1": "zelda"}}))
        agents.resolve_note(local, agents.add_note(local, record.id, "unknown", "zelda"), "zelda")
    Path("bot.py").write_text('def reply(messages):\n    return "Answer: Hyrule"\n')
    Path("q.csv").write_text("question,answer\nWhere does zelda live?,Hyrule\n")
    refused = moored_cli("audit", "python:bot:reply", "--items", "q.csv")
    assert (refused.exit_code, "MOORED_STORE_TEXT" in refused.stderr) == (2, True)
    assert len(contents()["calls"]) == answer.calls
    assert not holds("zelda")
    monkeypatch.setenv("MOORED_STORE_TEXT", "flase")
    assert moored_cli("runs").exit_code == 2
