"""Adding moored's hooks to an agent's settings, and taking them out, with everything else left as it is."""

import json
import re
import shlex
import sys
from pathlib import Path
from typing import Any

from moored.agents.git import Repository
from moored.agents.hooks.dialects import DIALECTS, END, STOP, Dialect, dialect_of
from moored.agents.results import InstallResult
from moored.errors import InputError
from moored.files.text import read_text
from moored.files.writing import write_text

SNAPSHOT_SECONDS = 60
# At stop, room for the runs before and after the work, a rerun, and the tests crossed with the code.
_SECONDS = {STOP: 1500, END: 5}
_PORTABLE = "moored hooks run"
_OURS = re.compile(rf"(-m moored\.agents\.hooks|{_PORTABLE}) [\w-]+$")
Hook = dict[str, Any]


def install(agent: str, start: Path | None = None) -> InstallResult:
    dialect = dialect_of(agent)
    path = Repository(start).root / dialect.settings_file
    settings = read_settings(path)
    if dialect.has_version:
        settings.setdefault("version", 1)
    present = [command_of(hook) for event in dialect.events.values() for hook in our_hooks(settings, event)]
    # -P keeps the project's own modules from shadowing ours. Users keep this line, so the module stays put.
    command = shlex.join([sys.executable, "-P", "-m", "moored.agents.hooks", dialect.name])
    shared = next((each for each in present if _PORTABLE in each), command)
    for step, event in dialect.events.items():
        existing = our_hooks(settings, event)
        for hook in existing:
            if _PORTABLE not in command_of(hook):
                hook["bash" if "bash" in hook else "command"] = command
        if not existing:
            entry = dialect.entry(shared, _SECONDS.get(step, SNAPSHOT_SECONDS))
            settings.setdefault("hooks", {}).setdefault(event, []).append(entry)
    return _save(path, settings, dialect) | {"trust_step": dialect.trust_step}


def uninstall(agent: str, start: Path | None = None) -> InstallResult:
    dialect = dialect_of(agent)
    path = Repository(start).root / dialect.settings_file
    settings = read_settings(path)
    for event, entries in _events(settings):
        for entry in [entry for entry in entries if any(map(is_ours, hooks_in(entry)))]:
            if others := [hook for hook in hooks_in(entry) if not is_ours(hook)]:
                entry["hooks"] = others
            else:
                entries.remove(entry)
            if not entries:
                del settings["hooks"][event]
            if not settings["hooks"]:
                del settings["hooks"]
    if dialect.has_version and list(settings) == ["version"]:  # the agent would refuse a file with no hooks
        path.unlink()
        return {"agent": dialect.name, "path": str(path), "changed": True}
    return _save(path, settings, dialect)


def our_hooks(settings: dict[str, Any], event: str) -> list[Hook]:
    return [
        hook
        for entry in settings.get("hooks", {}).get(event, [])
        for hook in hooks_in(entry)
        if is_ours(hook)
    ]


def hooks_in(entry: dict[str, Any]) -> list[Hook]:
    """Some agents list hooks, and others groups of them."""
    hooks: list[Hook] = entry.get("hooks", [entry])
    return hooks


def command_of(hook: Hook) -> str:
    return str(hook.get("bash") or hook.get("command"))


def is_ours(hook: Hook) -> bool:
    return bool(_OURS.search(command_of(hook)))


def _events(settings: dict[str, Any]) -> list[tuple[str, list[dict[str, Any]]]]:
    """Gemini CLI keeps switches beside the events, such as a list of disabled names."""
    known = {event for dialect in DIALECTS for event in dialect.events.values()}
    return [
        (event, entries)
        for event, entries in settings.get("hooks", {}).items()
        if event[:1].isupper() or event in known or _is_list_of_objects(entries)
    ]


def read_settings(path: Path) -> dict[str, Any]:
    text = read_text(path) if path.exists() else ""
    try:
        settings = json.loads(text) if text.strip() else {}
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{path} is not plain JSON ({error}), so it was left alone. Correct it, or remove its comments."
        ) from error
    if not (
        isinstance(settings, dict)
        and isinstance(settings.get("hooks", {}), dict)
        and all(
            _is_list_of_objects(groups)
            and all(_is_list_of_objects(group.get("hooks", [])) for group in groups)
            for _, groups in _events(settings)
        )
    ):
        raise InputError(
            f'{path} was left alone: its "hooks" should map each event to a list of hook groups.'
        )
    return settings


def _is_list_of_objects(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def _save(path: Path, settings: dict[str, Any], dialect: Dialect) -> InstallResult:
    is_changed = settings != read_settings(path)
    if is_changed:
        write_text(path, json.dumps(settings, indent=2, ensure_ascii=False) + "\n")
    return {"agent": dialect.name, "path": str(path), "changed": is_changed}
