"""Counts and files that a message cites. They can add a problem, and never remove one."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from moored.agents.languages import is_code
from moored.ledger.agent_documents import SuiteTotals
from moored.plural import counted

if TYPE_CHECKING:
    from moored.agents.change import Change
    from moored.agents.problems import Problem

_COUNT = r"(?<![\w.#-])(\d{1,3}(?:,\d{3})+|\d{1,7})(?![\w.%])"
_PASSING = re.compile(
    rf"{_COUNT}(?: \w+)??(?: tests?| specs?)?(?: are| now| still)* (?:pass(?:es|ed|ing)?|green)\b"
)
_ADDED = re.compile(rf"\b(?:added|wrote|created) {_COUNT}(?: \w+){{0,2}}? tests?\b")
_ALL_PASS = re.compile(r"\ball (?:the |\d+ )?tests (?:are |now |still )*pass")
_FILE = r"`?((?:[\w-][\w.-]*/)*[\w-][\w.-]*\.[a-z]{1,5})\b(?!\(|\.\w)"
_WRITTEN = re.compile(
    rf"(?i:\b(?:created|added|wrote|updated|edited|modified)\b)(?: (?:the|a|new|file|tests?|to|in))* {_FILE}"
)
_UNASSERTED = re.compile(
    r"\?$|n't\b|\b(not|never|if|once|until|should|would|will|could|you|before|earlier)\b", re.I
)
_OTHER_THINGS = re.compile(r"\d (?!tests?|specs?|cases)\w+s ")
_DATA_SUFFIXES = (
    ".md",
    ".rst",
    ".txt",
    ".json",
    ".toml",
    ".yaml",
    ".yml",
    ".cfg",
    ".ini",
    ".html",
    ".css",
    ".sql",
)


@dataclass(frozen=True, slots=True)
class Citations:
    """English only, and only what is plainly stated."""

    passing: int = 0
    added: int = 0
    all_pass: bool = False
    regression_test: bool = False
    files: tuple[str, ...] = ()

    @classmethod
    def read(cls, message: str) -> Self:
        prose = re.sub(r"```.*?```|\*", "", message[-20_000:], flags=re.S)
        sentences = (part.strip() for part in re.split(r"(?<=[.!?;])\s+|\n", prose))
        stated = "\n".join(sentence for sentence in sentences if not _UNASSERTED.search(sentence))
        text = stated.lower()
        passing = [m for m in _PASSING.finditer(text) if not _OTHER_THINGS.search(m[0])]
        files = (path for path in _WRITTEN.findall(stated) if is_code(path) or path.endswith(_DATA_SUFFIXES))
        return cls(
            max((int(match[1].replace(",", "")) for match in passing), default=0),
            max((int(count.replace(",", "")) for count in _ADDED.findall(text)), default=0),
            bool(_ALL_PASS.search(text)),
            bool(re.search(r"\b(added|wrote|with)\b.{0,30}\bregression tests?\b", text)),
            tuple(dict.fromkeys(path for path in files if not re.fullmatch(r"[A-Z]\w+\.js", path))),
        )

    @property
    def counts_tests(self) -> bool:
        return bool(self.passing or self.added)

    def against_tests(self, tests: SuiteTotals | None, added_earlier: int = 0) -> "Iterator[Problem]":
        """A smaller count may be of a part, so it is let be."""
        if tests is None:
            return
        if tests["is_whole"] and self.passing > tests["passed"]:
            yield _false(f"{counted(self.passing, 'passing test')}, and {tests['passed']} passed")
        if self.added > tests["added"] + added_earlier:
            yield _false(
                f"{counted(self.added, 'new test')}, and the suite gained {tests['added'] + added_earlier}"
            )
        if self.all_pass and (old := tests["old_failures"]):
            yield _false(
                f"a clean run, and {counted(len(old), 'test')} failed before this work too: {old[0]}"
            )
        if self.regression_test and tests["added"] and tests["added_failing_before"] == 0:
            yield _false("a regression test, and every new test also passes on the old code")

    def against_files(self, change: "Change", touched_earlier: Iterable[str] = ()) -> "Iterator[Problem]":
        touched = [*change.paths, *touched_earlier]
        for name in self.files:
            if any(f"/{path}".endswith(f"/{name}") for path in touched):
                continue
            if any(f"/{path}".endswith(f"/{name}") for path in change.listing(change.after)):
                yield _false(f"a change to {name}, which has not changed")
            elif not (
                change.repository.root / name
            ).exists():  # else it is ignored by git, and its past is unknown
                yield _false(f"{name}, which does not exist")


def _false(what: str) -> "Problem":
    from moored.agents.problems import Kind, Problem  # not at the top, which every idle hook would pay for

    return Problem(Kind.FALSE_CLAIM, f"the message cites {what}")
