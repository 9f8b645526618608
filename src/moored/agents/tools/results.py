"""What tools report, in one shape for all of them."""

import posixpath
import re
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

PASSED, FAILED, SKIPPED, FLAKY = "passed", "failed", "skipped", "flaky"
# Collected but never started: deselected, or the run ended first.
UNRUN = "unrun"
# The `error` of a test during which the process ended, and of a file that could not be loaded.
EXITED, UNCOLLECTED = "exited", "uncollected"


def joined(folder: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(folder, path))


def function_of(test: str) -> str:
    """A test's name without the parameters of the case."""
    file, separator, name = test.partition("::")
    return file + separator + re.sub(r"\[.*\]$", "", name, flags=re.S)


def add_case(results: "dict[str, CaseResult]", name: str, result: "CaseResult") -> None:
    """Tests that share a name become cases of one test."""
    test, repeats = name, 1
    while test in results:
        repeats += 1
        test = f"{name}[{repeats}]"
    results[test] = result


@dataclass(frozen=True, slots=True)
class CaseResult:
    status: str
    file: str | None = None
    line: int | None = None
    error: str = ""
    message: str = ""
    was_rerun: bool = False


@dataclass(frozen=True, slots=True)
class SuiteRun:
    """`missing` says why the run is no evidence, and `broken` why the suite could not even start."""

    results: dict[str, CaseResult] = field(default_factory=dict)
    # By file, the lines that were measured, and those of them that ran.
    measured: dict[str, list[int]] | None = None
    covered: dict[str, list[int]] = field(default_factory=dict)
    missing: str | None = None
    broken: str | None = None
    seconds: float = 0.0
    # By `file:line`, the tests that ran it, if that was asked for. An empty name stands for an import.
    reached_by: dict[str, list[str]] = field(default_factory=dict)

    def within(self, folder: str) -> Self:
        """The same, with names and paths that start at the root and not at `folder`."""
        if not folder:
            return self
        return replace(
            self,
            results={
                folder if test in ("", ".") else f"{folder}/{test}": replace(
                    result, file=result.file and joined(folder, result.file)
                )
                for test, result in self.results.items()
            },
            measured=self.measured and {joined(folder, path): lines for path, lines in self.measured.items()},
            covered={joined(folder, path): lines for path, lines in self.covered.items()},
            reached_by={joined(folder, place): tests for place, tests in self.reached_by.items()},
        )

    @property
    def files_that_ran(self) -> set[str]:
        return {r.file for r in self.results.values() if r.file and r.status in (PASSED, FAILED)}

    def having(self, status: str) -> list[str]:
        return [test for test, result in self.results.items() if result.status == status]

    def to_dict(self) -> dict[str, Any]:
        rows = {test: [getattr(r, name) for name in CaseResult.__slots__] for test, r in self.results.items()}
        return {name: getattr(self, name) for name in self.__slots__} | {"results": rows}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        fields: dict[str, Any] = {
            "results": {test: CaseResult(*row) for test, row in stored["results"].items()}
        }
        return cls(**stored | fields)


@dataclass(frozen=True, slots=True)
class Diagnostic:
    file: str
    line: int
    code: str
    message: str
    # The line's text, by which a diagnostic is recognised after the code has moved.
    source: str = ""
    # The tool itself calls it a warning, and would not fail on it.
    is_minor: bool = False


@dataclass(frozen=True, slots=True)
class LintRun:
    diagnostics: tuple[Diagnostic, ...] = ()
    missing: str | None = None

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        return cls(tuple(Diagnostic(**row) for row in stored["diagnostics"]), stored["missing"])
