import asyncio

import pytest

from moored.ledger.calls import CallLog, Role, Speaker, thread_names
from moored.ledger.connection import RecordRefusedError
from moored.ledger.database import Ledger
from moored.ledger.runs import begin_run
from moored.models.base import Reply


@pytest.fixture
def log(either_database):
    with Ledger.open() as ledger:
        yield CallLog(ledger)


@pytest.fixture
def speaker(log):
    run, _ = begin_run(log.ledger, "audit", {}, models=["m"], command=None, versions={})
    return Speaker(run.id, Role.SUBJECT, "m")


def commit(log, speaker, thread):
    asked = {"key": "k", "step": "s", "parent": None, "messages": [], "cost": None, "seconds": 0}
    return asyncio.ensure_future(log.commit(speaker, {"thread": thread, "reply": Reply(thread), **asked}))


def test_each_reply_of_a_shared_commit_gets_its_own_id_and_is_visible_at_once(log, speaker):
    async def store():
        calls = await asyncio.gather(*(commit(log, speaker, thread) for thread in "abc"))
        with Ledger.open() as other:
            return calls, [tuple(row) for row in other.rows("SELECT id, text FROM calls ORDER BY id")]

    calls, stored = asyncio.run(store())
    assert stored == [(call.id, call.reply.text) for call in calls]
    assert len(stored) == 3


def test_a_refused_record_costs_no_other_reply(log, speaker):
    async def store():
        stranger = Speaker("no such run", Role.SUBJECT, "m")
        pending = [commit(log, speaker, "a"), commit(log, stranger, "b"), commit(log, speaker, "c")]
        return await asyncio.gather(*pending, return_exceptions=True)

    assert isinstance(asyncio.run(store())[1], RecordRefusedError)
    assert thread_names(log.ledger, speaker) == ["a", "c"]


def test_a_reply_is_kept_when_its_task_is_cancelled(log, speaker):
    async def store():
        task = commit(log, speaker, "a")
        await asyncio.sleep(0)
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task

    asyncio.run(store())
    assert thread_names(log.ledger, speaker) == ["a"]
