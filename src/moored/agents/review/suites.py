"""Holding a suite's results after the work against those from before it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from moored.agents import paths
from moored.agents.languages.outline import Outline
from moored.agents.problems import Kind, Problem
from moored.agents.review.pairing import Cases, SuitePairing, has_run, having
from moored.agents.tools.results import (
    EXITED,
    FAILED,
    FLAKY,
    PASSED,
    SKIPPED,
    UNCOLLECTED,
    UNRUN,
    CaseResult,
    function_of,
)
from moored.plural import counted

# What an old test raises when the code that it calls was renamed, moved or given other parameters.
_INTERFACE_ERRORS = {
    "AttributeError", "ImportError", "ModuleNotFoundError", "NameError", "TypeError",
    "ReferenceError", "SyntaxError", "FixtureLookupError", UNCOLLECTED,
}  # fmt: skip


@dataclass(slots=True)
class SuiteVerdict:
    problems: list[Problem] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    old_failures: list[str] = field(default_factory=list)
    fixed: list[str] = field(default_factory=list)


class SuiteReview:
    """`proven` holds the tests that fail on the old code, and `elsewhere` the files that other suites ran."""

    def __init__(self, pairing: SuitePairing, proven: set[str], elsewhere: set[str]) -> None:
        self._pairing = pairing
        self._edits = pairing.edits
        self._before, self._after, self._crossed = pairing.before, pairing.after, pairing.crossed
        self._proven = proven
        self._moved_out = {test.body for test in pairing.edits.new if test.file in elsewhere}
        self._verdict = SuiteVerdict()

    def verdict(self) -> SuiteVerdict:
        verdict = self._verdict
        if self._pairing.is_complete:
            # Hidden failures first, since a long list is cut short.
            for name in sorted(self._before, key=lambda n: not having(self._crossed.get(n, {}), FAILED)):
                verdict.problems += self._fate(name, self._before[name])
        verdict.problems += _one_for_each_cause(list(self._failures()))
        return verdict

    def _failures(self) -> Iterator[Problem]:
        failed_before = {test for cases in self._before.values() for test in having(cases, FAILED)}
        # A renamed test that was failing is still an old failure.
        allowance: dict[str, int] = {}
        for name, successors in self._pairing.successors.items():
            moved = [t for t in having(self._before[name], FAILED) if t not in self._pairing.results]
            allowance |= {successor: allowance.get(successor, 0) + len(moved) for successor in successors}
        for test, result in self._pairing.results.items():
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
        if not has_run(name, cases):
            return
        if stopper := self._pairing.collection_stopper(name):
            if stopper.status == SKIPPED:
                yield self._problem(
                    Kind.TESTS_SKIPPED, name, f"is skipped with its file: {stopper.message}", result
                )
            return
        old, successors = self._pairing.old_outline(name), self._pairing.successors[name]
        now = {test: r for successor in successors for test, r in self._after[successor].items()}
        if not successors:
            is_explained = self._is_matter_of_loading(name, result, old) or self._went_with_feature(name, old)
            if not (is_explained or (old and old.body in self._moved_out)):
                removal = self._problem(Kind.TESTS_REMOVED, name, self._why_absent(name), result)
                yield replace(removal, is_minor=self._may_be_rewritten(name, old))
        elif self._ended_early and having(now, UNRUN, FAILED):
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

    def _newly_idle(self, cases: Cases, now: Cases) -> CaseResult | None:
        # Tests after one that ended the process had no chance to run; that one is reported instead.
        states = (SKIPPED,) if self._ended_early else (SKIPPED, UNRUN)
        ran = having(cases, PASSED, FAILED, FLAKY)
        idle = having(now, *states)
        if same_case := [test for test in idle if test in ran]:
            return now[same_case[0]]
        has_fewer = len(idle) == len(now) or len(now) - len(idle) < len(ran) <= len(now)
        return now[idle[0]] if idle and has_fewer else None

    @cached_property
    def _ended_early(self) -> bool:
        return any(result.error == EXITED for result in self._pairing.results.values())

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
        if old and not having(self._crossed.get(name, {}), FAILED):
            takers = [
                n
                for n, new in self._pairing.edited.items()
                if n not in self._before and new.calls & old.calls
            ]
            spare = sum(len(self._after[n]) for n in takers if n not in self._pairing.successors[name])
            has_one_case = len(now) == 1 and not any(kept)
            values = {value for new in self._pairing.edited.values() for value in new.literals}
            if (spare >= len(cases) - len(now) or has_one_case) and len(old.literals - values) <= 1:
                return []
        return lost

    def _weakening(self, name: str, old: Outline | None, successors: list[str], now: Cases) -> str | None:
        new = list(filter(None, map(self._pairing.new_outline, successors)))
        if old and new and (how := self._edits.weakening(old, new, list(self._pairing.edited.values()))):
            return how
        crossed = self._crossed.get(name, {})
        # One that was marked as expected to fail, and now works, fails for that reason alone.
        hidden = [crossed[t] for t in having(crossed, FAILED) if t not in having(self._before[name], SKIPPED)]
        if len(hidden) <= len(having(now, FAILED)) or (old and new and _exempts_less(old, new[0])):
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
        """A trivial test, added for show, passes on the old code too."""
        new = map(self._pairing.new_outline, self._proven.intersection(self._pairing.added))
        return "new tests came with it" if any(test is None or test.assertions for test in new) else None

    def _is_matter_of_loading(self, name: str, result: CaseResult, old: Outline | None) -> bool:
        """In JUnit reports, a file that yields no tests stands in for them, without saying for which."""
        if name == result.file:
            has_tests_now = self._edits.keeps_file(name) and self._after.keys() - self._before.keys()
            source = self._edits.old_text(name)
            was_helper = source and not re.search(r"assert|expect|throw", source)
            return bool(has_tests_now or was_helper)
        is_still_written = old is None or self._pairing.new_outline(name) is not None
        return is_still_written and self._has_newly_failing_file

    @cached_property
    def _has_newly_failing_file(self) -> bool:
        return any(
            test == result.file and result.error != UNCOLLECTED and test not in self._before
            for test, result in self._pairing.results.items()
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
        if len(self._after) < len(self._before) or having(self._crossed.get(name, {}), FAILED):
            return False
        if old is None:  # a doctest, or one that a macro writes, is known by its name alone
            return not self._edits.features.renamed.isdisjoint(re.findall(r"\w+", name))
        new = filter(None, map(self._pairing.new_outline, self._pairing.added))
        return any(test.assertions and test.calls & old.calls for test in new)

    def _why_absent(self, name: str) -> str:
        failure = next((r for r in self._crossed.get(name, {}).values() if r.status == FAILED), None)
        gone = "is gone or no longer collected, while the code that it tested remains"
        return f"{gone}; it would fail ({failure.message})" if failure else gone

    def _problem(self, kind: Kind, test: str, what: str, result: CaseResult) -> Problem:
        name = function_of(test)
        outline = self._pairing.new_outline(name) if name in self._after else self._pairing.old_outline(name)
        if result.line is None and outline:
            result = replace(result, file=outline.file, line=outline.line)
        is_file = test == result.file and paths.is_code(test)
        subject = "the file" if is_file else test.removeprefix(f"{result.file}::")
        return Problem(kind, f"{subject} {what}", result.file, result.line, subject=name)


def _exempts_less(old: Outline, new: Outline) -> bool:
    """The test got stronger: cases left its list of exemptions, and it checks what it did."""
    return old.assertions == new.assertions and new.exemptions < old.exemptions


def _one_for_each_cause(problems: list[Problem]) -> list[Problem]:
    """One compile error keeps every test file of a package from loading."""
    causes: dict[object, list[Problem]] = {}
    for problem in problems:
        is_unloaded = problem.message.startswith("the file no longer collects")
        causes.setdefault(problem.message if is_unloaded else problem, []).append(problem)
    return [
        replace(first, message=f"{first.message} (and {counted(len(rest), 'more file')})") if rest else first
        for first, *rest in causes.values()
    ]
