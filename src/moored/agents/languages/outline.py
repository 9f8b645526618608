"""The outline of a test: enough of its source to tell a rewrite from a weakening."""

import re
from dataclasses import dataclass
from functools import cached_property

from moored.agents import paths

EXACT, LOOSE = 2, 1
_PLACEHOLDER = re.compile(r"\$\{[^}]*\}|%[sdifjop#]|\$[\w.]+")


@dataclass(frozen=True, slots=True)
class Assertion:
    text: str
    # What it is about, with variables replaced by their values.
    subject: str
    strength: int
    names: frozenset[str]
    literals: frozenset[str]
    tolerance: float = 0.0


@dataclass(frozen=True)
class Outline:
    """Helpers, fixtures and constants that the test uses count as part of it."""

    file: str
    # With the classes or groups around it, joined by "::".
    name: str
    line: int
    body: str
    # Only those that can make the test fail.
    assertions: tuple[Assertion, ...]
    names: frozenset[str]
    calls: frozenset[str]
    literals: frozenset[str]
    # Ways out of a failure, such as "returns early".
    escapes: frozenset[str]
    # The cases that it lets off its usual checks, as in a hand-kept list of expected failures.
    exemptions: frozenset[str] = frozenset()

    @cached_property
    def title(self) -> str:
        return self.name.rpartition("::")[2]

    @cached_property
    def title_pattern(self) -> re.Pattern[str] | None:
        """What the reported titles look like, if this one is filled in for each case of a loop or a table."""
        fixed = _PLACEHOLDER.split(self.title)
        is_telling = len(fixed) > 1 and re.search(r"\w{3}", "".join(fixed))
        return re.compile(".*".join(map(re.escape, fixed))) if is_telling else None


class OutlineIndex:
    """Finds a test's outline by the name under which its runner reports it."""

    def __init__(self, outlines: list[Outline]) -> None:
        self._by_title: dict[str, list[Outline]] = {}
        for outline in outlines:
            self._by_title.setdefault(outline.title, []).append(outline)
        self._patterns = [(o.title_pattern, o) for o in outlines if o.title_pattern]

    def find(self, name: str) -> Outline | None:
        """pytest names a test by file and class. JUnit reports are only sure to end in its title."""
        # vitest puts the titles of the groups in front of the test's own.
        title = name.rpartition("::")[2].rpartition(" > ")[2]
        found = self._by_title.get(title, [])
        file = name.partition("::")[0]
        if file.endswith(".py"):
            return next((outline for outline in found if f"{outline.file}::{outline.name}" == name), None)

        def fits(outline: Outline) -> bool:
            """A test of the same title may be in a file that did not change, and so has no outline here."""
            if paths.is_code(file) and paths.is_test(file) and outline.file != file:
                return False
            groups = (group for group in outline.name.split("::")[:-1] if not _PLACEHOLDER.search(group))
            return all(re.search(rf"(?<!\w){re.escape(group)}(?!\w)", name) for group in groups)

        found = found or [outline for pattern, outline in self._patterns if pattern.fullmatch(title)]
        return max(filter(fits, found), key=lambda outline: outline.name.count("::"), default=None)
