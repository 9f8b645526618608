"""Configured commands, which bring in other languages through standard report formats."""

import glob
import shlex
from pathlib import Path

from moored.agents.settings import Check
from moored.agents.tools.context import ToolContext, without_folder
from moored.agents.tools.formats import UNREADABLE, read_cobertura, read_junit, read_lcov, read_sarif
from moored.agents.tools.process import Finished
from moored.agents.tools.results import FAILED, PASSED, CaseResult, LintRun, SuiteRun

_FILE_NAMES = {
    "junit": "junit.xml",
    "sarif": "report.sarif",
    "lcov": "lcov.info",
    "cobertura": "cobertura.xml",
}


def run_test_command(context: ToolContext, check: Check, folder: Path) -> SuiteRun:
    done, reports = _run(context, check, folder)
    if failure := done.failure(context.processes.timeout):
        return SuiteRun(missing=failure)
    said = without_folder(folder, done.last_words)
    if "junit" not in reports:
        results = {check.name: CaseResult(FAILED, message=said) if done.code else CaseResult(PASSED)}
    elif not reports["junit"]:
        return SuiteRun(broken=f"{check.name} ended with code {done.code} and wrote no JUnit report ({said})")
    else:
        try:
            results = {t: r for report in reports["junit"] for t, r in read_junit(report, folder).items()}
        except UNREADABLE as error:
            return SuiteRun(missing=f"its JUnit report is unreadable ({error})")
        if done.code and all(result.status != FAILED for result in results.values()):
            return SuiteRun(
                broken=f"{check.name} ended with code {done.code}, yet reports no failure ({said})"
            )
    return SuiteRun(results, *_coverage(reports, folder))


def run_lint_command(context: ToolContext, check: Check, folder: Path) -> LintRun:
    done, reports = _run(context, check, folder)
    if failure := done.failure(context.processes.timeout):
        return LintRun(missing=failure)
    if not reports["sarif"]:
        return LintRun(missing=f"ended with code {done.code} and wrote no SARIF report ({done.last_words})")
    try:
        return LintRun(tuple(found for report in reports["sarif"] for found in read_sarif(report, folder)))
    except UNREADABLE as error:
        return LintRun(missing=f"its SARIF report is unreadable ({error!r})")


def _run(context: ToolContext, check: Check, folder: Path) -> tuple[Finished, dict[str, list[bytes]]]:
    """The reports that this very run wrote. One left from an earlier run counts for nothing."""
    scratch = context.new_folder()
    command, patterns = check.command, {}
    for name in check.formats:
        target = scratch / _FILE_NAMES[name]
        command = command.replace(f"{{{name}}}", shlex.quote(str(target)))
        patterns[name] = check.reports.get(name, glob.escape(str(target)))
    stale = {name: _dated(folder, pattern) for name, pattern in patterns.items()}
    done = context.run(command, folder, extra_variables={"CI": "1"})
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
