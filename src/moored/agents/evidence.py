"""Gathering the evidence about a change."""

import hashlib
import tempfile
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from moored.agents import paths
from moored.agents.change import Change
from moored.agents.detection import settings_for
from moored.agents.languages import language_of
from moored.agents.languages.language import UnavailableError
from moored.agents.problems import Kind, Problem
from moored.agents.review.diagnostics import new_diagnostics
from moored.agents.review.edits import Edits
from moored.agents.review.silencing import silenced_checks
from moored.agents.review.suites import SuiteReview
from moored.agents.review.untested import Coverage, changed_line_coverage, changed_statements
from moored.agents.runner import Runner
from moored.agents.settings import LINT, TESTS, Check, Settings
from moored.agents.tools.context import ToolContext
from moored.agents.tools.environment import Environment
from moored.agents.tools.process import NOT_INSTALLED, Processes, termination_as_interrupt
from moored.agents.tools.readability import highest_complexity, reading_grade
from moored.agents.tools.results import FAILED, FLAKY, PASSED, LintRun, SuiteRun
from moored.errors import StoppedError
from moored.ledger.database import Ledger

Measure = TypeVar("Measure")


@dataclass(slots=True)
class Suite:
    """What one test command showed."""

    name: str
    counts: Counter[str] = field(default_factory=Counter)
    old_failures: list[str] = field(default_factory=list)
    flaky: list[str] = field(default_factory=list)
    fixed: list[str] = field(default_factory=list)
    added: list[str] = field(default_factory=list)
    # False when the run, or the run that it is compared with, did not finish.
    is_conclusive: bool = True


@dataclass(slots=True)
class Evidence:
    change: Change
    settings: Settings
    problems: list[Problem] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    # By source, why it gave no evidence.
    missing: dict[str, str] = field(default_factory=dict)
    suites: list[Suite] = field(default_factory=list)
    # By linter and by type checker, the number of new findings.
    lint: dict[str, int] = field(default_factory=dict)
    types: dict[str, int] = field(default_factory=dict)
    coverage: Coverage | None = None
    complexity: tuple[int, str] | None = None
    reading_grade: float | None = None

    @property
    def suites_finished(self) -> bool:
        return all(suite.is_conclusive for suite in self.suites)

    @property
    def is_complete(self) -> bool:
        """Every check gave a verdict, but for linters and type checkers that are not installed."""
        failures = (self.missing.get(name, NOT_INSTALLED) for name in self.settings.checks)
        is_tested = self.suites_finished and not self._lacks_tests
        return is_tested and all(reason.startswith(NOT_INSTALLED) for reason in failures)

    @property
    def _lacks_tests(self) -> bool:
        """Else a project in a language that is not detected would always pass."""
        is_known = any(check.kind == TESTS for check in self.settings.checks.values())
        return "tests" in self.missing and not is_known and Kind.UNTESTED_CHANGE not in self.settings.allow

    @property
    def has_test_verdict(self) -> bool:
        return bool(self.suites) and self.suites_finished

    def count(self, *kinds: Kind) -> int:
        return sum(problem.kind in kinds for problem in self.problems)


def gather(
    change: Change,
    ledger: Ledger,
    *,
    use_cache: bool = True,
    readability: bool = True,
    always_test: bool = False,
) -> Evidence:
    """Run the checks that the change calls for. `always_test` runs the tests even if no code changed."""
    environment = Environment(change.repository.root)
    settings, settings_after = settings_for(change, environment)
    evidence = Evidence(change, settings)
    processes = Processes(settings.timeout)
    checkout = hashlib.sha256(bytes(change.repository.root)).hexdigest()[:12]
    with (
        termination_as_interrupt(),
        tempfile.TemporaryDirectory(prefix="moored-", ignore_cleanup_errors=True) as scratch,
        ThreadPoolExecutor() as pool,
    ):
        context = ToolContext(
            environment, processes, Path(scratch).resolve(), ledger.home / "cache" / checkout
        )
        runner = Runner(change, context, ledger, use_cache=use_cache)
        try:
            if always_test or _may_affect_checks(change):
                evidence.problems += silenced_checks(change, settings, settings_after)
                _run_checks(evidence, runner, pool)
            if readability:
                evidence.complexity = _measured(evidence, "radon", lambda: highest_complexity(change))
                evidence.reading_grade = reading_grade(change)
        except OSError as error:
            raise StoppedError(
                f"Cannot run the checks: {error}. Put that right, then repeat the command."
            ) from error
        finally:
            processes.stop()
    if not runner.save():
        evidence.warnings.append("Code was edited while the checks ran. Repeat the postflight to be sure.")
    evidence.problems.sort(key=lambda problem: list(Kind).index(problem.kind))
    return evidence


def _may_affect_checks(change: Change) -> bool:
    if not change.is_documentation_only:
        return True
    configuration = change.read(change.before, ("pyproject.toml", "pytest.ini", "setup.cfg", "tox.ini"))
    return bool(change.files) and any("--doctest-glob" in text for text in configuration.values())


def _run_checks(evidence: Evidence, runner: Runner, pool: ThreadPoolExecutor) -> None:
    change = evidence.change
    checks = [check for check in evidence.settings.checks.values() if check.enabled]
    linting = [(check, pool.submit(runner.lint, check)) for check in checks if check.kind != TESTS]
    statements = changed_statements(change)
    # Suites run one at a time, since they may share ports and databases.
    runs = [(check, *_run_suite(runner, check, statements)) for check in checks if check.kind == TESTS]
    for check, pending in linting:
        if pair := pending.result():
            _add_lint(evidence, check, *pair)
    edits = Edits(change)
    for check, before, after in runs:
        crossed = _crossed(runner, check, edits, before, after)
        _add_suite(evidence, check.name, before, after, crossed, edits)
    if not runs:
        evidence.missing["tests"] = "no test command was found; add one to moored.toml"
    evidence.coverage = changed_line_coverage(change, statements, [after for *_, after in runs])
    if evidence.coverage:
        evidence.problems += evidence.coverage.problems()
    elif statements or any(
        f.added and not language_of(f.path).changed_statements for f in change.where(paths.is_source)
    ):
        evidence.missing["coverage"] = "no test command measured the changed lines"


def _run_suite(runner: Runner, check: Check, statements: dict[str, list[int]]) -> tuple[SuiteRun, SuiteRun]:
    after = runner.suite_after(check, statements)
    if after.missing and not after.having(FAILED):
        return SuiteRun(), after
    before = runner.suite_before(check)
    return before, after if before.missing else runner.confirmed(check, after, before)


def _crossed(runner: Runner, check: Check, edits: Edits, before: SuiteRun, after: SuiteRun) -> SuiteRun:
    """Edits to tests can hide a failure. Running the old tests on the new code brings it back."""
    if after.missing or after.broken or before.missing or not edits.suspects:
        return SuiteRun()
    if edits.touch_nothing_else:
        return before
    files = {file.old_path for file in edits.suspects}
    collected = {result.file for result in before.results.values()}
    only = sorted(filter(None, files)) if None not in files and files <= collected else []
    return runner.suite_crossed(check, edits.harness, only, before, after)


def _add_suite(
    evidence: Evidence, name: str, before: SuiteRun, after: SuiteRun, crossed: SuiteRun, edits: Edits
) -> None:
    suite = Suite(name, Counter(r.status for r in after.results.values()), flaky=after.having(FLAKY))
    if after.broken and not (before.broken or before.missing):
        evidence.problems.append(Problem(Kind.TESTS_BROKEN, f"the suite no longer runs: {after.broken}"))
        evidence.suites.append(suite)
        return
    unknown_past = before.missing or before.broken
    if unknown_past and not after.broken:
        evidence.missing[f"{name}_before"] = f"{unknown_past}, so old failures cannot be told from new ones"
        suite.is_conclusive = not suite.counts[FAILED]
        # The old tests may run on the new code, and so show which tests there were.
        before = SuiteRun({**crossed.results, **{test: after.results[test] for test in after.having(FAILED)}})
    verdict = SuiteReview(before, after, crossed, edits).verdict() if not after.broken else None
    if verdict:
        evidence.problems += verdict.problems
        evidence.warnings += verdict.warnings
        suite.fixed, suite.added = verdict.fixed, verdict.added
        suite.old_failures = [] if unknown_past else verdict.old_failures
    evidence.warnings += [f"{test} failed once and passed when rerun: it is flaky." for test in suite.flaky]
    ran = suite.counts[PASSED] + suite.counts[FAILED] + suite.counts[FLAKY]
    if reason := after.missing or after.broken or (None if ran else "no test ran"):
        evidence.missing[name] = reason
        suite.is_conclusive = False
    evidence.suites.append(suite)


def _add_lint(evidence: Evidence, check: Check, before: LintRun, after: LintRun) -> None:
    if after.missing or before.missing:
        evidence.missing[check.name] = (
            after.missing or f"on the tree from before the work, it {before.missing}"
        )
        return
    found = new_diagnostics(before.diagnostics, after.diagnostics, evidence.change)
    kind, counts = (
        (Kind.NEW_LINT, evidence.lint) if check.kind == LINT else (Kind.NEW_TYPE_ERRORS, evidence.types)
    )
    counts[check.name] = len(found)
    evidence.problems += [
        Problem(kind, f"{d.message} ({check.name} {d.code})", d.file, d.line) for d in found
    ]


def _measured(evidence: Evidence, source: str, measure: Callable[[], Measure]) -> Measure | None:
    try:
        return measure()
    except UnavailableError as error:
        evidence.missing[source] = str(error)
        return None
