import asyncio
import json
import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import pytest

from moored.errors import InputError, StoppedError
from moored.ledger import agents
from moored.ledger.database import Ledger
from moored.ledger.locks import sole_owner
from moored.ledger.runs import list_runs
from tests.fakes.provider import completion
from tests.ledger.databases import contents, disconnect, write_released


@pytest.fixture
def closed_port():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        yield unused.getsockname()[1]


@pytest.mark.parametrize(
    ("address", "said"),
    [
        (
            "postgresql://ann:hunter2@127.0.0.1:PORT/db",
            "Cannot connect to the ledger at postgresql://ann@127",
        ),
        ("postgres://127.0.0.1:PORT/db?password=hunter2", "Cannot connect"),
        ("postgresql://hunter2:hunter2@127.0.0.1:PORT/db", "Cannot connect"),
        ("postgresql://ann:x@hunter2@127.0.0.1:PORT/db", "percent-encoded"),
        ("postgresql://ann:12/hunter2@127.0.0.1:PORT/db", "percent-encoded"),
        ("postgresql://ann:%hunter2@127.0.0.1:PORT/db", "percent-encoded"),
        ("postgresql://ann:hunter2@[::1/db", "cannot be read"),
        ("postgresql://ann:hunter2/db", "cannot be read"),
        ("postgresql://ann:hunter2@127.0.0.1:PORT/db?pasword=hunter2", "cannot be read"),
        ("mysql://ann:hunter2@127.0.0.1:PORT/db", "must have the form"),
        ("host=127.0.0.1 password=hunter2", "must have the form"),
    ],
)
def test_a_wrong_address_is_explained_without_its_password(
    moored_cli, monkeypatch, closed_port, address, said
):
    address = address.replace("PORT", str(closed_port))
    copied = moored_cli("ledger", "copy", address)
    monkeypatch.setenv("MOORED_LEDGER", address)
    for result in (copied, moored_cli("runs")):
        assert (result.exit_code, said in result.stderr, "hunter2" in result.output) == (2, True, False)


def test_a_wrong_password_is_named_and_not_shown(postgres, moored_cli, monkeypatch):
    if not (password := urlsplit(postgres).password):
        pytest.skip("the server asks for no password")
    monkeypatch.setenv("MOORED_LEDGER", postgres.replace(password, "hunter2"))
    result = moored_cli("runs")
    assert (result.exit_code, "hunter2" in result.output) == (2, False)
    assert "password authentication failed" in result.stderr


def test_another_programs_tables_are_left_alone(postgres):
    with psycopg.connect(postgres) as connection:
        connection.execute("CREATE TABLE runs (theirs int)")
    with pytest.raises(InputError, match="a database of its own"):
        Ledger.open()


def test_a_lost_connection_is_made_again_unless_it_held_a_lock_or_a_transaction(postgres):
    with Ledger.open() as ledger:
        for holding in (ledger.transaction(), sole_owner(ledger, "run")):
            disconnect(postgres)
            assert list_runs(ledger) == []
            with pytest.raises(StoppedError, match="unavailable"), holding:  # noqa: PT012
                disconnect(postgres)
                list_runs(ledger)
        assert list_runs(ledger) == []


def test_a_run_that_is_killed_on_one_machine_is_resumed_on_another(postgres, provider, tmp_path, monkeypatch):
    stalled = [True]

    async def respond(_):
        while stalled and len(fake.requests) > 6:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        return completion("Answer: 4\nConfidence: 90")

    fake = provider(respond)

    def audit(machine):
        (folder := tmp_path / machine).mkdir(exist_ok=True)
        (folder / "q.csv").write_text("question,answer\nWhat is 2+2?,4\nWhat is 1+3?,4\nWhat is 2+3?,5\n")
        monkeypatch.setenv("MOORED_HOME", str(folder / "home"))
        command = ["audit", "openai:fake", "--base-url", fake.url, "--items", "q.csv", "--concurrency", "1"]
        return subprocess.Popen(
            [sys.executable, "-m", "moored", *command, "--json"], cwd=folder, text=True, stdout=-1, stderr=-1
        )

    with audit("first") as first:
        while len(fake.requests) <= 6:
            assert first.poll() is None, first.communicate()
            time.sleep(0.01)
        refusal = audit("second").communicate()[1]
        first.kill()
    assert "Another process is working on" in refusal
    stalled.clear()
    out, err = audit("second").communicate()
    stored = contents()
    assert [run[0] for run in stored["runs"]] == [json.loads(out)["run"]], err
    assert len(fake.requests) == len(stored["calls"]) + 1


def test_agents_results_reach_the_team_when_it_can_be_reached(
    new_postgres, tmp_path, monkeypatch, closed_port
):
    write_released(tmp_path, 1)
    with Ledger.local() as local:
        (record,) = agents.judged_records(local, None, 10)
        agents.update_record(local, record)
        monkeypatch.setenv("MOORED_LEDGER", f"postgresql://127.0.0.1:{closed_port}/db")
        assert "will be sent to the team's ledger" in agents.share_records(local)
        monkeypatch.setenv("MOORED_LEDGER", new_postgres())
        assert agents.share_records(local) is None
        with Ledger.open() as team:
            assert agents.judged_records(team, None, 10) == [record]
            assert agents.judged_records(team, "another", 10) == []
        monkeypatch.setenv("MOORED_LEDGER", f"postgresql://127.0.0.1:{closed_port}/db")
        assert agents.share_records(local) is None, "nothing is left to send"


def test_the_idle_hook_never_calls_the_server(monkeypatch):
    subprocess.run(["git", "init", "-q"], check=True)
    Path("a.py").write_text("")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setenv("MOORED_LEDGER", f"postgresql://127.0.0.1:{silent.getsockname()[1]}/db")
        for event in ("SessionStart", "UserPromptSubmit", "Stop"):
            hook = subprocess.run(
                [sys.executable, "-X", "importtime", "-m", "moored.agents.hooks", "claude"],
                input=json.dumps({"hook_event_name": event, "session_id": "s"}),
                capture_output=True,
                text=True,
            )
            assert "psycopg" not in hook.stderr
        assert json.loads(hook.stdout) == {}
        silent.setblocking(False)
        with pytest.raises(BlockingIOError):
            silent.accept()
