"""Faults put into the changed lines, in a copy, to see whether any test notices."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, zip_longest

from moored.agents import paths
from moored.agents.change import Change
from moored.agents.languages import language_of
from moored.agents.languages.language import Mutant, SuiteScope
from moored.agents.problems import Kind, Problem
from moored.agents.runner import WHOLE_RERUN_SECONDS, Runner, selects_tests
from moored.agents.settings import EVERY_LANGUAGE, Check
from moored.agents.tools.results import FAILED, PASSED, SuiteRun

MAX_NAMED_TESTS = 200
# Each mutant holds its whole file, and a generated one can have thousands.
MAX_BYTES_A_FILE = 50 * 2**20
Placed = tuple[str, Mutant]


@dataclass(slots=True)
class MutationResult:
    found: int = 0
    tried: int = 0
    survivors: list[Problem] = field(default_factory=list)
    shortfall: str | None = None
    """Why some were not tried."""


class MutationRun:
    """`suites` holds each check that gave a verdict, with its run in the checkout."""

    def __init__(
        self, change: Change, runner: Runner, suites: list[tuple[Check, SuiteRun]], seconds: float
    ) -> None:
        self._change = change
        self._runner = runner
        self._suites = suites
        self._seconds = seconds
        self._deadline = time.monotonic() + seconds
        self._baselines: dict[str, SuiteRun] = {}

    def result(self, statements: dict[str, list[int]]) -> MutationResult:
        mutants = list(self._mutants())
        result = MutationResult(len(mutants))
        survived: set[tuple[str, int]] = set()
        for path, mutant in mutants:
            if (path, mutant.line) in survived:  # one survivor is enough to name a line
                result.found -= 1
                continue
            noticed = self._is_noticed(path, mutant, statements)
            result.tried += noticed is not None
            if noticed is False:
                survived.add((path, mutant.line))
                message = f"the tests still pass with {mutant.description}"
                result.survivors.append(Problem(Kind.SURVIVING_MUTANT, message, path, mutant.line))
        if result.tried < result.found:
            is_spent = self._left <= 0
            cause = f"{self._seconds:g} s were allowed" if is_spent else "in a copy, no test runs the rest"
            result.shortfall = f"{result.tried} of {result.found} mutants were tried: {cause}"
        return result

    def _mutants(self) -> Iterator[Placed]:
        """One for each line before a second for any, so that a short budget is spread over the change."""
        by_line: dict[tuple[str, int], list[Placed]] = {}
        texts = self._change.new_texts(paths.is_source)
        for file in self._change.files:
            if file.new_path in texts:
                language, text = language_of(file.path), texts[file.path]
                code, tests = language.split_inline_tests(text) if language.split_inline_tests else (text, "")
                for mutant in islice(language.mutants(file, code), MAX_BYTES_A_FILE // (len(text) + 1)):
                    if self._checks_of(file.path, mutant.line):
                        placed = (file.path, mutant._replace(text=mutant.text + tests))
                        by_line.setdefault((file.path, mutant.line), []).append(placed)
        return (placed for turn in zip_longest(*by_line.values()) for placed in turn if placed)

    def _checks_of(self, path: str, line: int) -> list[Check]:
        """Those that ran the line, or may have. A line that none ran is reported as untested."""
        return [
            check
            for check, run in self._suites
            if check.language in (EVERY_LANGUAGE, language_of(path).name)
            and (
                line in run.covered.get(path, ())
                if path in (run.measured or ())
                else self._may_run(check, path)
            )
        ]

    def _may_run(self, check: Check, path: str) -> bool:
        return check.holds(path) and not selects_tests(check)

    def _is_noticed(self, path: str, mutant: Mutant, statements: dict[str, list[int]]) -> bool | None:
        """None if it could not be found out."""
        is_known = True
        for check in self._checks_of(path, mutant.line):
            if check.name not in self._baselines and self._left > 0:
                scope = SuiteScope(watch=statements, by_test=True)
                self._baselines[check.name] = self._runner.suite_mutated(check, {}, scope, self._left)
            baseline = self._baselines.get(check.name, SuiteRun())
            tests = baseline.reached_by.get(f"{path}:{mutant.line}", [])
            if selects_tests(check) and not tests:  # in the copy, the tests do not reach it
                is_known = False
                continue
            only = tests if all(tests) and len(tests) <= MAX_NAMED_TESTS else []
            noticed = self._fails(check, baseline, {path: mutant.text}, only)
            # A cache or a shared fixture runs a line for one test, and lets others depend on it.
            if noticed is False and only and baseline.seconds < WHOLE_RERUN_SECONDS:
                noticed = self._fails(check, baseline, {path: mutant.text}, [])
            if noticed:
                return True
            is_known &= noticed is not None
        return False if is_known else None

    def _fails(self, check: Check, baseline: SuiteRun, texts: dict[str, str], only: list[str]) -> bool | None:
        patience, left = 3 * baseline.seconds + 5, self._left
        if left <= 0 or baseline.missing or not baseline.having(PASSED):
            return None
        old_failures = set(baseline.having(FAILED))
        scope = SuiteScope(only, stop_early=not old_failures)
        run = self._runner.suite_mutated(check, texts, scope, min(patience, left))
        if run.missing:  # an endless loop is noticed, unless it was the budget that ran out
            return patience <= left or None
        return bool(run.broken or set(run.having(FAILED)) - old_failures)

    @property
    def _left(self) -> float:
        return self._deadline - time.monotonic()
