"""Running pytest, and reading the events of the injected plugin."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from moored.agents.configuration import find_options, texts_on_disk
from moored.agents.languages.language import SuiteScope
from moored.agents.settings import Check
from moored.agents.tools.context import ToolContext, without_folder
from moored.agents.tools.results import (
    EXITED,
    FAILED,
    PASSED,
    SKIPPED,
    UNCOLLECTED,
    UNRUN,
    CaseResult,
    SuiteRun,
)

# An internal error, or a mistake in its configuration.
_OWN_FAULTS = (3, 4)


def run_pytest(context: ToolContext, check: Check, scope: SuiteScope) -> SuiteRun:
    folder, watch, scratch = context.folder, scope.watch, context.new_folder()
    events, hits = scratch / "events", scratch / "hits"
    events.touch()
    hits.touch()
    real_paths = {str((folder / path).resolve()): path for path in watch}
    if watch:
        (scratch / "watch").write_text(json.dumps({real: watch[path] for real, path in real_paths.items()}))
    done = context.run(
        check.command,
        _arguments(context, check, scope, scratch),
        {
            "COVERAGE_FILE": str(scratch / "coverage"),
            "HYPOTHESIS_STORAGE_DIRECTORY": str(scratch / "hypothesis"),
        },
        events=str(events),
        hits=str(hits),
        watch=str(scratch / "watch"),
        by_test=scope.by_test,
    )
    log = list(_events(events, folder))
    results = _results(log)
    failure = done.failure
    if done.code is None:
        hanging = [test for test, result in results.items() if result.error == EXITED]
        finished = {t: r for t, r in results.items() if r.status != UNRUN and t not in hanging}
        return SuiteRun(finished, missing=f"{failure}, in {hanging[0]}" if hanging else failure)
    is_collected = any(event["event"] == "collection_finished" for event in log)
    if not is_collected or (done.code in _OWN_FAULTS and all(r.status == UNRUN for r in results.values())):
        if "No module named pytest" in done.stderr:
            failure = f"not installed for {context.environment.python}"
        reason = f"pytest ended with code {done.code} before it had run a test ({done.last_words})"
        return SuiteRun(missing=failure) if failure else SuiteRun(broken=without_folder(folder, reason))
    covered, reached_by = _covered(hits, real_paths)
    # Line 0 marks a file that could not be measured, because another tracer was at work.
    measured = {path: lines for path, lines in watch.items() if 0 not in covered.get(path, ())}
    return SuiteRun(results, measured, covered, reached_by=reached_by if scope.by_test else {})


def _arguments(context: ToolContext, check: Check, scope: SuiteScope, scratch: Path) -> list[str]:
    only = scope.only
    if check.folder and not only and not find_options("pytest", texts_on_disk(context.folder)):
        only = [""]  # or it would look for the `testpaths` of a folder above
    return [
        *("-p", "moored_pytest", "-o", f"cache_dir={scratch / 'cache'}", f"--rootdir={context.folder}"),
        *("--continue-on-collection-errors", f"--maxfail={int(scope.stop_early)}", "--tb=line", "-q"),
        *(f"--ignore={context.tree / folder}" for folder in check.nested),
        *(f"./{path}" for path in only),
    ]


def _events(path: Path, folder: Path) -> Iterator[dict[str, Any]]:
    for line in path.read_text(encoding="utf-8").splitlines():
        with suppress(ValueError):  # a process that was killed leaves half a line
            event = json.loads(line)
            yield event | {key: without_folder(folder, event.get(key, "")) for key in ("test", "message")}


def _results(log: list[dict[str, Any]]) -> dict[str, CaseResult]:
    results: dict[str, CaseResult] = {}
    running = set()
    for event in log:
        kind, test = event["event"], event["test"]
        known = results.get(test) or CaseResult(UNRUN, test.partition("::")[0], event.get("line"))
        if kind == "collected":
            results[test] = known
        elif kind == "uncollected":
            results[test] = replace(
                known, status=event["status"], error=UNCOLLECTED, message=event["message"]
            )
        elif kind == "started":
            running.add(test)
            results[test] = CaseResult(UNRUN, known.file, known.line)
        elif kind in ("setup", "call", "teardown"):
            results[test] = _after_phase(known, event)
            if kind == "teardown":
                running.discard(test)
    for test in running:
        results[test] = replace(
            results[test], status=FAILED, error=EXITED, message="the test process ended during this test"
        )
    return results


def _after_phase(known: CaseResult, event: dict[str, Any]) -> CaseResult:
    status = event["status"]
    if known.status == FAILED or (status == PASSED and event["event"] != "call"):
        return known
    if status == "xfailed":
        return replace(known, status=SKIPPED, message=f"expected to fail ({event['message']})")
    if status not in (PASSED, SKIPPED):
        status = FAILED
    return replace(known, status=status, error=event["error"], message=event["message"])


def _covered(hits: Path, real_paths: dict[str, str]) -> tuple[dict[str, list[int]], dict[str, list[str]]]:
    covered: dict[str, set[int]] = {}
    reached_by: dict[str, list[str]] = {}
    for entry in sorted(set(os.fsdecode(hits.read_bytes()).splitlines())):
        place, _, test = entry.rpartition("\t")
        line, _, real = place.partition(" ")
        if real in real_paths:
            covered.setdefault(real_paths[real], set()).add(int(line))
            reached_by.setdefault(f"{real_paths[real]}:{line}", []).append(test)
    return {path: sorted(lines) for path, lines in covered.items()}, reached_by
