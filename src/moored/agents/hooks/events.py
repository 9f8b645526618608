"""Answering a hook's event. Whatever goes wrong here, the agent goes on and the user is told."""

import json
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

from moored.agents.hooks.dialects import START_EVENT, Dialect, dialect_of
from moored.agents.payload import MAX_INPUT_BYTES
from moored.agents.records import DEFAULT_AGENT, PREFLIGHT, AgentSession
from moored.agents.snapshot import take_snapshot
from moored.errors import InputError, MooredError
from moored.ledger import agents as store
from moored.ledger.agent_documents import WorkState
from moored.ledger.agents import WorkRecord

_BRIEFING = (
    "moored has taken a snapshot of this checkout. When you stop, it runs the project's checks and holds "
    "your last message against them. If something still fails, or you removed or skipped a test, say so."
)


def run_hook(agent: str, stdin: bytes) -> str:
    """The JSON to print. It never raises, because a hook that exits with code 2 blocks the agent."""
    try:
        reply = _answer(dialect_of(agent), _event(stdin))
    except (Exception, KeyboardInterrupt) as error:
        cause = str(error) if isinstance(error, MooredError) else repr(error)
        reply = {"systemMessage": f"moored could not check this turn, so it is unverified: {cause}"}
    return json.dumps(reply) + "\n"


def _event(stdin: bytes) -> dict[str, Any]:
    if len(stdin) > MAX_INPUT_BYTES:
        raise InputError(f"the hook's input is over {MAX_INPUT_BYTES >> 20} MB.")
    try:
        event = json.loads(stdin)
    except ValueError as error:
        raise InputError(f"the hook's input is not valid JSON ({error}).") from error
    if not isinstance(event, dict) or "hook_event_name" not in event:
        raise InputError("the hook's input has no hook_event_name.")
    return event


def _answer(dialect: Dialect, event: dict[str, Any]) -> dict[str, Any]:
    name = event["hook_event_name"]
    if name not in (START_EVENT, dialect.prompt_event, dialect.stop_event):
        return {}
    folder = Path(event["cwd"]) if event.get("cwd") else None
    with AgentSession(dialect.name, str(event.get("session_id", "")), start=folder, by_hook=True) as work:
        if name == dialect.stop_event:
            return _stop(work, dialect, event)
        is_first = _begin(work, is_prompt=name != START_EVENT)
        context = _context(work, is_first or name == START_EVENT)
        return (
            {"hookSpecificOutput": {"hookEventName": name, "additionalContext": context}} if context else {}
        )


def _begin(work: AgentSession, *, is_prompt: bool) -> bool:
    """Take the snapshot, unless unchecked or broken work is still open. Says whether the session is new."""
    record = work.own_record()
    if record and record.is_open and record.active_at is not None:
        store.update_record(work.ledger, replace(record, active_at=time.time()))
        return False
    # Until a prompt arrives, edits are the user's own.
    tree = take_snapshot(work.repository)
    if record and record.is_open:
        now = time.time()
        moved = replace(record, base_tree=tree, started_at=now, active_at=now if is_prompt else None)
        store.update_record(work.ledger, moved)
    else:
        store.start_record(work.ledger, work.worker, PREFLIGHT, tree, active=is_prompt)
    return record is None


def _context(work: AgentSession, is_new_session: bool) -> str:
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


def _stop(work: AgentSession, dialect: Dialect, event: dict[str, Any]) -> dict[str, Any]:
    after = take_snapshot(work.repository)
    record = work.open_record()
    if after == record.base_tree and record.result is None:
        store.update_record(work.ledger, replace(record, active_at=None))
        return {}
    from moored.agents.hooks.verdict import verdict

    message = event.get(dialect.message_field)
    try:
        decided = verdict(work, record, after, message if isinstance(message, str) else "")
    except MooredError:
        # Otherwise a fault in the snapshot, such as a mistyped moored.toml, would outlast its repair.
        _move_on(work, record, after)
        raise
    if decided.stays_open:
        store.update_record(work.ledger, decided.record)
    else:
        _move_on(work, decided.record, after)
    if decided.reason:
        return {"decision": dialect.refusal, "reason": decided.reason}
    return {"systemMessage": decided.warning} if decided.warning else {}


def _move_on(work: AgentSession, record: WorkRecord, after: str) -> None:
    """Close the record. The next turn is measured from here."""
    ledger, state = work.ledger, WorkState(told=record.state.get("told", ""))
    with ledger.transaction():
        store.update_record(ledger, replace(record, finished_at=time.time(), after_tree=after))
        store.start_record(ledger, work.worker, PREFLIGHT, after, state=state, active=False)
