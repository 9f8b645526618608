"""Gathering the evidence about a change."""

import tempfile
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
from moored.agents.mutation import MutationResult, MutationRun
from moored.agents.problems import ERROR, Kind, Problem
from moored.agents.review.diagnostics import lint_problems
from moored.agents.review.edits import Edits
from moored.agents.review.shortcuts import shortcuts
from moored.agents.review.silencing import silenced_checks
from moored.agents.review.untested import Coverage, changed_line_coverage, changed_statements
from moored.agents.runner import Runner
from moored.agents.selection import Selection
from moored.agents.settings import LINT, TESTS, Check, Settings
from moored.agents.suite_evidence import Suite, judge_suite, run_both
from moored.agents.tools.process import NOT_INSTALLED, termination_as_interrupt
from moored.agents.tools.readability import highest_complexity, reading_grade
from moored.agents.tools.results import LintRun
from moored.errors import StoppedError
from moored.ledger.database import Ledger

Measure = TypeVar("Measure")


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
    checks_run: list[str] = field(default_factory=list)
    checks_not_affected: list[str] = field(default_factory=list)
    coverage: Coverage | None = None
    mutation: MutationResult | None = None
    complexity: tuple[int, str] | None = None
    reading_grade: float | None = None

    @property
    def suites_finished(self) -> bool:
        return all(suite.is_conclusive for suite in self.suites)

    @property
    def is_complete(self) -> bool:
        """Every check gave a verdict, but for linters and type checkers that are not installed."""
        failures = (self.missing.get(name, NOT_INSTALLED) for name in self.checks_run)
        return self.suites_finished and all(reason.startswith(NOT_INSTALLED) for reason in failures)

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
    mutate: bool | None = None,
    is_ci: bool = False,
) -> Evidence:
    """Run the checks that the change calls for.

    `always_test` runs the tests even if no code changed. Unless `mutate` is given, the settings decide.
    """
    settings, settings_after = settings_for(change)
    evidence = Evidence(change, settings)
    if mutate is None:
        mutate = settings.mutation == "always" or (settings.mutation == "ci" and is_ci)
    with (
        termination_as_interrupt(),
        tempfile.TemporaryDirectory(prefix="moored-", ignore_cleanup_errors=True) as scratch,
        ThreadPoolExecutor() as pool,
    ):
        runner = Runner(change, ledger, Path(scratch).resolve(), settings.timeout, use_cache=use_cache)
        try:
            if always_test or _may_affect_checks(change):
                evidence.problems += (*silenced_checks(change, settings, settings_after), *shortcuts(change))
                _run_checks(evidence, _chosen_checks(evidence), runner, pool, mutate=mutate)
            if readability:
                evidence.complexity = _measured(evidence, "radon", lambda: highest_complexity(change))
                evidence.reading_grade = reading_grade(change)
        except OSError as error:
            raise StoppedError(
                f"Cannot run the checks: {error}. Put that right, then repeat the command."
            ) from error
        finally:
            runner.processes.stop()
    if not runner.save():
        evidence.warnings.append("Code was edited while the checks ran. Repeat the postflight to be sure.")
    evidence.problems.sort(key=lambda problem: (problem.severity != ERROR, list(Kind).index(problem.kind)))
    return evidence


def _may_affect_checks(change: Change) -> bool:
    if not change.is_documentation_only:
        return True
    configuration = change.read(change.before, ("pyproject.toml", "pytest.ini", "setup.cfg", "tox.ini"))
    return bool(change.files) and any("--doctest-glob" in text for text in configuration.values())


def _chosen_checks(evidence: Evidence) -> list[Check]:
    checks = [check for check in evidence.settings.checks.values() if check.enabled]
    selection = Selection(evidence.change, checks)
    evidence.problems += selection.unchecked()
    if not any(check.kind == TESTS for check in checks):
        evidence.missing["tests"] = "no test command was found; add one to moored.toml"
    # With no code changed, the tests are run for the sake of a claim about them.
    is_for_claims = evidence.change.is_documentation_only
    chosen = [
        check for check in checks if (check.kind == TESTS if is_for_claims else selection.affects(check))
    ]
    evidence.checks_run = [check.name for check in chosen]
    evidence.checks_not_affected = [c.name for c in checks if c.kind == TESTS and c not in chosen]
    return chosen


def _run_checks(
    evidence: Evidence, checks: list[Check], runner: Runner, pool: ThreadPoolExecutor, *, mutate: bool
) -> None:
    change = evidence.change
    linting = [(check, pool.submit(runner.lint, check)) for check in checks if check.kind != TESTS]
    statements = changed_statements(change)
    # Suites run one at a time, since they may share ports and databases.
    runs = [(check, *run_both(runner, check, statements)) for check in checks if check.kind == TESTS]
    for check, pending in linting:
        if pair := pending.result():
            _add_lint(evidence, check, *pair)
        else:
            evidence.checks_run.remove(check.name)
    edits = Edits(change)
    files = {check.name: after.files_that_ran for check, _, after in runs}
    for check, before, after in runs:
        elsewhere = set().union(*files.values()) - files[check.name]
        suite = judge_suite(runner, check, edits, before, after, elsewhere)
        evidence.suites.append(suite)
        evidence.problems += suite.problems
        evidence.warnings += suite.warnings
        evidence.missing |= suite.missing
    evidence.coverage = changed_line_coverage(change, statements, [after for *_, after in runs])
    if evidence.coverage:
        evidence.problems += evidence.coverage.problems()
    elif not any(after.measured for *_, after in runs) and (
        statements
        or any(f.added and not language_of(f.path).changed_statements for f in change.where(paths.is_source))
    ):
        evidence.missing["coverage"] = "no test command measured the changed lines"
    if mutate and not evidence.count(Kind.TESTS_BROKEN):
        finished = [(check, after) for check, _, after in runs if check.name not in evidence.missing]
        mutation = MutationRun(change, runner, finished, evidence.settings.mutation_seconds)
        evidence.mutation = mutation.result(statements)
        evidence.problems += evidence.mutation.survivors
        evidence.warnings += [f"Only {evidence.mutation.shortfall}."] if evidence.mutation.shortfall else []


def _add_lint(evidence: Evidence, check: Check, before: LintRun, after: LintRun) -> None:
    if after.missing or before.missing:
        reason = after.missing or f"on the tree from before the work, it {before.missing}"
        evidence.missing[check.name] = reason
        return
    found = list(lint_problems(check, before.diagnostics, after.diagnostics, evidence.change))
    (evidence.lint if check.kind == LINT else evidence.types)[check.name] = len(found)
    evidence.problems += found


def _measured(evidence: Evidence, source: str, measure: Callable[[], Measure]) -> Measure | None:
    try:
        return measure()
    except UnavailableError as error:
        evidence.missing[source] = str(error)
        return None
