"""Go: `go test`, `go vet`, and the tests' source."""

import json
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from tree_sitter import Node

from moored.agents.languages.language import Language, LintTool, Package, SuiteScope, SuiteTool
from moored.agents.languages.syntax import Grammar, field_text
from moored.agents.languages.syntax_outline import SyntaxOutliner
from moored.agents.settings import LINT, TESTS, Check
from moored.agents.tools.commands import lint_run, suite_run
from moored.agents.tools.context import ToolContext, relative_to
from moored.agents.tools.process import Finished
from moored.agents.tools.results import (
    EXITED,
    FAILED,
    PASSED,
    SKIPPED,
    UNCOLLECTED,
    UNRUN,
    CaseResult,
    Diagnostic,
    LintRun,
    SuiteRun,
    function_of,
    joined,
)

_EVERYTHING = "./..."
_TEST_COMMAND = f"go test -json -count=1 {_EVERYTHING}"
_VET_COMMAND = f"go vet {_EVERYTHING}"
_STATUSES = {"pass": PASSED, "fail": FAILED, "skip": SKIPPED}
_DECLARATION = re.compile(r"^func ((?:Test|Example|Fuzz)\w*)\(", re.M)
_COMPLAINT = re.compile(r"^(?:vet: )?(\S+\.go):(\d+):\d+: (.*)", re.M)
_BLOCK = re.compile(r"^(.+):(\d+)\.\d+,(\d+)\.\d+ [1-9]\d* (\d+)$", re.M)
_LISTING = '{{.ImportPath}}\t{{.Dir}}\t{{join .Deps "\\t"}}'


@dataclass(slots=True)
class _Outcome:
    """Of one test, or of a package. A test that started and has no action ended the process."""

    action: str = ""
    output: list[str] = field(default_factory=list)


def _module_path(text: str) -> str:
    found = re.search(r'^module\s+"?([^\s"]+)', text, re.M)
    return found[1] if found else ""


def _detect_checks(package: Package) -> list[Check]:
    if "go.mod" not in package.texts:
        return []
    checks = (
        [Check("go-test", TESTS, _TEST_COMMAND)] if any(f.endswith("_test.go") for f in package.files) else []
    )
    has_linter = any(
        name.startswith(".golangci") for texts in (package.texts, *package.above) for name in texts
    )
    uses_vet = has_linter or re.search(r"\bgo vet\b|golangci|\bgo-vet\b", package.automation)
    return checks + ([Check("go-vet", LINT, _VET_COMMAND)] if uses_vet else [])


def _affected(context: ToolContext, changed: list[str]) -> list[str]:
    """The packages that hold a changed file, or that import one that does, in their code or their tests."""
    if not changed or not all(path.endswith(".go") and not path.startswith("..") for path in changed):
        return []
    done = context.run("go list -e -test -f", [_LISTING, _EVERYTHING])
    rows = [line.split("\t") for line in done.stdout.splitlines() if "\t" in line]
    folders = {row[0].partition(" ")[0]: relative_to(context.folder, row[1]) for row in rows}
    touched = {posixpath.dirname(path) or "." for path in changed}
    if done.code or not touched <= set(folders.values()):
        return []
    reached = {
        relative_to(context.folder, folder)
        for name, folder, *imports in rows
        if not touched.isdisjoint(folders.get(each.partition(" ")[0]) for each in (name, *imports))
    }
    return [] if reached == set(folders.values()) else sorted(reached)


def _run_tests(context: ToolContext, check: Check, scope: SuiteScope) -> SuiteRun:
    folder, profile = context.folder, context.new_folder() / "cover.out"
    packages = [f"./{name}" for name in scope.only if any((folder / name).glob("*.go"))]
    if scope.only and not packages:
        return SuiteRun()
    command = check.command.removesuffix(_EVERYTHING)
    measuring = [] if context.is_copy else [f"-coverprofile={profile}", f"-coverpkg={_EVERYTHING}"]
    done = context.run(command, [*measuring, *(packages or [_EVERYTHING])])
    module = (
        _module_path((folder / "go.mod").read_text(errors="replace")) if (folder / "go.mod").is_file() else ""
    )
    results: dict[str, CaseResult] = {}
    for package, outcomes in _outcomes(done).items():
        results |= _results(folder, package.removeprefix(module).strip("/"), outcomes, done)
    return suite_run(context, check, done, SuiteRun(results, *_coverage(profile, module)))


def _outcomes(done: Finished) -> dict[str, dict[str, _Outcome]]:
    """By package and test. The package's own has the empty name."""
    packages: dict[str, dict[str, _Outcome]] = {}
    for line in done.stdout.splitlines():
        with suppress(ValueError, LookupError, TypeError):
            event = json.loads(line)
            outcome = packages.setdefault(event["Package"], {}).setdefault(event.get("Test", ""), _Outcome())
            outcome.output.append(event.get("Output", ""))
            if event["Action"] in _STATUSES:
                outcome.action = event["Action"]
        # Before Go 1.24, a package that does not build is reported in plain text.
        if unbuilt := re.match(r"FAIL\s+(\S+) \[\w+ failed\]", line):
            packages.setdefault(unbuilt[1], {})[""] = _Outcome("fail")
    return packages


def _results(root: Path, folder: str, outcomes: dict[str, _Outcome], done: Finished) -> dict[str, CaseResult]:
    declared = dict(_declared(root, folder))
    package = outcomes.pop("", _Outcome())
    if package.action == "fail" and not outcomes:
        said = _COMPLAINT.search(done.stderr + "".join(_build_output(done)))
        message = said[0] if said else _message(package) or done.last_words
        files = sorted({file for file, _ in declared.values()})
        return {file: CaseResult(FAILED, file, error=UNCOLLECTED, message=message) for file in files}
    results: dict[str, CaseResult] = {}
    has_crashed = any(_crashed(outcome) for outcome in outcomes.values())
    for test, outcome in (dict.fromkeys(declared if has_crashed else (), None) | outcomes).items():
        name, _, case = test.partition("/")
        file, line = declared.get(name, (None, None))
        result = CaseResult(UNRUN, file, line)
        if outcome:
            status = _STATUSES.get(outcome.action, FAILED)
            error = EXITED if _crashed(outcome) else ""
            result = replace(
                result, status=status, error=error, message=_message(outcome) if status != PASSED else ""
            )
        results[f"{file or folder or '.'}::{name}" + (f"[{case}]" if case else "")] = result
    return _without_parents(results)


def _without_parents(results: dict[str, CaseResult]) -> dict[str, CaseResult]:
    """A test with subtests stands for itself only where it fails or crashes and they do not."""
    cases: dict[str, list[CaseResult]] = {}
    for test, result in results.items():
        cases.setdefault(function_of(test), []).append(result)

    def is_told_by_cases(test: str, result: CaseResult) -> bool:
        own = cases.get(test, [result])[1:]
        return (
            bool(own)
            and not result.error
            and (result.status != FAILED or any(c.status == FAILED for c in own))
        )

    return {test: result for test, result in results.items() if not is_told_by_cases(test, result)}


def _declared(root: Path, folder: str) -> Iterator[tuple[str, tuple[str, int]]]:
    for file in sorted((root / folder).glob("*_test.go")):
        text = file.read_text(errors="replace")
        for match in _DECLARATION.finditer(text):
            yield match[1], (joined(folder, file.name), text.count("\n", 0, match.start()) + 1)


def _build_output(done: Finished) -> Iterator[str]:
    return (json.loads(line)["Output"] for line in re.findall(r'^\{.*"build-output".*\}$', done.stdout, re.M))


def _crashed(outcome: _Outcome) -> bool:
    return not outcome.action or (
        outcome.action == "fail" and any(t.startswith("panic: ") for t in outcome.output)
    )


def _message(outcome: _Outcome) -> str:
    lines = [text.strip() for text in outcome.output if not re.match(r"\s*(=== |--- |FAIL\b|$)", text)]
    return next((line for line in lines if line.startswith("panic: ")), " ".join(lines))[:300]


def _coverage(profile: Path, module: str) -> tuple[dict[str, list[int]] | None, dict[str, list[int]]]:
    measured: dict[str, set[int]] = {}
    covered: dict[str, set[int]] = {}
    for name, first, last, count in _BLOCK.findall(profile.read_text() if profile.is_file() else ""):
        for lines in (measured, covered) if int(count) else (measured,):
            lines.setdefault(name.removeprefix(f"{module}/"), set()).update(range(int(first), int(last) + 1))
    all_lines, ran = ({file: sorted(lines) for file, lines in each.items()} for each in (measured, covered))
    return all_lines or None, ran


def _run_vet(context: ToolContext, check: Check, _files: list[str]) -> LintRun:
    done = context.run(check.command)

    def read() -> Iterator[Diagnostic]:
        for file, line, message in _COMPLAINT.findall(done.stderr):
            yield Diagnostic(relative_to(context.folder, file), int(line), "", message)

    return lint_run(done, read, range(3))


def _find_tests(_path: str, root: Node) -> Iterator[tuple[list[str], Node]]:
    for node in root.children:
        if node.type == "function_declaration" and re.match("Test|Example|Fuzz", field_text(node, "name")):
            yield [field_text(node, "name")], node


_GRAMMAR = Grammar(lambda _: "tree_sitter_go:language")
# Whatever is handed the test can fail it.
_OUTLINER = SyntaxOutliner(
    _GRAMMAR, _find_tests, r"(t|tb|b|f)\.(Error|Fatal|Fail)|(assert|require)\.|[\w.]+\(t[,)]"
)

LANGUAGE = Language(
    "Go",
    manifests=("go.mod",),
    detect_checks=_detect_checks,
    package_names=lambda package: {_module_path(package.texts.get("go.mod", ""))} - {""},
    tools={
        "go-test": SuiteTool(_TEST_COMMAND, _run_tests, r"^go test .*-json.* \./\.\.\.$", affected=_affected),
        "go-vet": LintTool(LINT, _VET_COMMAND, _run_vet, readable=r"^go vet\b"),
    },
    commands=r"\b(go|gotestsum|golangci-lint)\b",
    detected_commands=r"(?i)\bgo\)? (test|vet|build)\b|\bgotestsum\b",
    outliner=lambda *_: _OUTLINER,
    add_definitions=_GRAMMAR.add_definitions,
    shortcuts=_GRAMMAR.shortcuts,
    mutants=_GRAMMAR.mutants,
)
