import asyncio
import threading
import time

import pytest

from moored.ledger import background
from moored.ledger.background import BackgroundLedger, DeferredCalls
from moored.ledger.calls import Role, Speaker, thread_calls
from moored.ledger.connection import LedgerAwayError
from moored.ledger.database import Ledger
from moored.ledger.runs import begin_run
from moored.models.base import Reply
from tests.ledger.databases import contents


def adding(name):
    return lambda ledger: ledger.execute(
        "INSERT INTO fitted_guards (name, stored, document) VALUES (?, 0, '') ON CONFLICT (name) DO NOTHING",
        [name],
    )


def names():
    return [row[0] for row in contents()["fitted_guards"]]


def run(work, patience=10.0):
    async def main():
        ledger = BackgroundLedger(Ledger.open(), patience)
        try:
            await work(ledger)
        finally:
            await ledger.close(10)
        return ledger

    return asyncio.run(main())


def test_a_refused_record_takes_no_other_with_it(either_database):
    async def work(ledger):
        for name in ("a", "lone \ud800", "b"):
            ledger.write(adding(name))
        ledger.write(lambda opened: opened.execute("INSERT INTO fitted_guards (name) VALUES ('no document')"))

    assert (run(work).lost, names()) == (2, ["a", "b"])


def test_writes_outlast_an_outage_and_the_backlog_is_bounded(either_database, monkeypatch):
    monkeypatch.setattr(background, "BACKLOG_CHARACTERS", 100_000)
    is_back = threading.Event()

    def flaky(opened):
        adding("first")(opened)
        if not is_back.is_set():
            raise LedgerAwayError("gone")

    async def work(ledger):
        ledger.write(flaky)
        with pytest.raises(LedgerAwayError, match="gone"):
            await ledger.call(lambda _: None)
        ledger.write(adding("second"))
        ledger.write(adding("too large"), 200_000)
        assert (ledger.backlog, str(ledger.trouble), names()) == (2, "gone", [])
        is_back.set()

    ledger = run(work)
    assert (ledger.lost, ledger.trouble, names()) == (1, None, ["first", "second"])


def test_nobody_waits_twice_for_a_ledger_that_hangs_and_a_call_given_up_is_not_made():
    release = threading.Event()

    async def work(ledger):
        ledger.write(lambda _: release.wait())
        with pytest.raises(LedgerAwayError, match="locked or slow"):
            await ledger.call(adding("given up"))
        started = time.monotonic()
        with pytest.raises(LedgerAwayError):
            await ledger.call(adding("refused"), seconds=60)
        assert time.monotonic() - started < 30
        release.set()

    run(work, patience=0.1)
    assert names() == []


def test_deferred_calls_form_the_same_tree(either_database):
    with Ledger.open() as ledger:
        speaker = Speaker(
            begin_run(ledger, "ask", {}, models=[], command=None, versions={})[0].id, Role.SUBJECT, "m"
        )

    async def work(ledger):
        calls, parent = DeferredCalls(ledger, lambda _: None), None
        for key in ("00a", "b/1/0", "00a", "c"):
            same = {
                "thread": "t",
                "step": "s",
                "messages": [],
                "reply": Reply(""),
                "cost": None,
                "seconds": 0,
            }
            parent = calls.store_call(speaker, key=key, parent=parent, **same).id

    run(work)
    with Ledger.open() as ledger:
        first, second, third = thread_calls(ledger, speaker, "t")
    assert (first.parent, second.parent, third.parent) == (None, first.id, first.id)
