"""What the new tests do on the old code. One for a fix or a feature should fail there."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from moored.agents.languages.outline import Outline
from moored.agents.problems import Kind, Problem
from moored.agents.review.features import Features
from moored.agents.tools.results import PASSED, SKIPPED, UNRUN, SuiteRun, function_of


@dataclass(frozen=True, slots=True)
class NewTests:
    added: dict[str, Outline | None]
    """Those that pass on the new code, by name."""
    failing_before: set[str] | None = None
    """The new and the edited tests that do not pass on the old code. None if they were not run there."""

    def problems(self, features: Features) -> Iterator[Problem]:
        for name, test in self.added.items():
            if test is None or self.failing_before is None or name in self.failing_before:
                continue
            # Beside a test that does fail, others may well pin what has to stay as it was.
            is_about_the_change = not self.failing_before and test.names & features.altered
            if is_about_the_change or re.search("regress", test.name, re.I):
                message = f"{test.title} also passes on the old code, so it does not show what changed"
                yield Problem(Kind.PASSES_ON_OLD_CODE, message, test.file, test.line)


def failing_before(written: set[str], after: SuiteRun, backdated: SuiteRun) -> set[str] | None:
    """A test that cannot even be loaded on the old code does not pass there."""
    if backdated.missing:
        return None
    idle = set(backdated.having(PASSED) + backdated.having(SKIPPED) + backdated.having(UNRUN))
    return {function_of(test) for test in after.having(PASSED) if test not in idle} & written
