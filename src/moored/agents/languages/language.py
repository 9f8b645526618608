"""Everything that the agent check does differently for each programming language."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from moored.agents import paths
from moored.agents.change import Change, FileChange
from moored.agents.languages import patterns
from moored.agents.languages.inventory import Inventory
from moored.agents.languages.outline import Outline
from moored.agents.settings import Check

Detector = Callable[[list[str], Mapping[str, str], Callable[[str], bool]], list[Check]]
"""From the project's files in one language, its configuration, and a test of what is installed."""
Outliner = Callable[[str, str], list[Outline]]
"""From a file's path and text to its tests."""


def is_new_test_module(_change: Change, file: FileChange) -> bool:
    return file.old_path is None and paths.is_test_module(file.path)


@dataclass(frozen=True, slots=True)
class Language:
    """The defaults read code by patterns, so a new language sets only what it can do better."""

    name: str
    detect_checks: Detector = lambda *_: []
    outliner: Callable[[Change, str], Outliner] = lambda *_: patterns.outline_by_pattern
    """For one of the change's two trees."""
    only_adds_tests: Callable[[Change, FileChange], bool] = is_new_test_module
    """Whether the edit to a test file leaves the verdicts of the earlier tests as they were."""
    has_inline_tests: bool = False
    add_definitions: Callable[[Inventory, str], None] = patterns.add_definitions_by_pattern
    comments: Callable[[str], Iterable[tuple[int, str]]] = patterns.comments_by_pattern
    changed_statements: Callable[[FileChange, str, str], list[int]] | None = None
    """From the old and the new text, the lines that a test should run. Without it, coverage reports say."""
    complexity: Callable[[FileChange, str], Iterable[tuple[int, str]]] = lambda *_: ()
    """The cyclomatic complexity and the name of each changed function."""


class UnavailableError(Exception):
    """The measure applies to this change, and could not be taken."""
