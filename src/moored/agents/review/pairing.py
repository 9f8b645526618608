"""Which test after the work carries on each test from before it."""

import re
from functools import cached_property

from moored.agents.languages.outline import Outline, OutlineIndex
from moored.agents.review.edits import Edits
from moored.agents.tools.results import FAILED, FLAKY, PASSED, UNCOLLECTED, CaseResult, SuiteRun, function_of

Cases = dict[str, CaseResult]


class SuitePairing:
    """`crossed` is the run of the old tests, with their old configuration, on the new code."""

    def __init__(self, before: SuiteRun, after: SuiteRun, crossed: SuiteRun, edits: Edits) -> None:
        self.edits = edits
        self.results = after.results
        self.is_complete = after.missing is None
        # By a test's name, its cases.
        self.before = _grouped(_with_unloaded_tests(before.results, crossed.results, edits))
        self.after = _grouped(after.results)
        self.crossed = _grouped(crossed.results)
        self._old_index, self._new_index = OutlineIndex(edits.old), OutlineIndex(edits.new)
        self.successors: dict[str, list[str]] = {}
        for name, cases in self.before.items():
            if self.is_complete and has_run(name, cases) and not self.collection_stopper(name):
                self.successors[name] = [name] if name in self.after else self._find_successors(name)

    @cached_property
    def added(self) -> list[str]:
        inherited = {successor for successors in self.successors.values() for successor in successors}
        return [name for name in self.after if name not in self.before and name not in inherited]

    @cached_property
    def edited(self) -> dict[str, Outline]:
        """The collected tests that are new or were edited, as far as their source can be read."""
        return {
            name: new
            for name, new in self._running_outlines.items()
            if name not in self.before or getattr(self.old_outline(name), "body", None) != new.body
        }

    def old_outline(self, name: str) -> Outline | None:
        return self._old_index.find(name)

    def new_outline(self, name: str) -> Outline | None:
        return self._new_index.find(name)

    def collection_stopper(self, name: str) -> CaseResult | None:
        """The result of a file or folder around the test that was skipped or could not be loaded."""
        return next((r for place, r in self._uncollected.items() if name.startswith(place)), None)

    @cached_property
    def _uncollected(self) -> Cases:
        return {
            "" if place in ("", ".") else place + separator: result
            for place, result in self.results.items()
            if result.error == UNCOLLECTED
            for separator in ("::", "/")
        }

    @cached_property
    def _running_outlines(self) -> dict[str, Outline]:
        return {name: outline for name in self.after if (outline := self.new_outline(name))}

    def _find_successors(self, name: str) -> list[str]:
        old = self.old_outline(name)
        if old is None:
            leaf = name.rpartition("::")[2].rpartition(".")[2]
            fresh = (n for n in self.after if n not in self.before)
            return [n for n in fresh if n.rpartition("::")[2].rpartition(".")[2] == leaf][:1]
        twins = {n: new for n, new in self._running_outlines.items() if new.body == old.body}
        candidates = self.edited | twins
        found = self.edits.successors(old, list(candidates.values()))
        successors = [n for n, new in candidates.items() if new in found]
        if old.title_pattern:  # the cases share their source, so each needs a new case of its own
            taken = {successor for names in self.successors.values() for successor in names}
            return [n for n in successors if n not in self.before and n not in taken][:1]
        return successors


def having(cases: Cases, *statuses: str) -> list[str]:
    return [test for test, result in cases.items() if result.status in statuses]


def has_run(name: str, cases: Cases) -> bool:
    first = next(iter(cases.values()))
    is_unloaded_file = name == first.file and first.error == UNCOLLECTED
    return bool(having(cases, PASSED, FAILED, FLAKY)) and not is_unloaded_file


def _with_unloaded_tests(before: Cases, crossed: Cases, edits: Edits) -> Cases:
    """A file that could not be imported before the work had tests all the same, and they were failing."""
    unloaded = {test: r for test, r in before.items() if r.error == UNCOLLECTED and r.status == FAILED}
    if not unloaded:
        return before
    written = [f"{o.file}::{o.name}" for o in edits.old if re.search(r"(^|::)test[^:]*$", o.name)]
    known = {function_of(test) for test in crossed}
    tests = [*crossed, *(test for test in written if test not in known)]
    return before | {test: unloaded[file] for test in tests if (file := test.partition("::")[0]) in unloaded}


def _grouped(results: Cases) -> dict[str, Cases]:
    groups: dict[str, Cases] = {}
    for test, result in results.items():
        groups.setdefault(function_of(test), {})[test] = result
    return groups
