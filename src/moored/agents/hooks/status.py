"""`moored hooks status`: whether each hook is installed, is trusted, and has ever fired."""

import shlex
import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from moored.agents.git import Repository
from moored.agents.hooks.dialects import DIALECTS, STOP, Dialect
from moored.agents.hooks.installation import command_of, our_hooks, read_settings
from moored.agents.hooks.journal import LAST_WARNING, Journal
from moored.agents.hooks.trust import is_trusted
from moored.agents.results import AgentStatus, HookStatus, StatusResult
from moored.errors import InputError


def status(start: Path | None = None) -> StatusResult:
    repository = Repository(start)
    return {"agents": [_agent_status(dialect, repository) for dialect in DIALECTS]}


def _agent_status(dialect: Dialect, repository: Repository) -> AgentStatus:
    path, journal = repository.root / dialect.settings_file, Journal(repository.home, dialect.name)
    try:
        settings, fault = read_settings(path), None
    except InputError as error:
        settings, fault = {}, str(error)
    hooks: list[HookStatus] = []
    for step, event in dialect.events.items():
        is_installed, fired = bool(our_hooks(settings, event)), journal.written_at(step)
        hooks.append(
            {
                "event": event,
                "installed": is_installed,
                "trusted": is_trusted(dialect, repository, settings, event) if is_installed else None,
                "last_fired": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(fired)) if fired else None,
            }
        )
    return {
        "agent": dialect.name,
        "path": str(path),
        "hooks": hooks,
        "advice": fault or _advice(dialect, settings, hooks),
        "last_warning": journal.read(LAST_WARNING) or None,
    }


def _advice(dialect: Dialect, settings: dict[str, Any], hooks: list[HookStatus]) -> str | None:
    again = f"Run `moored hooks install {dialect.name}` again."
    if not any(hook["installed"] for hook in hooks):
        return None
    if settings.get("disableAllHooks") or settings.get("hooksConfig") == {"enabled": False}:
        return f"{dialect.settings_file} turns all hooks off."
    if not all(hook["installed"] for hook in hooks):
        return f"A hook is missing. {again}"
    with suppress(ValueError):  # a command that someone wrote by hand
        program = shlex.split(command_of(our_hooks(settings, dialect.events[STOP])[0]))[0]
        if program.startswith("/") and not shutil.which(program):
            return f"The hooks call {program}, which is not on this machine. {again}"
    if any(hook["trusted"] is False for hook in hooks):
        return f"{dialect.title} skips hooks that it does not trust: {dialect.trust_step}."
    if not any(hook["last_fired"] for hook in hooks):
        return f"No hook has fired yet. They apply from the next session of {dialect.title}."
    return None
