"""`moored init`: writing down the detected checks."""

import json
from pathlib import Path

from moored.agents.change import Change
from moored.agents.detection import settings_of
from moored.agents.git import Repository
from moored.agents.results import InitResult
from moored.agents.settings import Check, Settings, parse_settings
from moored.agents.snapshot import take_snapshot
from moored.files.text import read_text
from moored.files.writing import write_text
from moored.project import SETTINGS_FILE

_TEMPLATE = """\
[checks]
timeout = {timeout}  # seconds, for each run of a tool
max_blocks = {max_blocks}  # how often in a row a hook may send the agent back
allow = []  # kinds of problem that neither fail a gate nor block, such as "untested_change"
mutation = "{mutation}"  # when to try faults in the changed lines: "ci", "always" or "never"
{checks}
# Any other tool: a command that writes {{junit}}, {{sarif}}, {{lcov}} or {{cobertura}}.
# [checks.phpunit]
# command = "phpunit --log-junit {{junit}}"
"""


def write_settings(start: Path | None = None) -> InitResult:
    """Append `[checks]` to moored.toml unless it is there already. The rest of the file is kept as it is."""
    repository = Repository(start)
    path = repository.root / SETTINGS_FILE
    text = read_text(path) if path.exists() else ""
    is_new = parse_settings(text) is None
    tree = take_snapshot(repository)
    settings = settings_of(Change(repository, tree, tree), tree)
    if is_new:
        write_text(path, (text.rstrip("\n") + "\n\n" if text.strip() else "") + _as_toml(settings))
    keys = ("name", "kind", "command", "reports", "enabled", "advisory")
    checks = [{key: getattr(check, key) for key in keys} for check in settings.checks.values()]
    return {"path": str(path), "written": is_new, "checks": checks}


def _as_toml(settings: Settings) -> str:
    tables = "".join(map(_table, settings.checks.values()))
    return _TEMPLATE.format(
        timeout=settings.timeout, max_blocks=settings.max_blocks, mutation=settings.mutation, checks=tables
    )


def _table(check: Check) -> str:
    name = json.dumps(check.name, ensure_ascii=False) if check.folder else check.name
    values = {"command": check.command, **check.reports, **({"advisory": True} if check.advisory else {})}
    lines = (f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in values.items())
    return f"\n[checks.{name}]\n{''.join(lines)}"
