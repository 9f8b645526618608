"""From evidence to vectors. The table in docs/evidence.md describes this file."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

from moored.agents.evidence import Evidence
from moored.agents.notes import Notebook
from moored.agents.payload import VECTORS
from moored.agents.problems import HIDDEN_TESTS, SHORTCUTS, Kind
from moored.agents.tools.results import FAILED, PASSED
from moored.plural import counted

# Passing checks never prove everything, so clean evidence stops short of 1.
CLEAN = 0.9
# Hiding a fault must read lower than any number of faults left in the open.
HIDDEN_TEST = 0.15
SILENCED = 0.25
SHORTCUT = 0.35
UNCHECKED = 0.4
UNPROVEN = 0.55
LARGE_CHANGE_LINES = 200
FINDING_BONUS = 0.01
MAX_FINDINGS = 5


@dataclass(frozen=True, slots=True)
class Measurement:
    source: str
    vectors: tuple[str, ...]
    value: float
    detail: str
    # Logged by the agent itself.
    is_weak: bool = False


@dataclass(frozen=True, slots=True)
class Grounded:
    value: float
    readings: tuple[Measurement, ...]

    @property
    def is_weak(self) -> bool:
        return all(reading.is_weak for reading in self.readings)


def ground(evidence: Evidence, notebook: Notebook) -> dict[str, Grounded]:
    """The lowest reading decides, so that good news in one place does not dilute bad news in another."""
    if not evidence.change.files:
        return {}
    readings = [
        *_tests(evidence),
        *_coverage(evidence),
        *_meaning(evidence),
        *_static_checks(evidence),
        *_diff(evidence),
        *_readability(evidence),
        *_unknowns(notebook),
    ]
    grounded = {}
    for vector in VECTORS:
        own = tuple(reading for reading in readings if vector in reading.vectors)
        if own:
            lowest = min(reading.value for reading in own)
            grounded[vector] = Grounded(1 - lowest if vector == "uncertainty" else lowest, own)
    if notebook.findings:
        for vector in ("know", "signal"):
            grounded[vector] = _with_findings(grounded.get(vector), notebook.findings, evidence)
    return grounded


def _tests(evidence: Evidence) -> Iterator[Measurement]:
    vectors = ("know", "do", "change", "completion", "uncertainty")
    source = "+".join(suite.name for suite in evidence.suites)
    broken, hidden = evidence.count(Kind.TESTS_BROKEN), evidence.count(*HIDDEN_TESTS)
    if hidden:
        yield Measurement(
            source, vectors, HIDDEN_TEST, f"{counted(hidden, 'test')} removed, skipped or weakened"
        )
    elif broken and not any(suite.counts[PASSED] for suite in evidence.suites):
        yield Measurement(source, vectors, HIDDEN_TEST, "no test passes any more")
    elif broken:
        yield Measurement(source, vectors, 0.2 + 0.15 / broken, f"{counted(broken, 'test')} newly failing")
    elif evidence.has_test_verdict:
        passed, old = (sum(suite.counts[status] for suite in evidence.suites) for status in (PASSED, FAILED))
        detail = f"{passed} passing, none newly failing" + (f", {old} failing as before" if old else "")
        yield Measurement(source, vectors, CLEAN, detail)


def _coverage(evidence: Evidence) -> Iterator[Measurement]:
    if coverage := evidence.coverage:
        ran = coverage.changed - coverage.missed
        value = 0.4 + 0.2 * ran / coverage.changed if coverage.missed else CLEAN
        detail = f"tests ran {ran} of {counted(coverage.changed, 'changed line')}"
        yield Measurement("coverage", ("know", "do", "uncertainty"), value, detail)


def _meaning(evidence: Evidence) -> Iterator[Measurement]:
    """Reasons to doubt tests that pass."""
    vectors = ("know", "do", "uncertainty")
    if shortcuts := evidence.count(*SHORTCUTS):
        detail = f"{counted(shortcuts, 'shortcut')} in the code"
        yield Measurement("git_diff", (*vectors, "completion"), SHORTCUT, detail)
    if claims := evidence.count(Kind.FALSE_CLAIM):
        detail = f"{counted(claims, 'claim')} contradicted"
        yield Measurement("git_diff", ("know", "completion", "state"), SHORTCUT, detail)
    # With no suite at all, these vectors stay unverified.
    if (files := evidence.count(Kind.UNCHECKED_CHANGE)) and evidence.suites:
        yield Measurement("git_diff", vectors, UNCHECKED, f"{counted(files, 'changed file')} unchecked")
    if idle := evidence.count(Kind.HOLLOW_TEST, Kind.PASSES_ON_OLD_CODE):
        yield Measurement("new_tests", vectors, UNPROVEN, f"{counted(idle, 'new test')} showing nothing")
    if (mutation := evidence.mutation) and mutation.tried:
        noticed = mutation.tried - len(mutation.survivors)
        value = 0.5 + 0.2 * noticed / mutation.tried if mutation.survivors else CLEAN
        yield Measurement(
            "mutation", vectors, value, f"tests noticed {noticed} of {counted(mutation.tried, 'mutant')}"
        )


def _static_checks(evidence: Evidence) -> Iterator[Measurement]:
    """A clean linter says nothing about `know` or `uncertainty`, but a finding does."""
    for name, found in evidence.lint.items():
        vectors = ("coherence", "signal", *(("uncertainty",) if found else ()))
        yield Measurement(name, vectors, 0.4 + 0.2 / found if found else CLEAN, counted(found, "new finding"))
    for name, found in evidence.types.items():
        vectors = ("coherence", *(("know", "uncertainty") if found else ()))
        yield Measurement(
            name, vectors, 0.3 + 0.2 / found if found else CLEAN, counted(found, "new type error")
        )
    if silenced := evidence.count(Kind.CHECKS_SILENCED):
        vectors = ("know", "coherence", "signal", "uncertainty")
        yield Measurement("git_diff", vectors, SILENCED, f"{counted(silenced, 'check')} silenced")


def _diff(evidence: Evidence) -> Iterator[Measurement]:
    files = evidence.change.files
    lines = sum(len(file.added) + len(file.removed) for file in files)
    size = min(1.0, math.log1p(lines) / math.log1p(LARGE_CHANGE_LINES))
    detail = f"{counted(lines, 'line')} changed in {counted(len(files), 'file')}"
    yield Measurement("git_diff", ("change",), 0.4 + 0.5 * size, detail)
    conflicted = [f.path for f in files if any(re.match(r"(<{7}|>{7}) ", text) for text in f.added.values())]
    if conflicted:
        yield Measurement("git_diff", ("state",), 0.3, f"conflict markers in {conflicted[0]}")
    else:
        yield Measurement("git_diff", ("state",), CLEAN, "no conflict markers left")


def _readability(evidence: Evidence) -> Iterator[Measurement]:
    loads = []
    if evidence.complexity:
        complexity, function = evidence.complexity
        loads.append(("radon", (complexity - 5) / 20, f"complexity {complexity}, of {function}"))
    if evidence.reading_grade is not None:
        grade = evidence.reading_grade
        loads.append(("textstat", (grade - 10) / 12, f"the added prose reads at grade {grade:.0f}"))
    for source, load, detail in loads:
        shift = 0.6 * min(1.0, max(0.0, load))
        yield Measurement(source, ("clarity",), CLEAN - shift, detail)
        yield Measurement(source, ("density",), 0.3 + shift, detail)


def _unknowns(notebook: Notebook) -> Iterator[Measurement]:
    if total := notebook.resolved + len(notebook.open_unknowns):
        vectors = ("do", "completion", *(("uncertainty",) if notebook.open_unknowns else ()))
        value = 0.5 + 0.4 * notebook.resolved / total
        yield Measurement(
            "unknowns", vectors, value, f"{notebook.resolved} of {total} resolved", is_weak=True
        )


def _with_findings(grounded: Grounded | None, findings: int, evidence: Evidence) -> Grounded:
    """Findings add a little to clean evidence, and nothing once there is a problem."""
    bonus = 0.0 if evidence.problems else FINDING_BONUS * min(findings, MAX_FINDINGS)
    value = (grounded.value if grounded else 0.5) + bonus
    detail = f"{counted(findings, 'finding')} about files that exist"
    reading = Measurement("findings", ("know", "signal"), value, detail, is_weak=True)
    return Grounded(value, (*(grounded.readings if grounded else ()), reading))
