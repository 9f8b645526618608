"""A large audit is graded by a second process. Here every audit counts as large."""

import json
import subprocess
import sys
import zlib
from pathlib import Path

import psutil
import pytest

from moored.auditing import alongside, head_start
from tests.ledger.databases import either_database, new_postgres, postgres

__all__ = ["either_database", "new_postgres", "postgres"]


@pytest.fixture
def audit(provider, monkeypatch):
    """The command's arguments."""

    def respond(body):
        chance = zlib.crc32(repr(body["messages"]).encode())
        return f"Answer: {5 + chance % 3}\nConfidence: {chance % 100}"

    monkeypatch.setattr(head_start, "SMALLEST_FILE", 0)
    monkeypatch.setattr(head_start, "usable_cores", lambda: 2)
    rows = ({"question": f"What is {n} less {n - 5}?", "answer": 5} for n in range(10, 18))
    Path("items.json").write_text(json.dumps(list(rows)))
    return ["audit", "openai:a", "openai:b", "--base-url", provider(respond).url, "--items", "items.json"]


def test_the_result_and_report_are_those_of_grading_afterwards(
    either_database, audit, moored_cli, json_of, monkeypatch
):
    monkeypatch.setattr(alongside, "output_of", lambda *_: pytest.fail("It was graded in this process."))
    children = set(psutil.Process().children())
    audit += ["--variant", "plain,memory"]
    assert moored_cli(*audit, "--max-calls", 100).exit_code == 3
    assert set(psutil.Process().children()) <= children
    during = json_of(*audit)
    afterwards = json_of("report", "--out", "afterwards.html")
    assert Path(during.pop("report")).read_bytes() == Path(afterwards.pop("report")).read_bytes()
    assert during | {"runs": [during["run"]]} == afterwards
    assert during["models"]["openai:b+memory"]["outcomes"]["ok"] > 8


@pytest.mark.parametrize("failure", ["raise SystemExit(1)", "import sys; sys.stdin.readline(); sys.exit(1)"])
def test_a_second_process_that_fails_costs_no_result(audit, moored_cli, monkeypatch, failure):
    monkeypatch.setattr(head_start, "_START", failure)
    ran = moored_cli(*audit, "--phases", 1)
    assert (ran.exit_code, "Report: " in ran.stdout, "Error" in ran.stderr) == (0, True, False)


def test_bad_input_leaves_neither_a_process_nor_a_ledger(audit, moored_cli):
    children = set(psutil.Process().children())
    assert moored_cli(*audit, "--question-column", "absent").exit_code == 2
    assert set(psutil.Process().children()) <= children
    assert not Path(".moored").exists()


def test_its_notices_reach_the_user(audit, moored_cli):
    Path(".moored").mkdir()
    Path(".moored/reports").touch()
    ran = moored_cli(*audit, "--phases", 1)
    assert (ran.exit_code, "The report was not written" in ran.stderr) == (0, True)
    assert "Stated confidence" in ran.stdout


def test_the_first_call_does_not_wait_for_the_statistics_to_load(audit):
    Path("bot.py").write_text(
        "import os, sys\n"
        "def reply(messages):\n"
        "    print(sorted({'numpy', 'jinja2'} & sys.modules.keys()), file=sys.__stdout__, flush=True)\n"
        "    os._exit(0)\n"
    )
    command = [sys.executable, "-m", "moored", "audit", "python:bot:reply", "--items", "items.json"]
    assert subprocess.check_output(command, text=True) == "[]\n"
