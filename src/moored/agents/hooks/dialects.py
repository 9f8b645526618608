"""How the agents' hooks differ."""

import json
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from moored.errors import InputError

START, PROMPT, REPLY, STOP, END = "start", "prompt", "reply", "stop", "end"
Answer = dict[str, Any]


def _specific_output(event: str, text: str) -> Answer:
    return {"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}}


class Dialect(NamedTuple):
    name: str
    title: str
    settings_file: str
    events: dict[str, str]
    """By what moored does then, the agent's name for the event."""
    trust_step: str
    message_field: str = "last_assistant_message"
    send_back: Callable[[str], Answer] = lambda reason: {"decision": "block", "reason": reason}
    brief: Callable[[str, str], Answer] = _specific_output
    """From the event's name and a text, the answer that puts the text into the agent's context."""
    briefed_at: tuple[str, ...] = (START, PROMPT)
    warn: Callable[[str], Answer] = lambda text: {"systemMessage": text}
    entry: Callable[[str, int], Answer] = lambda command, seconds: {
        "hooks": [{"type": "command", "command": command, "timeout": seconds}]
    }
    """From a command and its time limit, an item of an event's list in the settings."""
    has_version: bool = False


_CLAUDE_EVENTS = {START: "SessionStart", PROMPT: "UserPromptSubmit", STOP: "Stop"}
DIALECTS = (
    Dialect(
        "claude",
        "Claude Code",
        ".claude/settings.json",
        _CLAUDE_EVENTS | {END: "SessionEnd"},
        "start `claude` here and accept its dialog about trusting the folder",
    ),
    Dialect(
        "codex",
        "Codex",
        ".codex/hooks.json",
        _CLAUDE_EVENTS,
        "start `codex` here, trust the project, then type /hooks and approve each of moored's",
    ),
    Dialect(
        "gemini",
        "Gemini CLI",
        ".gemini/settings.json",
        {START: "SessionStart", PROMPT: "BeforeAgent", STOP: "AfterAgent", END: "SessionEnd"},
        "start `gemini` here and trust the folder",
        message_field="prompt_response",
        send_back=lambda reason: {"decision": "deny", "reason": reason},
        entry=lambda command, seconds: {
            "hooks": [{"type": "command", "command": command, "timeout": seconds * 1000}]
        },
    ),
    Dialect(
        "cursor",
        "Cursor",
        ".cursor/hooks.json",
        {
            START: "sessionStart",
            PROMPT: "beforeSubmitPrompt",
            REPLY: "afterAgentResponse",
            STOP: "stop",
            END: "sessionEnd",
        },
        "open this folder in Cursor and trust the workspace",
        message_field="text",
        send_back=lambda reason: {"followup_message": reason},
        brief=lambda _, text: {"additional_context": text},
        briefed_at=(START,),
        entry=lambda command, seconds: {"command": command, "timeout": seconds},
        has_version=True,
    ),
    Dialect(
        "copilot",
        "Copilot CLI",
        ".github/hooks/moored.json",
        # With these names it says which event it is sending. With its own, it does not.
        _CLAUDE_EVENTS | {END: "SessionEnd"},
        "start `copilot` here and trust the folder",
        brief=lambda _, text: {"additionalContext": text},
        briefed_at=(START,),
        warn=lambda text: {"type": "progress", "message": text, "systemMessage": text},
        entry=lambda command, seconds: {"type": "command", "bash": command, "timeoutSec": seconds},
        has_version=True,
    ),
)
_ALIASES = {"claude-code": "claude", "codex-cli": "codex", "gemini-cli": "gemini", "copilot-cli": "copilot"}
_TRANSCRIPT_TAIL = 2**20


def dialect_of(agent: str) -> Dialect:
    for dialect in DIALECTS:
        if dialect.name == _ALIASES.get(agent.lower(), agent.lower()):
            return dialect
    raise InputError(f"There are no hooks for {agent!r}. Choose from {', '.join(d.name for d in DIALECTS)}.")


def speaker_of(installed_for: Dialect, event: dict[str, Any]) -> Dialect:
    """Cursor and Copilot CLI also run the hooks in Claude Code's settings."""
    if installed_for.name != "claude":
        return installed_for
    if "cursor_version" in event or "conversation_id" in event:
        return dialect_of("cursor")
    return dialect_of("copilot") if "timestamp" in event and "permission_mode" not in event else installed_for


def last_message(dialect: Dialect, event: dict[str, Any]) -> str:
    message = event.get(dialect.message_field)
    if dialect.name == "copilot" and not message:
        return _last_in_transcript(str(event.get("transcript_path")))
    return message if isinstance(message, str) else ""


def hides_warnings(dialect: Dialect, event: dict[str, Any]) -> bool:
    """`codex exec` does, and the first line of its transcript says that it is running."""
    if dialect.name == "codex":
        with (
            suppress(OSError, ValueError, LookupError, TypeError),
            Path(event["transcript_path"]).open("rb") as file,
        ):
            return bool(json.loads(file.readline())["payload"]["source"] == "exec")
    return False


def _last_in_transcript(path: str) -> str:
    try:
        with Path(path).open("rb") as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - _TRANSCRIPT_TAIL))
            lines = [line for line in file if b'"assistant.message"' in line]
        return str(json.loads(lines[-1])["data"]["content"])
    except (OSError, ValueError, LookupError, TypeError):
        return ""
