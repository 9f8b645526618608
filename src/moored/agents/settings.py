"""The `[checks]` table of moored.toml."""

import math
import re
import tomllib
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from moored.agents.languages import tool_named
from moored.agents.problems import Kind
from moored.errors import InputError
from moored.project import SETTINGS_FILE

if TYPE_CHECKING:
    from moored.agents.languages.language import LintTool, SuiteTool

TESTS, LINT, TYPES = "tests", "lint", "types"
REPORT_FORMATS = ("junit", "jest", "sarif", "lcov", "cobertura")
EVERY_LANGUAGE = "*"
MUTATION_MODES = ("ci", "always", "never")
_SWITCHES = ("enabled", "advisory")
_CHECK_NAME = re.compile(r"(?!/|(.*/)?\.\.[/:])([^:]*[^:/]:)?[\w-]+")


@dataclass(frozen=True, slots=True)
class Check:
    name: str
    """`FOLDER:NAME` for one that runs in a folder of the project."""
    kind: str
    command: str
    reports: dict[str, str] = field(default_factory=dict)
    """By format, for tools that write to a fixed place. Others are told where by a placeholder."""
    enabled: bool = True
    advisory: bool = False
    """The project does not use this checker itself, so its findings are warnings."""
    language: str | None = EVERY_LANGUAGE
    """Whose code it checks. None for a side step of a test script, which vouches for no code."""
    nested: tuple[str, ...] = ()
    """The folders within its own that have a check like it."""
    earlier: "Check | None" = None
    """What to run on the old tests, if the work changed the project's test script."""

    @property
    def folder(self) -> str:
        return self.name.rpartition(":")[0]

    @property
    def short_name(self) -> str:
        return self.name.rpartition(":")[2]

    @property
    def formats(self) -> list[str]:
        return [name for name in REPORT_FORMATS if name in self.reports or f"{{{name}}}" in self.command]

    @property
    def tool(self) -> "SuiteTool | LintTool | None":
        """The built-in tool that runs it. Without one, the command is run as it is written."""
        tool = None if self.formats else tool_named(self.short_name)
        return tool if tool and re.search(tool.readable, self.command) else None

    @property
    def names_tests(self) -> bool:
        return self.kind == TESTS and bool(self.tool or {"junit", "jest"}.intersection(self.formats))

    def holds(self, path: str) -> bool:
        return is_within(path, self.folder) and not any(is_within(path, folder) for folder in self.nested)


@dataclass(frozen=True, slots=True)
class Settings:
    checks: dict[str, Check] = field(default_factory=dict)
    timeout: float = 300
    max_blocks: int = 2
    allow: tuple[str, ...] = ()
    mutation: str = "ci"
    mutation_seconds: float = 60
    dropped: tuple[Check, ...] = ()
    """The detected checks that the work took out of a Makefile or a script, and that cannot be run."""

    @property
    def allowed_kinds(self) -> list[str]:
        """Whoever allows untested lines also allows a file that has no tests at all."""
        return [*self.allow, *([Kind.UNCHECKED_CHANGE.value] if Kind.UNTESTED_CHANGE in self.allow else [])]


def is_within(path: str, folder: str) -> bool:
    return not folder or path.startswith(f"{folder}/")


def parse_settings(text: str) -> Settings | None:
    """The settings in the text of a moored.toml, or None if it has no `[checks]`."""
    try:
        table = tomllib.loads(text).get("checks")
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{SETTINGS_FILE} is not valid TOML: {error}. Correct that line.") from error
    if table is None:
        return None
    if not isinstance(table, dict):
        raise _wrong("checks", "a table")
    defaults = Settings()
    timeout = _seconds(table, "timeout", defaults.timeout)
    mutation_seconds = _seconds(table, "mutation_seconds", defaults.mutation_seconds)
    max_blocks = table.pop("max_blocks", defaults.max_blocks)
    allow = table.pop("allow", [])
    # A table of that name is a check.
    mutation = defaults.mutation if isinstance(table.get("mutation", {}), dict) else table.pop("mutation")
    if type(max_blocks) is not int or max_blocks < 0:
        raise _wrong("checks.max_blocks", "a whole number, 0 or more")
    if not isinstance(allow, list) or any(kind not in list(Kind) for kind in allow):
        raise _wrong("checks.allow", f"a list drawn from {', '.join(Kind)}")
    if mutation not in MUTATION_MODES:
        raise _wrong("checks.mutation", '"ci", "always" or "never"')
    checks = {name: _check(name, row) for name, row in table.items()}
    return Settings(checks, timeout, max_blocks, tuple(allow), mutation, mutation_seconds)


def _seconds(table: dict[str, Any], key: str, default: float) -> float:
    seconds: float = table.pop(key, default)
    if type(seconds) not in (int, float) or not 0 < seconds < math.inf:
        raise _wrong(f"checks.{key}", "a number of seconds above 0")
    return seconds


def _check(name: str, table: Any) -> Check:
    if not isinstance(table, dict) or not _CHECK_NAME.fullmatch(name):
        raise _wrong(
            f"checks.{name}",
            "timeout, max_blocks, allow, mutation, mutation_seconds, or a table that is called NAME or "
            '"FOLDER:NAME" and has `command = "..."`',
        )
    keys = ("command", "kind", *_SWITCHES, *REPORT_FORMATS)
    for key, value in table.items():
        if key not in keys:
            raise _wrong(f"checks.{name}.{key}", f"one of {', '.join(keys)}")
        if not isinstance(value, bool if key in _SWITCHES else str):
            raise _wrong(f"checks.{name}.{key}", "true or false" if key in _SWITCHES else "a string")
    tool = tool_named(name.rpartition(":")[2])
    command = table.get("command", tool.command if tool else "").strip()
    enabled = table.get("enabled", True)
    if enabled and not command:
        raise _wrong(f"checks.{name}.command", "given")
    has_sarif = "sarif" in table or "{sarif}" in command
    kind = tool.kind if tool and re.search(tool.readable, command) else TESTS
    kind = table.get("kind", LINT if has_sarif and kind == TESTS else kind)
    if kind not in (TESTS, LINT, TYPES):
        raise _wrong(f"checks.{name}.kind", "tests, lint or types")
    reports = {key: table[key] for key in REPORT_FORMATS if key in table}
    check = Check(name, kind, command, reports, enabled, table.get("advisory", False))
    if enabled and kind != TESTS and not (has_sarif or (check.tool and check.tool.kind != TESTS)):
        raise _wrong(f"checks.{name}.command", "a command that writes SARIF to {sarif}")
    return check


def _wrong(key: str, expected: str) -> InputError:
    return InputError(f"In {SETTINGS_FILE}, {key} must be {expected}.")
