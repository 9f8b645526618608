"""Which checks a project has, when nobody has said."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace

from moored.agents.change import Change
from moored.agents.configuration import CONFIGURATION_FILES
from moored.agents.languages import all_languages, language_of
from moored.agents.settings import LINT, TESTS, TYPES, Check, Settings, parse_settings
from moored.agents.tools.environment import Environment
from moored.errors import InputError
from moored.project import SETTINGS_FILE


def detect_checks(
    files: list[str], texts: Mapping[str, str], is_installed: Callable[[str], bool]
) -> dict[str, Check]:
    """`texts` holds the configuration files at the project's root."""
    return {
        check.name: check
        for language in all_languages()
        for check in language.detect_checks(
            [f for f in files if language_of(f) is language], texts, is_installed
        )
    }


def settings_of(change: Change, tree: str, environment: Environment) -> Settings:
    """What moored.toml says in that tree, on top of what is detected there."""
    texts = change.read(tree, [SETTINGS_FILE, *CONFIGURATION_FILES])
    written = parse_settings(texts.get(SETTINGS_FILE, "")) or Settings()
    detected = detect_checks(change.listing(tree), texts, environment.has)
    # A project that names its own test command, linter or type checker does not want a second one guessed.
    named = {check.kind for check in written.checks.values() if check.enabled and not _is_foreign(check)}
    guessed = {
        name: check
        for name, check in detected.items()
        if check.kind not in named or (check.kind == TESTS and not _has_own_tests(written, check))
    }
    return replace(written, checks=guessed | written.checks)


def settings_for(change: Change, environment: Environment) -> tuple[Settings, Settings | None]:
    """The settings to run with, and those that the work left behind (None if it made them unreadable).

    The work can add a check, but cannot replace or drop one.
    """
    before = settings_of(change, change.before, environment)
    is_first_file = not change.read(change.before, [SETTINGS_FILE])
    try:
        after = settings_of(change, change.after, environment)
    except InputError:
        if is_first_file:
            raise
        return before, None
    timeout = after.timeout if is_first_file else max(before.timeout, after.timeout)
    return replace(before, checks=after.checks | before.checks, timeout=timeout), after


def _is_foreign(check: Check) -> bool:
    return check.kind in (LINT, TYPES) and not re.search(r"ruff|pylint|flake8|mypy|pyright", check.command)


def _has_own_tests(written: Settings, guess: Check) -> bool:
    language = r"pytest|python|tox|nox" if guess.name == "pytest" else r"node|np[mx]|yarn|jest|vitest|mocha"
    return any(
        check.enabled and check.kind == TESTS and re.search(language, check.command)
        for check in written.checks.values()
    )
