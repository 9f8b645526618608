"""JUnit XML, SARIF, LCOV and Cobertura. A malformed report raises one of `UNREADABLE`."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

from moored.agents import paths
from moored.agents.tools.context import relative_to, without_folder
from moored.agents.tools.results import FAILED, PASSED, SKIPPED, CaseResult, Diagnostic

UNREADABLE = (ValueError, LookupError, TypeError, AttributeError, ElementTree.ParseError, RecursionError)
# The file, the line, and whether it ran.
LineHit = tuple[str, int, bool]
# All that Node.js says of a file that it could not load.
_NO_CAUSE = "test failed"


def read_junit(report: bytes, folder: Path) -> dict[str, CaseResult]:
    results: dict[str, CaseResult] = {}
    for suites, case in _cases(ElementTree.fromstring(report), ()):
        result, title = _result(case, folder), without_folder(folder, case.get("name", ""))
        # Node.js puts every test in the class "test".
        group = None if suites and case.get("classname") == "test" else case.get("classname")
        name = without_folder(folder, "::".join(dict.fromkeys(filter(None, (*suites, group, title)))))
        # A file that cannot be loaded, or that declares no tests, is reported as one test.
        if paths.is_test(title) and paths.is_code(title) and (folder / title).is_file():
            cause = "run that file to see why" if result.message == _NO_CAUSE else result.message
            name, result = title, replace(result, file=title, message=cause)
        test, repeats = name, 1
        while test in results:
            repeats += 1
            test = f"{name}[{repeats}]"
        results[test] = result
    return results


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
    if case.find("skipped") is not None:
        return CaseResult(SKIPPED, file, line)
    failure = next((child for child in case if child.tag in ("failure", "error")), None)
    if failure is None:
        return CaseResult(PASSED, file, line)
    message = " ".join((failure.get("message") or (failure.text or "").strip().partition("\n")[0]).split())
    errors = re.findall(r"\b[A-Z]\w+(?:Error|Exception)\b", f"{failure.get('type')} {message} {failure.text}")
    error = "AssertionError" if any("Assert" in name for name in errors) else next(iter(errors), "")
    if line is None:
        file, line = _place_in_trace(failure.text or "", folder, file)
    return CaseResult(FAILED, file, line, error, without_folder(folder, message)[:300])


def _place_in_trace(trace: str, folder: Path, file: str | None) -> tuple[str | None, int | None]:
    """The innermost line of the test's file, or of any test's if the report does not name the file."""
    for path, line in re.findall(rf"{re.escape(str(folder))}/([^:\n]+):(\d+)", unquote(trace)):
        if path == file or (file is None and paths.is_test(path) and "node_modules/" not in path):
            return path, int(line)
    return file, None


def read_sarif(report: bytes, folder: Path) -> Iterator[Diagnostic]:
    for run in json.loads(report)["runs"]:
        for result in run["results"]:
            if result.get("suppressions") or result.get("kind", "fail") != "fail":
                continue
            place = (result.get("locations") or [{}])[0].get("physicalLocation", {})
            uri = place.get("artifactLocation", {}).get("uri", "")
            yield Diagnostic(
                file=relative_to(folder, unquote(re.sub(r"^file:(//)?", "", uri))),
                line=int(place.get("region", {}).get("startLine", 0)),
                code=str(result.get("ruleId", "")),
                message=str(result["message"].get("text", "")),
            )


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
