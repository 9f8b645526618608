"""The changed lines that no test ran."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from moored.agents import paths
from moored.agents.change import Change
from moored.agents.languages import language_of
from moored.agents.problems import Kind, Problem
from moored.agents.tools.results import SuiteRun


@dataclass(frozen=True, slots=True)
class Coverage:
    changed: int
    untested: dict[str, list[int]]

    @property
    def missed(self) -> int:
        return sum(map(len, self.untested.values()))

    def problems(self) -> Iterator[Problem]:
        for path, lines in self.untested.items():
            noun = "line" if len(lines) == 1 else "lines"
            yield Problem(
                Kind.UNTESTED_CHANGE,
                f"no test ran changed {noun} {_ranges(lines)}",
                path,
                lines[0],
                subject="",
            )


def changed_statements(change: Change) -> dict[str, list[int]]:
    """By source file, the first lines of its changed statements, where its language can tell them."""

    def is_wanted(path: str) -> bool:
        return paths.is_source(path) and language_of(path).changed_statements is not None

    old, new, found = change.old_texts(is_wanted), change.new_texts(is_wanted), {}
    for file in change.files:
        read = language_of(file.path).changed_statements if file.new_path in new else None
        if read and (lines := read(file, old.get(file.old_path or "", ""), new[file.path])):
            found[file.path] = lines
    return found


def changed_line_coverage(
    change: Change, statements: dict[str, list[int]], runs: list[SuiteRun]
) -> Coverage | None:
    """A line is tested if any suite ran it. None if no suite measured a changed file."""
    changed, untested = 0, {}
    measured = [run.measured for run in runs if run.measured and not run.missing]
    for file in change.where(paths.is_source):
        lines = {line for files in measured for line in files.get(file.path, ())}
        if language_of(file.path).changed_statements:
            lines &= set(statements.get(file.path, ()))
        else:
            suffix = file.path[file.path.rfind(".") :]
            # Some tools leave out a file that no test loaded.
            if not lines and file.old_path is None and any(p.endswith(suffix) for m in measured for p in m):
                lines = set(file.added)
            lines &= {number for number, text in file.added.items() if re.match(r"\s*[^\s/*#]*\w", text)}
        missed = lines - {line for run in runs for line in run.covered.get(file.path, ())}
        changed += len(lines)
        if missed:
            untested[file.path] = sorted(missed)
    return Coverage(changed, untested) if changed else None


def _ranges(lines: list[int]) -> str:
    runs: list[list[int]] = []
    for line in lines:
        if runs and line == runs[-1][-1] + 1:
            runs[-1].append(line)
        else:
            runs.append([line])
    shown = [str(run[0]) if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in runs]
    return ", ".join(shown[:12]) + (", ..." if len(shown) > 12 else "")
