"""Which checks a change can affect, and which of its files no check covers."""

import posixpath
from collections.abc import Iterator

from moored.agents import paths
from moored.agents.change import Change
from moored.agents.detection import packages_of
from moored.agents.languages import language_of
from moored.agents.packages import lineage, users_of
from moored.agents.problems import Kind, Problem
from moored.agents.settings import EVERY_LANGUAGE, LINT, TESTS, Check, is_within


class Selection:
    def __init__(self, change: Change, checks: list[Check]) -> None:
        self._change = change
        self._checks = checks
        packages = packages_of(change, change.after)
        self._languages: dict[str, set[str]] = {"": set()}
        for found in packages:
            self._languages.setdefault(found.package.folder, set()).add(found.language.name)
        self._changed = [p for p in change.paths if not paths.is_documentation(p)] or change.paths
        self._users = users_of(change, packages, self._changed)

    def affects(self, check: Check) -> bool:
        return any(self._reaches(path, check) for path in self._changed)

    def unchecked(self) -> Iterator[Problem]:
        suites = [check for check in self._checks if check.kind == TESTS and check.language]
        for file in self._change.files:
            path, language = file.path, language_of(file.path).name
            is_code = paths.is_source(path) or (paths.is_test_module(path) and paths.is_code(path))
            able = (check for check in suites if check.language in (EVERY_LANGUAGE, language))
            if is_code and file.new_path and not any(self._reaches(path, check) for check in able):
                yield Problem(Kind.UNCHECKED_CHANGE, "no test command covers this file", path, subject="")

    def _reaches(self, path: str, check: Check) -> bool:
        if check.kind != TESTS and not paths.is_setting(path) and not self._is_read_by(path, check):
            return False
        if paths.is_setting(path) and is_within(check.folder, posixpath.dirname(path)):
            return True  # a workspace's lock file or shared configuration
        users = () if check.kind == LINT else self._users.get(path, ())
        return any(self._is_own(file, check) for file in (path, *users))

    def _is_read_by(self, path: str, check: Check) -> bool:
        return check.language in (EVERY_LANGUAGE, language_of(path).name)

    def _is_own(self, path: str, check: Check) -> bool:
        """Not if it belongs to a package of another language within the check's folder."""
        folder = next(folder for folder in lineage(posixpath.dirname(path)) if folder in self._languages)
        is_of_its_kind = self._is_read_by(path, check) or check.language in self._languages[folder]
        return check.holds(path) and (is_of_its_kind or not is_within(folder, check.folder) or not folder)
