"""Configured commands, which bring in other languages through standard report formats."""

import glob
import shlex
from collections.abc import Callable, Container, Iterable
from dataclasses import replace
from pathlib import Path

from moored.agents.settings import Check
from moored.agents.tools.context import ToolContext, without_folder
from moored.agents.tools.formats import (
    UNREADABLE,
    read_cobertura,
    read_jest,
    read_junit,
    read_lcov,
    read_sarif,
)
from moored.agents.tools.process import Finished
from moored.agents.tools.results import FAILED, PASSED, CaseResult, Diagnostic, LintRun, SuiteRun

_FILE_NAMES = {
    "junit": "junit.xml",
    "jest": "jest.json",
    "sarif": "report.sarif",
    "lcov": "lcov.info",
    "cobertura": "cobertura.xml",
}
_TEST_REPORTS = {"junit": ("JUnit", read_junit), "jest": ("Jest", read_jest)}


def run_test_command(context: ToolContext, check: Check) -> SuiteRun:
    folder = context.folder
    done, reports = _run(context, check)
    if done.failure:
        return SuiteRun(missing=done.failure)
    said = without_folder(folder, done.last_words)
    form = next((name for name in _TEST_REPORTS if name in reports), None)
    if form is None:
        results = {check.short_name: CaseResult(FAILED, message=said) if done.code else CaseResult(PASSED)}
        return SuiteRun(results, *_coverage(reports, folder))
    title, read = _TEST_REPORTS[form]
    if not reports[form]:
        return SuiteRun(
            broken=f"{check.name} ended with code {done.code} and wrote no {title} report ({said})"
        )
    try:
        results = {test: result for report in reports[form] for test, result in read(report, folder).items()}
    except UNREADABLE as error:
        return SuiteRun(missing=f"its {title} report is unreadable ({error})")
    return suite_run(context, check, done, SuiteRun(results, *_coverage(reports, folder)))


def suite_run(context: ToolContext, check: Check, done: Finished, run: SuiteRun) -> SuiteRun:
    """`run`, unless the way in which the command ended belies it."""
    if done.failure:
        return SuiteRun(missing=done.failure)
    if done.code and not run.having(FAILED):
        said = without_folder(context.folder, done.last_words)
        return SuiteRun(broken=f"{check.name} ended with code {done.code}, yet reports no failure ({said})")
    return run


def run_lint_command(context: ToolContext, check: Check) -> LintRun:
    done, reports = _run(context, check)
    if done.failure:
        return LintRun(missing=done.failure)
    if not reports["sarif"]:
        return LintRun(missing=f"ended with code {done.code} and wrote no SARIF report ({done.last_words})")
    try:
        return _findings(
            done, [found for text in reports["sarif"] for found in read_sarif(text, context.folder)]
        )
    except UNREADABLE as error:
        return LintRun(missing=f"its SARIF report is unusable ({error})")


def lint_run(
    done: Finished, read: Callable[[], Iterable[Diagnostic]], verdict_codes: Container[int]
) -> LintRun:
    """What `read` finds in a built-in tool's output. A tool that fails with no finding gave no verdict."""
    if done.failure:
        return LintRun(missing=done.failure)
    crashed = LintRun(missing=f"failed with code {done.code} ({done.last_words})")
    try:
        found = list(dict.fromkeys(read()))
    except UNREADABLE:
        return crashed
    # mypy gives up at a syntax error, which is a verdict all the same.
    has_verdict = done.code in verdict_codes or any(item.code == "syntax" for item in found)
    return _findings(done, found) if has_verdict and (found or done.code == 0) else crashed


def _findings(done: Finished, found: list[Diagnostic]) -> LintRun:
    """A command that fails with nothing but warnings takes them for errors."""
    if done.code and all(item.is_minor for item in found):
        found = [replace(item, is_minor=False) for item in found]
    return LintRun(tuple(found))


def _run(context: ToolContext, check: Check) -> tuple[Finished, dict[str, list[bytes]]]:
    """The reports that this very run wrote. One left from an earlier run counts for nothing."""
    folder, scratch = context.folder, context.new_folder()
    command, patterns = check.command, {}
    for name in check.formats:
        target = scratch / _FILE_NAMES[name]
        command = command.replace(f"{{{name}}}", shlex.quote(str(target)))
        patterns[name] = check.reports.get(name, glob.escape(str(target)))
    stale = {name: _dated(folder, pattern) for name, pattern in patterns.items()}
    done = context.run(command, extra_variables={"CI": "1"})
    fresh = {name: sorted(_dated(folder, pattern) - stale[name]) for name, pattern in patterns.items()}
    return done, {
        name: [text for file, _ in files if (text := file.read_bytes())] for name, files in fresh.items()
    }


def _dated(folder: Path, pattern: str) -> set[tuple[Path, int]]:
    found = (folder / name for name in glob.glob(pattern, root_dir=folder, recursive=True))  # noqa: PTH207
    return {(file, file.stat().st_mtime_ns) for file in found if file.is_file()}


def _coverage(
    reports: dict[str, list[bytes]], folder: Path
) -> tuple[dict[str, list[int]] | None, dict[str, list[int]]]:
    measured: dict[str, list[int]] = {}
    covered: dict[str, list[int]] = {}
    try:
        for name, read in (("lcov", read_lcov), ("cobertura", read_cobertura)):
            for report in reports.get(name, ()):
                for file, line, ran in read(report, folder):
                    measured.setdefault(file, []).append(line)
                    if ran:
                        covered.setdefault(file, []).append(line)
    except UNREADABLE:
        return None, {}
    return measured or None, covered
