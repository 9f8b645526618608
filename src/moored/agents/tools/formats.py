"""JUnit XML, Jest's JSON, SARIF, LCOV and Cobertura. A malformed report raises one of `UNREADABLE`."""

import json
import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urljoin
from xml.etree import ElementTree

from moored.agents import paths
from moored.agents.tools.context import relative_to, without_folder
from moored.agents.tools.results import FAILED, PASSED, SKIPPED, UNCOLLECTED, CaseResult, Diagnostic, add_case

UNREADABLE = (
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    OverflowError,
    ElementTree.ParseError,
    RecursionError,
)
# The file, the line, and whether it ran.
LineHit = tuple[str, int, bool]
# All that Node.js says of a file that it could not load.
_NO_CAUSE = "test failed"
_NOT_RUN = {"notrun", "disabled", "skipped", "ignored", "suppressed"}


def read_junit(report: bytes, folder: Path) -> dict[str, CaseResult]:
    results: dict[str, CaseResult] = {}
    document = ElementTree.fromstring(report)
    if document.tag not in ("testsuites", "testsuite", "testcase"):
        raise ValueError(f"it begins with <{document.tag}>")
    for suites, case in _cases(document, ()):
        result, title = _result(case, folder), without_folder(folder, case.get("name", ""))
        # Node.js puts every test in the class "test", and jest-junit has a suite "undefined".
        group = None if suites and case.get("classname") == "test" else case.get("classname")
        # Java's runners add the types of a method's parameters.
        own = re.sub(r"^(\w+)\([\w\[\], ]*\)(?=$|\[)", r"\1", title) if "." in (group or "") else title
        parts = (part.strip() for part in (*suites, group, own) if part and part != "undefined")
        name = without_folder(folder, "::".join(dict.fromkeys(parts)))
        # A file that cannot be loaded, or that declares no tests, is reported as one test.
        if _is_test_file(title, folder):
            cause = "run that file to see why" if result.message == _NO_CAUSE else result.message
            name, result = title, replace(result, file=title, message=cause)
        elif result.file is None and _is_test_file(first := name.partition("::")[0], folder):
            result = replace(result, file=first)
        add_case(results, name, result)
    return results


def read_jest(report: bytes, folder: Path) -> dict[str, CaseResult]:
    """The output of `jest --json`. Tests get the names that vitest would give them."""
    results: dict[str, CaseResult] = {}
    for suite in json.loads(report)["testResults"]:
        file, cases = relative_to(folder, suite["name"]), suite["assertionResults"]
        if suite["status"] == "failed" and all(case["status"] != "failed" for case in cases):
            said = _summary(suite["message"].replace("● Test suite failed to run", ""), folder)
            results[file] = CaseResult(FAILED, file, error=UNCOLLECTED, message=said)
        for case in cases:
            status = case["status"] if case["status"] in (PASSED, FAILED) else SKIPPED
            trace = "\n".join(case.get("failureMessages") or ())
            error = "AssertionError" if "expect(" in trace.partition("\n")[0] else _error_name(trace)
            line = int(case["location"]["line"]) if case.get("location") else None
            name = f"{file}::{' > '.join([*case['ancestorTitles'], case['title']])}"
            add_case(results, name, CaseResult(status, file, line, error, _summary(trace, folder)))
    return results


def _summary(trace: str, folder: Path) -> str:
    said = re.sub(r"\x1b\[[\d;]*m", "", trace).partition("\n    at ")[0]
    return without_folder(folder, " ".join(said.split()))[:300]


def _is_test_file(name: str, folder: Path) -> bool:
    return paths.is_code(name) and paths.is_test(name) and os.path.isfile(folder / name)  # noqa: PTH113


def _error_name(text: str) -> str:
    errors = re.findall(r"\b[A-Z]\w+(?:Error|Exception)\b", text)
    return "AssertionError" if any("Assert" in name for name in errors) else next(iter(errors), "")


def _cases(
    node: ElementTree.Element, suites: tuple[str, ...]
) -> Iterator[tuple[tuple[str, ...], ElementTree.Element]]:
    if node.tag == "testcase":
        yield suites, node
        return
    if node.tag == "testsuite":
        suites = (*suites, node.get("name", ""))
    for child in node:
        yield from _cases(child, suites)


def _result(case: ElementTree.Element, folder: Path) -> CaseResult:
    file = relative_to(folder, case.attrib["file"]) if case.get("file") else None
    line = int(case.attrib["line"]) if case.get("line", "").isdecimal() else None
    # Node marks a failing `todo` test both ways, and lets the run pass.
    if case.find("skipped") is not None or _NOT_RUN.intersection(map(case.get, ("status", "result"))):
        return CaseResult(SKIPPED, file, line)
    failure = next((child for child in case if child.tag in ("failure", "error")), None)
    if failure is None:
        return CaseResult(FAILED if case.get("status") in ("fail", "failed") else PASSED, file, line)
    message = " ".join((failure.get("message") or (failure.text or "").strip().partition("\n")[0]).split())
    error = _error_name(f"{failure.get('type')} {message} {failure.text}")
    if line is None:
        trace = failure.text or ""
        file, line = _place_in_class(trace, folder, case.get("classname", "")) or _place_in_trace(
            trace, folder, file
        )
    return CaseResult(FAILED, file, line, error, without_folder(folder, message)[:300])


def _place_in_class(trace: str, folder: Path, name: str) -> tuple[str, int] | None:
    """A Java trace names a file without its folder."""
    frame = re.search(rf"[ /]{re.escape(name)}\.[\w$]+\((\w+\.\w+):(\d+)\)", trace) if name else None
    files = folder.glob("/".join(["**/src/*/*", *name.split(".")[:-1], frame[1]])) if frame else ()
    return next(((relative_to(folder, str(file)), int(frame[2])) for file in files if frame), None)


def _place_in_trace(trace: str, folder: Path, file: str | None) -> tuple[str | None, int | None]:
    """The innermost line of the test's file, or of any test's if the report does not name the file."""
    for path, line in re.findall(rf"{re.escape(str(folder))}/([^:\n]+):(\d+)", unquote(trace)):
        if path == file or (file is None and paths.is_test(path) and "node_modules/" not in path):
            return path, int(line)
    return file, None


def read_sarif(report: bytes, folder: Path) -> Iterator[Diagnostic]:
    runs = json.loads(report)["runs"]
    if not runs or any(
        call.get("executionSuccessful") is False for r in runs for call in r.get("invocations", ())
    ):
        raise ValueError("it says that the tool did not run to the end")
    for run in runs:
        for result in run["results"]:
            is_suppressed = any(s.get("status") != "rejected" for s in result.get("suppressions") or ())
            if is_suppressed or result.get("kind", "fail") != "fail":
                continue
            place = (result.get("locations") or [{}])[0].get("physicalLocation", {})
            uri = _sarif_uri(place.get("artifactLocation", {}), run)
            yield Diagnostic(
                file=relative_to(folder, unquote(re.sub(r"^file:(//(localhost)?)?", "", uri))),
                line=int(place.get("region", {}).get("startLine", 0)),
                code=str(result.get("ruleId", "")),
                message=str(result["message"].get("text", "")),
                is_minor=result.get("level") in ("warning", "note", "none"),
            )


def _sarif_uri(location: dict[str, Any], run: dict[str, Any]) -> str:
    """A base that the report does not define, such as %SRCROOT%, is the folder that the tool ran in."""
    if "uri" not in location and "index" in location:
        location = run["artifacts"][location["index"]]["location"]
    base = run.get("originalUriBaseIds", {}).get(location.get("uriBaseId"))
    uri: str = location.get("uri", "")
    return urljoin(_sarif_uri(base, run).rstrip("/") + "/", uri) if base and base.get("uri") else uri


def read_lcov(report: bytes, folder: Path) -> Iterator[LineHit]:
    file = ""
    for line in report.decode(errors="replace").splitlines():
        if line.startswith("SF:"):
            file = relative_to(folder, line[3:])
        elif line.startswith("DA:"):
            number, count = line[3:].split(",")[:2]
            yield file, int(number), float(count) > 0


def read_cobertura(report: bytes, folder: Path) -> Iterator[LineHit]:
    document = ElementTree.fromstring(report)
    sources = [folder / (source.text or "").strip() for source in document.iter("source")]
    for unit in document.iter("class"):
        name = unit.attrib["filename"]
        base = next((source for source in sources if (source / name).exists()), folder)
        for line in unit.findall("lines/line"):
            yield (
                relative_to(folder, str(base / name)),
                int(line.attrib["number"]),
                float(line.attrib["hits"]) > 0,
            )
