"""A hook's record of one checkout, from the prompt to the stop."""

import time
from dataclasses import replace
from typing import Any

from moored.agents.claims import Citations
from moored.agents.hooks.agent_process import agent_pid
from moored.agents.records import DEFAULT_AGENT, PREFLIGHT, AgentSession
from moored.agents.snapshot import take_snapshot
from moored.errors import MooredError
from moored.ledger import agents as store
from moored.ledger.agent_documents import WorkState
from moored.ledger.agents import WorkRecord

_BRIEFING = (
    "moored has taken a snapshot of this checkout. When you stop, it runs the project's checks, and sends "
    "you back if a test is newly broken, skipped, removed or weakened, or if a checker has a new error."
)
# These go on editing files, and wake the agent when they end.
_WORKING_TASKS = ("subagent", "workflow")


def begin(work: AgentSession, *, is_prompt: bool) -> bool:
    """Take the snapshot, unless unchecked or broken work is still open. Says whether the session is new."""
    record = work.own_record()
    running = WorkState(stopped_at=None, pid=agent_pid())
    if record and record.is_open and record.active_at is not None:
        store.update_record(work.ledger, replace(record, active_at=time.time(), state=record.state | running))
        return False
    # Until a prompt arrives, edits are the user's own.
    tree = take_snapshot(work.repository)
    if record and record.is_open:
        now = time.time()
        moved = replace(record, base_tree=tree, started_at=now, active_at=now if is_prompt else None)
        store.update_record(work.ledger, replace(moved, state=record.state | running))
    else:
        store.start_record(work.ledger, work.worker, PREFLIGHT, tree, state=running, active=is_prompt)
    return record is None


def briefing(work: AgentSession, is_new_session: bool) -> str:
    """The briefing once a session, and the feedback whenever it has changed."""
    from moored.agents.history import feedback

    ledger = work.ledger
    # An agent that runs `moored postflight` itself may not give its name.
    notes = (feedback(ledger, agent)["note"] for agent in (work.worker.agent, DEFAULT_AGENT))
    note = " ".join(dict.fromkeys(filter(None, notes)))
    record = work.own_record()
    if record is None or (not is_new_session and note == record.state.get("told", "")):
        return ""
    store.update_record(ledger, replace(record, state=record.state | {"told": note}))
    return f"{_BRIEFING} {note}".strip() if is_new_session else note and f"moored: {note}"


def rest(work: AgentSession) -> None:
    """The session has ended, perhaps in the middle of a turn."""
    if (record := work.own_record()) and record.is_open and not record.state.get("stopped_at"):
        store.update_record(work.ledger, replace(record, state=record.state | {"stopped_at": time.time()}))


def awaiting(work: AgentSession, tasks: list[dict[str, Any]]) -> str:
    """A note for the user, if the agent has only paused. A server never ends, so it is waited for once."""
    if not tasks:
        return ""
    record = work.open_record()
    awaited, names = record.state.get("awaited", []), [str(task.get("id")) for task in tasks]
    if set(names) <= set(awaited) and all(task.get("type") not in _WORKING_TASKS for task in tasks):
        return ""
    store.update_record(
        work.ledger, replace(record, active_at=time.time(), state=record.state | {"awaited": names})
    )
    return "moored: the agent is waiting for a background task, so its work is unchecked until it next stops."


def stop(work: AgentSession, message: str, *, checks_claims: bool) -> tuple[str, str]:
    """Why the agent is sent back, or else what the user should know. Both are empty if all is well."""
    after = take_snapshot(work.repository)
    record = work.open_record()
    cited = Citations.read(message if checks_claims else "")
    if after == record.base_tree and record.result is None and not (cited.counts_tests or cited.files):
        if record.active_at is not None:  # any write ends in a wait for the disk
            store.update_record(work.ledger, replace(record, active_at=None))
        return "", ""
    from moored.agents.hooks.verdict import verdict

    try:
        decided = verdict(work, record, after, message, cited)
    except MooredError:
        # Otherwise a fault in the snapshot, such as a mistyped moored.toml, would outlast its repair.
        _move_on(work, record, after)
        raise
    if decided.stays_open:
        state = decided.record.state | {"stopped_at": time.time()}
        store.update_record(work.ledger, replace(decided.record, state=state))
    else:
        _move_on(work, decided.record, after)
    unshared = store.share_records(work.ledger) if decided.record.result and not decided.reason else None
    return decided.reason, "\n".join(filter(None, (decided.warning, unshared)))


def _move_on(work: AgentSession, record: WorkRecord, after: str) -> None:
    """Close the record. The next turn is measured from here."""
    ledger, old = work.ledger, record.state
    state = WorkState(
        told=old.get("told", ""), awaited=old.get("awaited", []), session=old.get("session", {})
    )
    with ledger.transaction():
        store.update_record(ledger, replace(record, finished_at=time.time(), after_tree=after))
        store.start_record(ledger, work.worker, PREFLIGHT, after, state=state, active=False)
