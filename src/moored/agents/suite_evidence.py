"""What one test command shows about a change, from its runs on the old and the new code and tests."""

from collections import Counter
from dataclasses import dataclass, field

from moored.agents.problems import Kind, Problem
from moored.agents.review.edits import Edits
from moored.agents.review.new_tests import NewTests, failing_before
from moored.agents.review.pairing import SuitePairing
from moored.agents.review.shortcuts import hollow_tests
from moored.agents.review.suites import SuiteReview
from moored.agents.runner import Runner, selects_tests
from moored.agents.settings import Check
from moored.agents.tools.results import FAILED, FLAKY, PASSED, SKIPPED, UNCOLLECTED, SuiteRun, function_of
from moored.plural import counted


@dataclass(slots=True)
class Suite:
    name: str
    counts: Counter[str] = field(default_factory=Counter)
    old_failures: list[str] = field(default_factory=list)
    flaky: list[str] = field(default_factory=list)
    fixed: list[str] = field(default_factory=list)
    added: list[str] = field(default_factory=list)
    added_cases: int = 0
    failing_before: set[str] | None = None
    """The new and the edited tests that fail on the old code."""
    is_whole: bool = True
    """All its tests were run, and reported one by one."""
    is_conclusive: bool = True
    """False when the run, or the run that it is compared with, did not finish."""
    problems: list[Problem] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    missing: dict[str, str] = field(default_factory=dict)


def run_both(runner: Runner, check: Check, statements: dict[str, list[int]]) -> tuple[SuiteRun, SuiteRun]:
    """Before and after the work."""
    after = runner.suite_after(check, statements)
    if after.missing and not after.having(FAILED):
        return SuiteRun(), after
    before = runner.suite_before(check)
    return before, after if before.missing else runner.confirmed(check, after, before)


def judge_suite(
    runner: Runner, check: Check, edits: Edits, before: SuiteRun, after: SuiteRun, elsewhere: set[str]
) -> Suite:
    """`elsewhere` holds the test files that other suites ran, to which a test may have moved."""
    suite = Suite(check.name, Counter(r.status for r in after.results.values()), flaky=after.having(FLAKY))
    suite.is_whole = check.language is None or (check.names_tests and runner.runs_whole(check))
    unknown_past = before.missing or before.broken
    if after.broken and not unknown_past:
        message = f"the suite no longer runs: {after.broken}"
        suite.problems.append(Problem(Kind.TESTS_BROKEN, message, subject=check.name))
        return suite
    crossed = _crossed(runner, check, edits, before, after)
    if unknown_past and not after.broken:
        suite.missing[f"{check.name}_before"] = (
            f"{unknown_past}, so old failures cannot be told from new ones"
        )
        suite.is_conclusive = not suite.counts[FAILED]
        # The old tests may run on the new code, and so show which tests there were.
        before = SuiteRun({**crossed.results, **{test: after.results[test] for test in after.having(FAILED)}})
    if not after.broken:
        pairing = SuitePairing(before, after, crossed, edits)
        new_tests = NewTests({}) if unknown_past else _new_tests(runner, check, pairing, after)
        verdict = SuiteReview(pairing, new_tests.failing_before or set(), elsewhere).verdict()
        suite.problems, suite.warnings = verdict.problems, verdict.warnings
        suite.fixed, suite.added = verdict.fixed, pairing.added
        suite.added_cases = len(after.results.keys() - before.results.keys())
        suite.old_failures = [] if unknown_past else verdict.old_failures
        _add_new_tests(suite, new_tests, edits, after)
    suite.warnings += [f"{test} failed once and passed when rerun: it is flaky." for test in suite.flaky]
    if reason := after.missing or after.broken or _why_no_verdict(suite, after):
        suite.missing[check.name] = reason
        suite.is_conclusive = False
    elif unloaded := [test for test in suite.old_failures if after.results[test].error == UNCOLLECTED]:
        cause = f"{unloaded[0]}: {after.results[unloaded[0]].message}"
        suite.warnings.append(
            f"{counted(len(unloaded), 'test file')} did not load, before or after ({cause})."
        )
    if check.language is None:  # a step such as a formatter is no test to count
        suite.counts, suite.old_failures, suite.fixed, suite.added_cases = Counter(), [], [], 0
    return suite


def _why_no_verdict(suite: Suite, after: SuiteRun) -> str | None:
    if suite.counts[PASSED] or suite.counts[FLAKY] or suite.counts[FAILED] > len(suite.old_failures):
        return None
    if not suite.old_failures:
        return "no test ran"
    return f"nothing passes, before the work or after it ({after.results[suite.old_failures[0]].message})"


def _crossed(runner: Runner, check: Check, edits: Edits, before: SuiteRun, after: SuiteRun) -> SuiteRun:
    """Edits to tests can hide a failure. Running the old tests on the new code brings it back."""
    if after.missing or after.broken or before.missing or check.language is None:
        return SuiteRun()
    if not (edits.suspects or edits.inline_tests_changed):
        return SuiteRun()
    if edits.touch_nothing_else:
        return before
    files = {file.old_path for file in edits.suspects}
    collected = {result.file for result in before.results.values()}
    only = sorted(filter(None, files)) if None not in files and files <= collected else []
    return runner.suite_crossed(check, edits.harness, only, before, after)


def _new_tests(runner: Runner, check: Check, pairing: SuitePairing, after: SuiteRun) -> NewTests:
    edits = pairing.edits
    passing = set(map(function_of, after.having(PASSED)))
    added = {name: pairing.new_outline(name) for name in pairing.added if name in passing}
    if not added or after.missing or not check.names_tests:
        return NewTests({})
    written = {*pairing.added, *pairing.edited} & passing
    if not edits.features.changed_anything:
        return NewTests(added, set())
    files = {name.partition("::")[0] for name in written} if selects_tests(check) else set()
    # A doctest is in the code itself, and so is not in the old version.
    is_harness = files <= {file.path for file in edits.harness}
    backdated = runner.suite_backdated(check, edits.harness, sorted(files) if is_harness else [])
    return NewTests(added, failing_before(written, after, backdated))


def _add_new_tests(suite: Suite, new_tests: NewTests, edits: Edits, after: SuiteRun) -> None:
    suite.failing_before = new_tests.failing_before
    hollow = list(hollow_tests(list(dict.fromkeys(filter(None, new_tests.added.values()))), edits))
    places = {(problem.file, problem.line) for problem in hollow}
    unproven = [p for p in new_tests.problems(edits.features) if (p.file, p.line) not in places]
    suite.problems += [*hollow, *dict.fromkeys([] if suite.fixed else unproven)]
    if suite.failing_before == set() and edits.features.altered and not (hollow or unproven or suite.fixed):
        suite.warnings.append(
            f"No new test fails on the old code, so none shows what changed ({suite.name})."
        )
    if skipped := [name for name in suite.added if name in map(function_of, after.having(SKIPPED))]:
        suite.warnings.append(f"{counted(len(skipped), 'new test')} did not run, such as {skipped[0]}.")
