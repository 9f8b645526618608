import json
import os
import shutil
import sqlite3
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from moored.errors import InputError, StoppedError
from moored.ledger import mounts
from moored.ledger.calls import Role, Speaker, parameters_sent, store_call, thread_calls, threads
from moored.ledger.database import Ledger
from moored.ledger.locks import sole_owner
from moored.ledger.runs import begin_run, find_run, finish_run
from moored.models.base import Reply
from moored.outcome import Outcome
from tests.ledger.databases import write_released


def begin(ledger, design):
    return begin_run(ledger, "audit", design, models=["python:a:b"], command=None, versions={})[0]


@pytest.fixture
def path():
    with Ledger.open() as ledger:
        begin(ledger, {})
        return ledger.home / "ledger.db"


def test_a_newer_format_is_refused_and_left_alone(path, moored_cli):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = path.read_bytes()
    result = moored_cli("runs")
    assert (result.exit_code, path.read_bytes()) == (2, before)
    assert "format 99" in result.stderr
    assert "Upgrade moored" in result.stderr


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"not a database" * 100,
        lambda data: data[:5000],
        lambda data: data[:4096] + b"\xff" * (len(data) - 4096),
    ],
    ids=["foreign", "cut short", "overwritten"],
)
def test_a_damaged_ledger_is_named_and_left_alone(path, moored_cli, damage):
    path.write_bytes(damaged := damage(path.read_bytes()))
    result = moored_cli("runs")
    assert (result.exit_code, path.read_bytes()) == (2, damaged)
    assert "Restore a backup" in result.stderr


def test_only_an_unfinished_run_with_the_same_design_is_resumed(either_database):
    with Ledger.open() as ledger:
        first = begin(ledger, {"seed": 0})
        assert begin(ledger, {"seed": 0}).id == first.id != begin(ledger, {"seed": 1}).id
        finish_run(ledger, first.id)
        assert begin(ledger, {"seed": 0}).id != first.id
        assert find_run(ledger, first.id.removeprefix("audit-")[:6]).id == first.id
        with pytest.raises(InputError, match="3 runs match"):
            find_run(ledger, "audit")
        with pytest.raises(InputError, match="No run matches"):
            find_run(ledger, "'; DROP TABLE runs; --")


def test_the_ledger_is_at_the_projects_root_and_ignores_itself(tmp_path, monkeypatch):
    monkeypatch.delenv("MOORED_HOME")
    subprocess.run(["git", "init", "-q"], check=True)
    (tmp_path / "deep").mkdir()
    monkeypatch.chdir(tmp_path / "deep")
    with Ledger.open() as ledger:
        assert ledger.home == tmp_path.resolve() / ".moored"
    assert subprocess.check_output(["git", "status", "--porcelain"]) == b""


def store(ledger, run, thread, reply):
    speaker = Speaker(run.id, Role.SUBJECT, "m")
    asked = {"step": "s", "parent": None, "messages": [], "cost": None, "seconds": 0}
    return speaker, store_call(ledger, speaker, thread=thread, key="k", reply=reply, **asked)


def test_any_text_comes_back_as_it_was_and_in_the_same_order(either_database):
    texts = ["a\0b", "\uffff0", "\uffff\0\uffff", "100% 'sure'? $1 \\", "Z", "é", "🙂", "_"]
    with Ledger.open() as ledger:
        run = begin(ledger, {})
        for text in texts:
            speaker, _ = store(ledger, run, text.replace("\0", ""), Reply(text))
        found = [calls[0].reply.text for calls in threads(ledger, speaker)]
    assert found == sorted(texts, key=lambda text: text.replace("\0", ""))


def test_a_call_that_errored_is_replaced(either_database):
    with Ledger.open() as ledger:
        run = begin(ledger, {})
        store(ledger, run, "one", Reply("", Outcome.ERRORED))
        _, other = store(ledger, run, "two", Reply("b", sent={"seed": 1, "top_p": 1}))
        speaker, again = store(ledger, run, "one", Reply("a", sent={"seed": 22, "top_p": 1}))
        assert [(call.id, call.reply.text) for call in thread_calls(ledger, speaker, "one")] == [
            (again.id, "a")
        ]
        assert again.id > other.id
        assert parameters_sent(ledger, speaker) == [{"top_p": 1}]


def test_processes_that_begin_one_design_together_get_one_run(either_database):
    def begun(_):
        with Ledger.open() as ledger:
            return begin(ledger, {"seed": 0}).id

    with ThreadPoolExecutor(6) as pool:
        assert len(set(pool.map(begun, range(6)))) == 1


def test_a_run_has_one_owner_at_a_time(either_database):
    with Ledger.open() as first, Ledger.open() as second:
        with (
            sole_owner(first, "run"),
            sole_owner(second, "other"),
            pytest.raises(StoppedError, match="working on run"),
        ):
            sole_owner(second, "run").__enter__()
        with sole_owner(second, "run"):
            pass


def test_the_files_are_private(tmp_path):
    previous = os.umask(0o022)
    try:
        (tmp_path / "old").mkdir()
        with Ledger.open() as new, Ledger(write_released(tmp_path / "old", 1)):
            begin(new, {})
            modes = [stat.S_IMODE(each.stat().st_mode) for each in tmp_path.rglob("ledger.db*")]
    finally:
        os.umask(previous)
    assert modes == [0o600] * 6
    assert stat.S_IMODE(new.home.stat().st_mode) == 0o700


@pytest.mark.parametrize("state", ["format 1", "closed", "in use"])
def test_a_read_only_ledger_is_read(tmp_path, state):
    if os.geteuid() == 0 and not shutil.which("setpriv"):
        pytest.skip("root may write anywhere")
    as_a_reader = ["setpriv", "--bounding-set", "-dac_override"] if os.geteuid() == 0 else []
    path = write_released(tmp_path, 1)
    owner = None if state == "format 1" else Ledger(path)
    if state == "closed":
        owner.close()
    for each in path.parent.iterdir():
        each.chmod(0o444)
    path.parent.chmod(0o555)
    before = {each: each.read_bytes() for each in path.parent.glob("ledger.db") if state != "in use"}

    def moored(*arguments):
        return subprocess.run([*as_a_reader, sys.executable, "-m", "moored", *arguments], capture_output=True)

    assert len(json.loads(moored("runs", "--json").stdout)["runs"]) == 4
    refused = moored("feedback", "87b4d933474a73a8", "--wrong")
    assert (refused.returncode, b"Fix its permissions" in refused.stderr) == (2, True)
    assert before == {each: each.read_bytes() for each in before}
    path.parent.chmod(0o755)


@pytest.mark.parametrize(("kind", "warned"), [("nfs4", True), ("fuse.sshfs", True), ("ext4", False)])
def test_a_network_file_system_gets_a_warning(tmp_path, monkeypatch, caplog, kind, warned):
    monkeypatch.setenv("MOORED_HOME", str(tmp_path / "a share" / "home"))
    monkeypatch.setattr(mounts, "MOUNTS", tmp_path / "mounts")
    mounts.MOUNTS.write_text(f"x / cifs rw 0 0\nserver:/x {tmp_path.resolve()}/a\\040share {kind} rw 0 0\n")
    Ledger.open().close()
    assert (f"network file system ({kind})" in caplog.text, bool(caplog.text)) == (warned, warned)
