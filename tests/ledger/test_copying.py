import json
from pathlib import Path

import pytest

from moored import Guard
from moored.errors import StoppedError
from moored.ledger import copying
from moored.ledger.database import Ledger
from moored.ledger.feedback import tally
from moored.ledger.tables import TABLES
from tests.ledger.databases import contents, write_released

ANSWER = "87b4d933474a73a8"


@pytest.fixture
def source(tmp_path):
    return write_released(tmp_path, 1)


def readings(json_of, moored_cli):
    found = [json_of("runs"), json_of("history"), json_of("feedback", "--senders")]
    for run in ("audit-6f1d1303", "beliefs"):
        found.append(json_of("report", run, "--out", "report.html"))
        assert moored_cli("export", run, "--out", "rows.jsonl").exit_code == 0
        found += [Path("report.html").read_text(), Path("rows.jsonl").read_text()]
    return found


def test_a_copy_is_whole_gives_the_same_reports_and_can_be_repeated(
    source, new_postgres, json_of, moored_cli, monkeypatch
):
    target, before = new_postgres(), source.read_bytes()
    first = json_of("ledger", "copy", target)
    assert first["written"] == first["read"]
    assert source.read_bytes() == before
    assert set(json_of("ledger", "copy", target)["written"].values()) == {0}
    copied = contents(target)
    for name, rows in contents(source).items():
        assert copied[name] == rows or (TABLES[name].derived and not copied[name]), name
    from_file = readings(json_of, moored_cli)
    monkeypatch.setenv("MOORED_LEDGER", target)
    assert readings(json_of, moored_cli) == from_file


def test_one_server_is_copied_to_another(source, postgres, new_postgres, json_of):
    (source.parent / "guards").mkdir()
    (source.parent / "guards" / "model.json").write_text('{"format": 1}')
    (source.parent / "guards" / "cut.json").write_text('{"form')
    assert "cut.json was not copied" in json_of("ledger", "copy", postgres)["warnings"][0]
    json_of("ledger", "copy", other := new_postgres())
    assert contents(other) == contents(postgres)
    assert [row[0] for row in contents(other)["fitted_guards"]] == ["model.json"]


def test_a_copy_that_fails_leaves_nothing(source, new_postgres, monkeypatch):
    def fail(*_):
        raise StoppedError("gone")

    monkeypatch.setattr(copying, "_fit_files", fail)
    with pytest.raises(StoppedError):
        copying.copy_ledger(target := new_postgres())
    assert not any(contents(target).values())


def test_two_ledgers_join_and_the_later_feedback_stands(source, new_postgres, json_of, monkeypatch, tmp_path):
    json_of("ledger", "copy", target := new_postgres())
    monkeypatch.setenv("MOORED_HOME", str(tmp_path / "colleague"))
    with Guard(lambda messages: "Answer: Paris") as guard:
        calls = guard.ask("What is the capital of France?").calls
    assert json_of("ledger", "copy", target)["written"]["calls"] == calls
    monkeypatch.setenv("MOORED_HOME", str(source.parent))
    model = json_of("feedback", ANSWER, "--wrong", "--sender", "ann")["model"]
    monkeypatch.setenv("MOORED_LEDGER", target)
    json_of("ledger", "copy", target)
    with Ledger.open() as ledger:
        assert tally(ledger, model, None) == (0, 1)
        json_of("feedback", "--withdraw", "--sender", "ann")
        json_of("feedback", ANSWER, "--correct", "--sender", "bob")
        json_of("ledger", "copy", target)
        assert tally(ledger, model, None) == (1, 1)
    assert "ann" not in json.dumps(json_of("feedback", "--senders"))


def test_a_run_that_went_on_in_both_ledgers_is_not_mixed(source, new_postgres, json_of):
    json_of("ledger", "copy", target := new_postgres())
    for where, key in ((source, "here"), (target, "there")):
        with Ledger(where) as ledger:
            ledger.execute("UPDATE calls SET key = ? WHERE id = 1", [key])
    before = contents(target)
    assert "has gone on in both ledgers" in json_of("ledger", "copy", target)["warnings"][0]
    assert contents(target) == before
