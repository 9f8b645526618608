"""Adding moored's hooks to an agent's settings, and taking them out, with everything else left as it is."""

import json
import re
import shlex
import sys
from pathlib import Path
from typing import Any

from moored.agents.git import Repository
from moored.agents.hooks.dialects import START_EVENT, dialect_of
from moored.agents.results import InstallResult
from moored.errors import InputError
from moored.files.text import read_text
from moored.files.writing import write_text

SNAPSHOT_SECONDS = 60
# Room for the runs before and after the work, a rerun, and the old tests on the new code.
VERDICT_SECONDS = 1500
_PORTABLE = "moored hooks run"
_OURS = re.compile(rf"(-m moored\.agents\.hooks|{_PORTABLE}) [\w-]+$")


def install(agent: str, start: Path | None = None) -> InstallResult:
    dialect = dialect_of(agent)
    path = Repository(start).root / dialect.settings_file
    settings = _read(path)
    # -P keeps the project's own modules from shadowing ours. Users keep this line, so the module stays put.
    command = shlex.join([sys.executable, "-P", "-m", "moored.agents.hooks", dialect.name])
    events = {
        START_EVENT: SNAPSHOT_SECONDS,
        dialect.prompt_event: SNAPSHOT_SECONDS,
        dialect.stop_event: VERDICT_SECONDS,
    }
    for event, seconds in events.items():
        groups = settings.setdefault("hooks", {}).setdefault(event, [])
        existing = [hook for group in groups for hook in group.get("hooks", []) if _is_ours(hook)]
        for hook in existing:
            if _PORTABLE not in hook["command"]:
                hook["command"] = command
        if not existing:
            timeout = seconds * dialect.timeout_units_per_second
            groups.append({"hooks": [{"type": "command", "command": command, "timeout": timeout}]})
    return _save(path, settings, dialect.name)


def uninstall(agent: str, start: Path | None = None) -> InstallResult:
    dialect = dialect_of(agent)
    path = Repository(start).root / dialect.settings_file
    settings = _read(path)
    for event, groups in _events(settings):
        for group in [group for group in groups if any(map(_is_ours, group.get("hooks", [])))]:
            group["hooks"] = [hook for hook in group["hooks"] if not _is_ours(hook)]
            if not group["hooks"]:
                groups.remove(group)
            if not groups:
                del settings["hooks"][event]
            if not settings["hooks"]:
                del settings["hooks"]
    return _save(path, settings, dialect.name)


def _is_ours(hook: dict[str, Any]) -> bool:
    return bool(_OURS.search(str(hook.get("command"))))


def _events(settings: dict[str, Any]) -> list[tuple[str, list[dict[str, Any]]]]:
    """Gemini CLI keeps switches beside the events, such as a list of disabled names."""
    return [
        (event, groups)
        for event, groups in settings.get("hooks", {}).items()
        if event[:1].isupper() or _is_list_of_objects(groups)
    ]


def _read(path: Path) -> dict[str, Any]:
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


def _save(path: Path, settings: dict[str, Any], agent: str) -> InstallResult:
    is_changed = settings != _read(path)
    if is_changed:
        write_text(path, json.dumps(settings, indent=2, ensure_ascii=False) + "\n")
    return {"agent": agent, "path": str(path), "changed": is_changed}
