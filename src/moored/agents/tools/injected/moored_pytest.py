"""A pytest plugin that writes each event down at once, so that an early exit cannot pass for success."""

from __future__ import annotations

import builtins
import json
import os
from collections.abc import Generator
from json import dumps
from os import write
from typing import Any

import pytest
from _pytest.assertion import rewrite

RUN = json.loads(os.environ["MOORED_RUN"])
EVENTS = os.open(RUN["events"], os.O_WRONLY | os.O_APPEND)
HITS = getattr(builtins, "__moored_ran__", None)


def bypass_bytecode_cache() -> None:
    """pytest trusts its cache when a test file has the same size and second as before."""
    folder = RUN["folder"]

    def outside_project(function: Any) -> Any:
        def call(*arguments: Any) -> Any:
            path = str(arguments[0])
            return None if path.startswith(folder) and "site-packages" not in path else function(*arguments)

        return call

    for name in ("_read_pyc", "try_makedirs"):
        if hasattr(rewrite, name):
            setattr(rewrite, name, outside_project(getattr(rewrite, name)))


bypass_bytecode_cache()


def record(event: str, test: str = "", **details: object) -> None:
    write(EVENTS, dumps({"event": event, "test": test, **details}).encode() + b"\n")


def pytest_itemcollected(item: Any) -> None:
    file, line, _ = item.location
    # An inherited test is written in another file than the one that names it.
    is_written_here = line is not None and item.nodeid.startswith(file)
    record("collected", item.nodeid, line=line + 1 if is_written_here else None)


def pytest_collectreport(report: Any) -> None:
    if report.failed:
        lines = str(report.longrepr).strip().splitlines() or [""]
        errors = [line[1:].strip() for line in lines if line.startswith("E ")]
        record("uncollected", report.nodeid, status="failed", message=(errors or lines)[-1])
    elif report.skipped:
        record("uncollected", report.nodeid, status="skipped", message=str(report.longrepr[-1]))


def pytest_collection_finish() -> None:
    record("collection_finished")


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_setup(item: Any) -> Generator[None, Any, None]:
    record("started", item.nodeid)
    if RUN["by_test"] and HITS is not None:
        HITS.begin(item.nodeid.partition("[")[0])
    yield


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_makereport(item: Any, call: Any) -> Generator[None, Any, None]:
    raised = call.excinfo
    report = (yield).get_result()
    raised = raised or call.excinfo
    status = report.outcome
    # The exception outranks the report, which a conftest.py can rewrite.
    if raised and status == "passed":
        status = "skipped" if raised.typename in ("Skipped", "SkipTest", "XFailed") else "failed"
    elif hasattr(report, "wasxfail") and status == "skipped":
        status = "xfailed"
    message = raised.exconly().strip().splitlines()[0] if raised else ""
    error = raised.typename if raised else ""
    record(call.when, item.nodeid, status=status, error=error, message=message[:300])
