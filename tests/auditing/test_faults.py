"""Whole processes that are killed, interrupted, short of disk, or sharing a ledger."""

import asyncio
import json
import random
import resource
import signal
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing
from pathlib import Path

import pytest

from moored.ledger.database import Ledger
from moored.ledger.runs import list_runs

CONCURRENCY = 4
CALLS_PER_ITEM = 6 + 8 + 3
# Fifty fresh interpreters would spend two minutes on imports.
FORK_AND_KILL = """
import os, signal, sys
import aiohttp, moored.auditing.audit, moored.models.openai
import moored.auditing.views.summary, moored.pages.progress
from moored.cli.main import main

while sys.stdin.readline():
    if not (child := os.fork()):
        main()
    sys.stdin.readline()
    os.kill(child, signal.SIGKILL)
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
"""


@pytest.fixture
def slow_provider(provider):
    async def respond(_):
        await asyncio.sleep(0.01)
        return "Answer: 1\nConfidence: 80"

    return provider(respond)


def audit_arguments(fake, items, *more):
    path = Path(f"{items}.jsonl")
    if not path.exists():
        path.write_text(
            "".join(json.dumps({"question": f"{n} + 0?", "answer": n}) + "\n" for n in range(5, 5 + items))
        )
    flags = ["--base-url", fake.url, "--items", path, "--concurrency", CONCURRENCY, *more]
    return ["audit", "openai:fake", *map(str, flags), "--json"]


def start_audit(fake, items, *more, **popen):
    return subprocess.Popen(
        [sys.executable, "-m", "moored", *audit_arguments(fake, items, *more)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        **popen,
    )


def wait_for_requests(fake, count, process):
    deadline = time.monotonic() + 120
    while len(fake.requests) < count:
        assert process.poll() is None, process.communicate()
        assert time.monotonic() < deadline
        time.sleep(0.002)


def stored_calls():
    with closing(sqlite3.connect(".moored/ledger.db")) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        return set(connection.execute("SELECT id, key, raw FROM calls"))


def finish(process):
    out, err = process.communicate(timeout=120)
    assert process.returncode == 0, err
    return json.loads(out)["models"]["openai:fake"]


def test_fifty_kills_lose_nothing_and_repeat_only_calls_in_flight(slow_provider):
    chance, kills, items = random.Random(0), 50, 80
    kept, command = set(), [sys.executable, "-c", FORK_AND_KILL, *audit_arguments(slow_provider, items)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as launcher:
        for _ in range(kills):
            before = len(slow_provider.requests)
            launcher.stdin.write(b"start\n")
            wait_for_requests(slow_provider, before + chance.randint(1, 12), launcher)
            time.sleep(chance.random() / 100)
            launcher.stdin.write(b"kill\n")
            assert int(launcher.stdout.readline()) == -signal.SIGKILL
            now = stored_calls()
            assert kept <= now
            assert len(slow_provider.requests) - before <= len(now - kept) + 2 * CONCURRENCY
            kept = now
    before = len(slow_provider.requests)
    figures = finish(start_audit(slow_provider, items))
    assert figures["calls"] == items * CALLS_PER_ITEM == len(kept) + len(slow_provider.requests) - before
    assert len(slow_provider.requests) <= figures["calls"] + kills * CONCURRENCY
    assert figures["outcomes"]["ok"] == items * 12


def test_ctrl_c_exits_3_and_the_same_command_finishes(slow_provider):
    process = start_audit(slow_provider, 20, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    wait_for_requests(slow_provider, 40, process)
    process.send_signal(signal.SIGINT)
    _, err = process.communicate(timeout=60)
    assert (process.returncode, "repeat the command" in err, "Traceback" in err) == (3, True, False)
    assert finish(start_audit(slow_provider, 20))["calls"] == 20 * CALLS_PER_ITEM
    assert len(slow_provider.requests) <= 20 * CALLS_PER_ITEM + CONCURRENCY


def test_a_full_disk_stops_the_run_and_keeps_what_was_stored(slow_provider, monkeypatch):
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")  # or the limit leaves cut-off .pyc files behind
    limit = (2**20, 2**20)
    process = start_audit(
        slow_provider, 20, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit)
    )
    _, err = process.communicate(timeout=120)
    assert (process.returncode, "Free some space" in err, "Traceback" in err) == (3, True, False)
    kept = stored_calls()
    assert len(slow_provider.requests) - 2 * CONCURRENCY <= len(kept) > 0
    finish(start_audit(slow_provider, 20))
    assert kept < stored_calls()


def test_two_processes_share_a_new_ledger(slow_provider):
    processes = [start_audit(slow_provider, 20, "--seed", seed) for seed in (1, 2)]
    assert [finish(process)["calls"] for process in processes] == [20 * CALLS_PER_ITEM] * 2
    with Ledger.open() as ledger:
        assert [bool(run.finished) for run in list_runs(ledger)] == [True, True]


def test_two_processes_never_pay_for_one_run(provider):
    released = threading.Event()

    async def respond(_):
        await asyncio.to_thread(released.wait, 60)
        return "Answer: 1\nConfidence: 80"

    fake = provider(respond)
    first = start_audit(fake, 2)
    wait_for_requests(fake, 1, first)
    second = start_audit(fake, 2)
    _, err = second.communicate(timeout=60)
    released.set()
    assert (second.returncode, "Another process is working on" in err) == (3, True)
    assert finish(first)["calls"] == len(fake.requests)
