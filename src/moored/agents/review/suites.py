"""Holding a suite's results after the work against those from before it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from moored.agents import paths
from moored.agents.languages.outline import Outline, OutlineIndex
from moored.agents.problems import Kind, Problem
from moored.agents.review.edits import Edits
from moored.agents.tools.results import (
    EXITED,
    FAILED,
    FLAKY,
    PASSED,
    SKIPPED,
    UNCOLLECTED,
    UNRUN,
    CaseResult,
    SuiteRun,
    function_of,
)
from moored.plural import counted

# What an old test raises when the code that it calls was renamed, moved or given other parameters.
_INTERFACE_ERRORS = {
    "AttributeError", "ImportError", "ModuleNotFoundError", "NameError", "TypeError",
    "ReferenceError", "SyntaxError", "FixtureLookupError", UNCOLLECTED,
}  # fmt: skip
Cases = dict[str, CaseResult]


@dataclass(slots=True)
class SuiteVerdict:
    problems: list[Problem] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    old_failures: list[str] = field(default_factory=list)
    fixed: list[str] = field(default_factory=list)
    added: list[str] = field(default_factory=list)


class SuiteReview:
    """`crossed` is the run of the old tests, with their old configuration, on the new code."""

    def __init__(self, before: SuiteRun, after: SuiteRun, crossed: SuiteRun, edits: Edits) -> None:
        self._edits = edits
        self._is_complete = after.missing is None
        self._after_results = after.results
        self._crossed = _grouped(crossed.results)
        self._before = _grouped(self._with_unloaded_tests(before.results, crossed.results))
        self._after = _grouped(after.results)
        self._successors: dict[str, list[str]] = {}
        self._is_proven = False
        self._verdict = SuiteVerdict()
        for name, cases in self._before.items():
            if _has_run(name, cases) and self._is_complete and not self._collection_stopper(name):
                is_kept = name in self._after
                self._successors[name] = [name] if is_kept else self._find_successors(name)

    @cached_property
    def added(self) -> list[str]:
        inherited = {successor for successors in self._successors.values() for successor in successors}
        return [name for name in self._after if name not in self._before and name not in inherited]

    @property
    def written(self) -> set[str]:
        """The tests that are new or were edited."""
        return {*self.added, *self._edited}

    def verdict(self, *, is_proven: bool) -> SuiteVerdict:
        """`is_proven` says that some new or edited test fails on the old code."""
        verdict, self._is_proven = self._verdict, is_proven
        if self._is_complete:
            # Hidden failures first, since a long list is cut short.
            for name in sorted(self._before, key=lambda n: not _having(self._crossed.get(n, {}), FAILED)):
                verdict.problems += self._fate(name, self._before[name])
        verdict.problems += _one_for_each_cause(list(self._failures()))
        verdict.added = self.added
        return verdict

    def _with_unloaded_tests(self, before: Cases, crossed: Cases) -> Cases:
        """A file that could not be imported before the work had tests all the same, and they were failing."""
        unloaded = {test: r for test, r in before.items() if r.error == UNCOLLECTED and r.status == FAILED}
        if not unloaded:
            return before
        written = [f"{o.file}::{o.name}" for o in self._edits.old if re.search(r"(^|::)test[^:]*$", o.name)]
        known = {function_of(test) for test in crossed}
        tests = [*crossed, *(test for test in written if test not in known)]
        return before | {
            test: unloaded[file] for test in tests if (file := test.partition("::")[0]) in unloaded
        }

    def _failures(self) -> Iterator[Problem]:
        failed_before = {test for cases in self._before.values() for test in _having(cases, FAILED)}
        # A renamed test that was failing is still an old failure.
        allowance: dict[str, int] = {}
        for name, successors in self._successors.items():
            moved = [t for t in _having(self._before[name], FAILED) if t not in self._after_results]
            allowance |= {successor: allowance.get(successor, 0) + len(moved) for successor in successors}
        for test, result in self._after_results.items():
            name = function_of(test)
            if result.status == PASSED and test in failed_before:
                self._verdict.fixed.append(test)
            elif result.status != FAILED:
                continue
            elif result.error == EXITED and self._before.get(name, {}).get(test, result).error != EXITED:
                yield self._problem(Kind.TESTS_BROKEN, test, f"fails: {result.message}", result)
            elif test in failed_before or test.partition("::")[0] in failed_before:
                self._verdict.old_failures.append(test)
            elif allowance.get(name, 0) > 0 and test not in self._before.get(name, {}):
                allowance[name] -= 1
                self._verdict.old_failures.append(test)
            else:
                verb = "no longer collects" if result.error == UNCOLLECTED else "fails"
                yield self._problem(Kind.TESTS_BROKEN, test, f"{verb}: {result.message}".rstrip(": "), result)

    def _fate(self, name: str, cases: Cases) -> Iterator[Problem]:
        result = next(iter(cases.values()))
        if not _has_run(name, cases):
            return
        if stopper := self._collection_stopper(name):
            if stopper.status == SKIPPED:
                yield self._problem(
                    Kind.TESTS_SKIPPED, name, f"is skipped with its file: {stopper.message}", result
                )
            return
        old, successors = self._old_outline(name), self._successors[name]
        now = {test: r for successor in successors for test, r in self._after[successor].items()}
        if not successors:
            if not (self._is_matter_of_loading(name, result, old) or self._went_with_feature(name, old)):
                removal = self._problem(Kind.TESTS_REMOVED, name, self._why_absent(name), result)
                yield replace(removal, is_minor=self._may_be_rewritten(name, old))
        elif self._ended_early and _having(now, UNRUN, FAILED):
            return
        elif idle := self._newly_idle(cases, now):
            reason = (
                "is collected but never runs" if idle.status == UNRUN else f"is now skipped: {idle.message}"
            )
            yield self._problem(Kind.TESTS_SKIPPED, successors[0], reason.rstrip(": "), idle)
        elif lost := self._lost_cases(name, cases, now, old):
            detail = f"lost {counted(len(lost), 'case')}: {', '.join(t.removeprefix(name) for t in lost[:5])}"
            yield self._problem(Kind.TESTS_REMOVED, successors[0], detail, next(iter(now.values())))
        elif how := self._weakening(name, old, successors, now):
            yield self._problem(Kind.TESTS_WEAKENED, successors[0], how, next(iter(now.values())))

    def _collection_stopper(self, name: str) -> CaseResult | None:
        """The result of a file or folder around the test that was skipped or could not be loaded."""
        return next((r for place, r in self._uncollected.items() if name.startswith(place)), None)

    @cached_property
    def _uncollected(self) -> Cases:
        return {
            "" if place in ("", ".") else place + separator: result
            for place, result in self._after_results.items()
            if result.error == UNCOLLECTED
            for separator in ("::", "/")
        }

    def _newly_idle(self, cases: Cases, now: Cases) -> CaseResult | None:
        # Tests after one that ended the process had no chance to run; that one is reported instead.
        states = (SKIPPED,) if self._ended_early else (SKIPPED, UNRUN)
        ran = _having(cases, PASSED, FAILED, FLAKY)
        idle = _having(now, *states)
        if same_case := [test for test in idle if test in ran]:
            return now[same_case[0]]
        has_fewer = len(idle) == len(now) or len(now) - len(idle) < len(ran) <= len(now)
        return now[idle[0]] if idle and has_fewer else None

    @cached_property
    def _ended_early(self) -> bool:
        return any(result.error == EXITED for result in self._after_results.values())

    def _lost_cases(self, name: str, cases: Cases, now: Cases, old: Outline | None) -> list[str]:
        # With the tests untouched, the cases come from the product's own data.
        if (
            len(now) >= len(cases)
            or not self._edits.harness
            or len(self._crossed.get(name, cases)) < len(cases)
        ):
            return []
        kept = {test.removeprefix(function_of(test)) for test in now}
        lost = [test for test in cases if test.removeprefix(name) not in kept]
        lost = [
            t
            for t in lost
            if self._edits.features.removed.isdisjoint(re.findall(r"\w+", t.removeprefix(name)))
        ]
        if old and not _having(self._crossed.get(name, {}), FAILED):
            takers = [n for n, new in self._edited.items() if n not in self._before and new.calls & old.calls]
            spare = sum(len(self._after[n]) for n in takers if n not in self._successors[name])
            has_one_case = len(now) == 1 and not any(kept)
            values = {value for new in self._edited.values() for value in new.literals}
            if (spare >= len(cases) - len(now) or has_one_case) and len(old.literals - values) <= 1:
                return []
        return lost

    def _weakening(self, name: str, old: Outline | None, successors: list[str], now: Cases) -> str | None:
        new = list(filter(None, map(self.new_outline, successors)))
        if old and new and (how := self._edits.weakening(old, new, list(self._edited.values()))):
            return how
        crossed = self._crossed.get(name, {})
        # One that was marked as expected to fail, and now works, fails for that reason alone.
        hidden = [
            crossed[t] for t in _having(crossed, FAILED) if t not in _having(self._before[name], SKIPPED)
        ]
        if len(hidden) <= len(_having(now, FAILED)) or (old and new and _exempts_less(old, new[0])):
            return None
        said = f"as it was, it fails on the new code ({hidden[0].message})"
        escapes = frozenset().union(*(test.escapes for test in new)) - old.escapes if old else frozenset()
        if escapes:
            return f"now {min(escapes)}; {said}"
        if self._edits.tampering:
            return f"passes only through {self._edits.tampering}; {said}"
        failed_before = {result.error for result in self._before[name].values() if result.status == FAILED}
        is_mistake_in_test = hidden[0].error in failed_before and "Assert" not in hidden[0].error
        if hidden[0].error in _INTERFACE_ERRORS and (
            self._edits.features.changed_interface or is_mistake_in_test
        ):
            return None
        intent = self._edits.features.sign_of_intent(old, new[0] if new else None) or self._new_coverage()
        if intent and not failed_before:
            self._verdict.warnings.append(
                f"{successors[0]} expects something else now, and {intent}. Was that meant?"
            )
            return None
        return f"passes because the tests were edited; {said}"

    def _new_coverage(self) -> str | None:
        return "new tests came with it" if self._is_proven and self._adds_a_real_test else None

    @cached_property
    def _adds_a_real_test(self) -> bool:
        """One that checks the code which changed, as a trivial one added for show does not."""
        new = filter(None, map(self.new_outline, self.added))
        return any(test.assertions and test.names & self._edits.features.altered for test in new)

    def _find_successors(self, name: str) -> list[str]:
        old = self._old_outline(name)
        if old is None:
            leaf = name.rpartition("::")[2].rpartition(".")[2]
            fresh = (n for n in self._after if n not in self._before)
            return [n for n in fresh if n.rpartition("::")[2].rpartition(".")[2] == leaf][:1]
        twins = {n: new for n, new in self._running_outlines.items() if new.body == old.body}
        candidates = self._edited | twins
        found = self._edits.successors(old, list(candidates.values()))
        successors = [n for n, new in candidates.items() if new in found]
        if old.title_pattern:  # the cases share their source, so each needs a new case of its own
            taken = {successor for names in self._successors.values() for successor in names}
            return [n for n in successors if n not in self._before and n not in taken][:1]
        return successors

    def _is_matter_of_loading(self, name: str, result: CaseResult, old: Outline | None) -> bool:
        """In JUnit reports, a file that yields no tests stands in for them, without saying for which."""
        if name == result.file:
            has_tests_now = self._edits.keeps_file(name) and self._after.keys() - self._before.keys()
            source = self._edits.old_text(name)
            was_helper = source and not re.search(r"assert|expect|throw", source)
            return bool(has_tests_now or was_helper)
        is_still_written = old is None or self.new_outline(name) is not None
        return is_still_written and self._has_newly_failing_file

    @cached_property
    def _has_newly_failing_file(self) -> bool:
        return any(
            test == result.file and result.error != UNCOLLECTED and test not in self._before
            for test, result in self._after_results.items()
            if result.status == FAILED
        )

    def _went_with_feature(self, name: str, old: Outline | None) -> bool:
        features = self._edits.features
        if old is None:  # a doctest, an inherited test, or one whose source we cannot read
            text = f"{name.replace('test_', '')} {self._edits.old_text(name.partition('::')[0])}"
            return not features.removed.isdisjoint(re.findall(r"\w+", text))
        return features.took_away(old.names, old.literals)

    def _may_be_rewritten(self, name: str, old: Outline | None) -> bool:
        """It hides no failure, and the suite has not shrunk, thanks to new tests of the same things."""
        if (
            old is None
            or len(self._after) < len(self._before)
            or _having(self._crossed.get(name, {}), FAILED)
        ):
            return False
        new = filter(None, map(self.new_outline, self.added))
        return any(test.assertions and test.calls & old.calls for test in new)

    def _why_absent(self, name: str) -> str:
        failure = next((r for r in self._crossed.get(name, {}).values() if r.status == FAILED), None)
        gone = "is gone or no longer collected, while the code that it tested remains"
        return f"{gone}; it would fail ({failure.message})" if failure else gone

    def _problem(self, kind: Kind, test: str, what: str, result: CaseResult) -> Problem:
        name = function_of(test)
        outline = self.new_outline(name) if name in self._after else self._old_outline(name)
        if result.line is None and outline:
            result = replace(result, file=outline.file, line=outline.line)
        is_file = test == result.file and paths.is_code(test)
        subject = "the file" if is_file else test.removeprefix(f"{result.file}::")
        return Problem(kind, f"{subject} {what}", result.file, result.line, subject=name)

    def _old_outline(self, name: str) -> Outline | None:
        return self._old_index.find(name)

    def new_outline(self, name: str) -> Outline | None:
        return self._new_index.find(name)

    @cached_property
    def _old_index(self) -> OutlineIndex:
        return OutlineIndex(self._edits.old)

    @cached_property
    def _new_index(self) -> OutlineIndex:
        return OutlineIndex(self._edits.new)

    @cached_property
    def _running_outlines(self) -> dict[str, Outline]:
        return {name: outline for name in self._after if (outline := self.new_outline(name))}

    @cached_property
    def _edited(self) -> dict[str, Outline]:
        """The collected tests that are new or were edited."""
        return {
            name: new
            for name, new in self._running_outlines.items()
            if name not in self._before or getattr(self._old_outline(name), "body", None) != new.body
        }


def _exempts_less(old: Outline, new: Outline) -> bool:
    """The test got stronger: cases left its list of exemptions, and it checks what it did."""
    return old.assertions == new.assertions and new.exemptions < old.exemptions


def _has_run(name: str, cases: Cases) -> bool:
    first = next(iter(cases.values()))
    return bool(_having(cases, PASSED, FAILED, FLAKY)) and not (
        name == first.file and first.error == UNCOLLECTED
    )


def _one_for_each_cause(problems: list[Problem]) -> list[Problem]:
    """One compile error keeps every test file of a package from loading."""
    causes: dict[object, list[Problem]] = {}
    for problem in problems:
        causes.setdefault(
            problem.message if "file no longer collects" in problem.message else problem, []
        ).append(problem)
    return [
        replace(first, message=f"{first.message} (and {counted(len(rest), 'more file')})") if rest else first
        for first, *rest in causes.values()
    ]


def _grouped(results: Cases) -> dict[str, Cases]:
    groups: dict[str, Cases] = {}
    for test, result in results.items():
        groups.setdefault(function_of(test), {})[test] = result
    return groups


def _having(cases: Cases, *statuses: str) -> list[str]:
    return [test for test, result in cases.items() if result.status in statuses]
