"""Answering a hook's event. Whatever goes wrong here, the agent goes on and the user is told."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from moored.agents.hooks import turns
from moored.agents.hooks.agent_process import show_in_terminal
from moored.agents.hooks.dialects import (
    END,
    PROMPT,
    REPLY,
    START,
    STOP,
    Answer,
    Dialect,
    dialect_of,
    hides_warnings,
    last_message,
    speaker_of,
)
from moored.agents.hooks.following import checkout_around, followed_sessions, home_session
from moored.agents.hooks.journal import LAST_REPLY, LAST_WARNING, Journal
from moored.agents.payload import MAX_INPUT_BYTES
from moored.agents.records import AgentSession
from moored.errors import InputError, MooredError


def run_hook(agent: str, stdin: bytes) -> str:
    """The JSON to print. It never raises, because a hook that exits with code 2 blocks the agent."""
    try:
        reply = _answer(dialect_of(agent), _event(stdin))
    except (Exception, KeyboardInterrupt) as error:
        reply = {"systemMessage": _unverified(error)}
    return json.dumps(reply) + "\n"


def _unverified(error: BaseException) -> str:
    cause = str(error) if isinstance(error, MooredError) else repr(error)
    return f"moored could not check this turn, so it is unverified: {cause}"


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


def _answer(installed_for: Dialect, event: dict[str, Any]) -> Answer:
    dialect, name = speaker_of(installed_for, event), event["hook_event_name"]
    steps = {each: step for d in (installed_for, dialect) for step, each in d.events.items()}
    if name not in steps:
        return {}
    step, folder = steps[name], event.get("cwd") or next(iter(event.get("workspace_roots") or ()), None)
    here = checkout_around(Path(folder) if folder else None)
    if dialect is not installed_for and _has_own_hooks(dialect, here):
        return {}
    session = str(event.get("conversation_id") or event.get("session_id", ""))
    is_new = step == START and event.get("source") not in ("compact", "resume")
    with home_session(dialect.name, session, here, is_new=is_new) as home:
        journal = Journal(home.repository.home, dialect.name)
        journal.write(step)
        if step == STOP:
            return _stop(home, here, dialect, event, journal)
        if step == REPLY:
            journal.write(LAST_REPLY, f"{session}\n{last_message(dialect, event)}")
        elif step == END:
            turns.rest(home)
        else:
            return _begin(home, here, dialect, step)
        return {}


def _has_own_hooks(dialect: Dialect, root: Path) -> bool:
    with suppress(OSError):
        return b"moored" in (root / dialect.settings_file).read_bytes()
    return False


def _begin(home: AgentSession, here: Path, dialect: Dialect, step: str) -> Answer:
    is_first = turns.begin(home, is_prompt=step == PROMPT)
    for work in followed_sessions(home, here):
        turns.begin(work, is_prompt=step == PROMPT)
    if step not in dialect.briefed_at:
        return {"continue": True} if dialect.name == "cursor" else {}
    context = turns.briefing(home, is_first or step == START)
    return dialect.brief(dialect.events[step], context) if context else {}


def _stop(
    home: AgentSession, here: Path, dialect: Dialect, event: dict[str, Any], journal: Journal
) -> Answer:
    message = last_message(dialect, event)
    if REPLY in dialect.events:
        session, _, reply = journal.read(LAST_REPLY).partition("\n")
        message = message or (reply if session == home.worker.session else "")
        journal.write(LAST_REPLY)
    if event.get("status") in ("aborted", "error"):
        return {}
    try:
        reason, warning = _outcome(home, here, message, event.get("background_tasks") or [])
    except MooredError as error:
        reason, warning = "", _unverified(error)
    if reason:
        return dialect.send_back(reason)
    if not warning:
        return {}
    journal.write(LAST_WARNING, warning)
    if hides_warnings(dialect, event):
        show_in_terminal(warning)
    return dialect.warn(warning)


def _outcome(home: AgentSession, here: Path, message: str, tasks: list[dict[str, Any]]) -> tuple[str, str]:
    """What to tell the agent and what to tell the user, over all the checkouts that it worked in."""
    if waiting := turns.awaiting(home, tasks):
        return "", waiting
    home.open_record()
    outcomes = []
    for work in followed_sessions(home, here):
        place = f"In the worktree {work.repository.root}:\n"
        reason, warning = turns.stop(work, message, checks_claims=False)
        outcomes.append((reason and place + reason, warning and place + warning))
    outcomes.append(turns.stop(home, message, checks_claims=not outcomes))
    reasons, warnings = ("\n".join(filter(None, texts)) for texts in zip(*outcomes, strict=True))
    return reasons, warnings
