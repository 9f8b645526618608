"""`moored init`: writing down the detected checks."""

import json
from dataclasses import asdict
from pathlib import Path

from moored.agents.change import Change
from moored.agents.detection import settings_of
from moored.agents.git import Repository
from moored.agents.results import InitResult
from moored.agents.settings import Settings, parse_settings
from moored.agents.snapshot import take_snapshot
from moored.agents.tools.environment import Environment
from moored.files.text import read_text
from moored.files.writing import write_text
from moored.project import SETTINGS_FILE

_TEMPLATE = """\
[checks]
timeout = {timeout}  # seconds, for each run of a tool
max_blocks = {max_blocks}  # how often in a row a hook may send the agent back
allow = []  # kinds of problem that neither fail --strict nor block, such as "untested_change"
{checks}
# Any other tool: a command that writes {{junit}}, {{sarif}}, {{lcov}} or {{cobertura}}.
# [checks.go]
# command = "gotestsum --junitfile {{junit}}"
"""


def write_settings(start: Path | None = None) -> InitResult:
    """Append `[checks]` to moored.toml unless it is there already. The rest of the file is kept as it is."""
    repository = Repository(start)
    path = repository.root / SETTINGS_FILE
    text = read_text(path) if path.exists() else ""
    is_new = parse_settings(text) is None
    tree = take_snapshot(repository)
    settings = settings_of(Change(repository, tree, tree), tree, Environment(repository.root))
    if is_new:
        write_text(path, (text.rstrip("\n") + "\n\n" if text.strip() else "") + _as_toml(settings))
    return {"path": str(path), "written": is_new, "checks": [asdict(c) for c in settings.checks.values()]}


def _as_toml(settings: Settings) -> str:
    tables = "".join(
        f"\n[checks.{name}]\ncommand = {json.dumps(check.command, ensure_ascii=False)}\n"
        for name, check in settings.checks.items()
    )
    return _TEMPLATE.format(timeout=settings.timeout, max_blocks=settings.max_blocks, checks=tables)
