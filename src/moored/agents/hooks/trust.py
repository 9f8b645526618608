"""Whether an agent trusts a project's hook, read from the agent's own settings."""

import hashlib
import json
import os
import re
import tomllib
from pathlib import Path
from typing import Any

from moored.agents.git import Repository
from moored.agents.hooks.dialects import Dialect
from moored.agents.hooks.installation import is_ours

_CODEX_DEFAULT_SECONDS = 600


def is_trusted(dialect: Dialect, repository: Repository, settings: dict[str, Any], event: str) -> bool | None:
    """None where it cannot be told."""
    folders = [
        str(folder) for root in (repository.root, repository.main_root) for folder in (root, *root.parents)
    ]
    try:
        match dialect.name:
            case "claude":
                projects = _read(_home("CLAUDE_CONFIG_DIR", "") / ".claude.json").get("projects", {})
                return any(projects.get(folder, {}).get("hasTrustDialogAccepted") for folder in folders)
            case "codex":
                return _by_codex(repository, repository.root / dialect.settings_file, settings, event)
            case "gemini":
                return _by_gemini(folders)
            case "copilot":
                config = _read(_home("COPILOT_HOME", ".copilot") / "config.json")
                return any(
                    folder in config.get("trustedFolders", config.get("trusted_folders", ()))
                    for folder in folders
                )
    except (OSError, ValueError, TypeError, AttributeError):
        pass
    return None


def _by_codex(repository: Repository, file: Path, settings: dict[str, Any], event: str) -> bool:
    """Codex trusts each hook by a hash of its settings, so one that has been edited is skipped again."""
    config = _read(_home("CODEX_HOME", ".codex") / "config.toml")
    projects = (
        config.get("projects", {}).get(str(root), {})
        for root in (repository.root, repository.top, repository.main_root)
    )
    if config.get("features", {}).get("hooks") is False or all(
        p.get("trust_level") != "trusted" for p in projects
    ):
        return False
    label = re.sub(r"(?<=.)([A-Z])", r"_\1", event).lower()
    for place, group in enumerate(settings["hooks"][event]):
        for position, hook in enumerate(group.get("hooks", ())):
            state = config.get("hooks", {}).get("state", {}).get(f"{file}:{label}:{place}:{position}", {})
            identity = group | {
                "event_name": label,
                "hooks": [{"async": False, "timeout": _CODEX_DEFAULT_SECONDS} | hook],
            }
            text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
            if (
                is_ours(hook)
                and state.get("trusted_hash") == f"sha256:{hashlib.sha256(text.encode()).hexdigest()}"
            ):
                return state.get("enabled") is not False
    return False


def _by_gemini(folders: list[str]) -> bool:
    home = _home("GEMINI_CLI_HOME", "") / ".gemini"
    if _read(home / "settings.json").get("security", {}).get("folderTrust", {}).get("enabled") is False:
        return True
    rules = {
        str(Path(path).parent) if level == "TRUST_PARENT" else path: level
        for path, level in _read(home / "trustedFolders.json").items()
    }
    return next((rules[folder] != "DO_NOT_TRUST" for folder in folders if folder in rules), False)


def _home(variable: str, usual: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / usual)


def _read(path: Path) -> Any:
    text = path.read_text(encoding="utf-8-sig") if path.exists() else ""
    if path.suffix == ".toml":
        return tomllib.loads(text)
    return json.loads(re.sub(r"(?m)^\s*//.*", "", text) or "{}")
