"""Everything that the agent check does differently for each programming language."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from moored.agents import paths
from moored.agents.change import Change, FileChange
from moored.agents.languages import patterns
from moored.agents.languages.inventory import Inventory
from moored.agents.languages.outline import Outline
from moored.agents.problems import Kind
from moored.agents.settings import TESTS, Check
from moored.agents.tools.context import ToolContext
from moored.agents.tools.results import LintRun, SuiteRun

Outliner = Callable[[str, str], list[Outline]]
"""From a file's path and text to its tests."""


@dataclass(frozen=True, slots=True)
class Package:
    """A folder with a manifest, or the root, as one language sees it."""

    folder: str
    files: list[str]
    """Its files in that language, by their paths within it. Those of packages inside it are left out."""
    texts: Mapping[str, str]
    """Its own manifests and configuration, by name."""
    above: Sequence[Mapping[str, str]]
    """The same for the folders around it, the nearest first."""
    automation: str
    """The text of the CI workflows, Makefiles and scripts that apply to it."""
    is_installed: Callable[[str], bool]


@dataclass(frozen=True, slots=True)
class SuiteScope:
    """What one run of a suite is asked for. Paths are relative to the check's folder."""

    only: Sequence[str] = ()
    watch: Mapping[str, list[int]] = field(default_factory=dict)
    """The lines to measure."""
    by_test: bool = False
    """Note which tests reach each of them."""
    stop_early: bool = False


@dataclass(frozen=True, slots=True)
class SuiteTool:
    command: str
    run: Callable[[ToolContext, Check, SuiteScope], SuiteRun]
    readable: str = ""
    """A pattern for the commands whose output `run` can read."""
    selects_tests: bool = False
    """Whether it takes test files and names in `only`, and measures the lines in `watch`."""
    affected: Callable[[ToolContext, list[str]], list[str]] = lambda *_: []
    """From the changed paths, what to pass as `only`. Empty for the whole suite."""
    kind: str = TESTS


@dataclass(frozen=True, slots=True)
class LintTool:
    kind: str
    command: str
    run: Callable[[ToolContext, Check, list[str]], LintRun]
    readable: str = ""
    targets: Callable[[Change, Check, str], list[str] | None] = lambda *_: []
    """The files to name in one of the change's trees. Empty if the tool finds its own, None for no run."""


class Shortcut(NamedTuple):
    kind: Kind
    line: int
    message: str
    literals: frozenset[str] = frozenset()
    """For a special case, the values that a test would have to hold."""


class Mutant(NamedTuple):
    line: int
    description: str
    text: str


def is_new_test_module(_change: Change, file: FileChange) -> bool:
    return file.old_path is None and paths.is_test_module(file.path)


@dataclass(frozen=True, slots=True, eq=False)
class Language:
    """The defaults read code by patterns, so a new language sets only what it can do better."""

    name: str
    manifests: tuple[str, ...] = ()
    """The files that make a folder a package."""
    detect_checks: Callable[[Package], list[Check]] = lambda _: []
    package_names: Callable[[Package], set[str]] = lambda _: set()
    """What other packages call it when they depend on it."""
    tools: Mapping[str, SuiteTool | LintTool] = field(default_factory=dict)
    commands: str = "(?!)"
    """A pattern for a command that checks code in this language."""
    detected_commands: str = "(?!)"
    """A pattern for those that do nothing beyond the detected checks."""
    outliner: Callable[[Change, str], Outliner] = lambda *_: patterns.outline_by_pattern
    """For one of the change's two trees."""
    only_adds_tests: Callable[[Change, FileChange], bool] = is_new_test_module
    """Whether the edit to a test file leaves the verdicts of the earlier tests as they were."""
    split_inline_tests: Callable[[str], tuple[str, str]] | None = None
    """A source file's code and its tests, which make a valid file again when they are joined."""
    add_definitions: Callable[[Inventory, str, str], None] = patterns.add_definitions_by_pattern
    comments: Callable[[str], Iterable[tuple[int, str]]] = patterns.comments_by_pattern
    changed_statements: Callable[[FileChange, str, str], list[int]] | None = None
    """From the old and the new text, the lines that a test should run. Without it, coverage reports say."""
    shortcuts: Callable[[str, str], Iterable[Shortcut]] = lambda *_: ()
    mutants: Callable[[FileChange, str], Iterable[Mutant]] = lambda *_: ()
    """Versions of a file's new text with one fault in an added line."""
    complexity: Callable[[FileChange, str], Iterable[tuple[int, str]]] = lambda *_: ()
    """The cyclomatic complexity and the name of each changed function."""


class UnavailableError(Exception):
    """The measure applies to this change, and could not be taken."""
