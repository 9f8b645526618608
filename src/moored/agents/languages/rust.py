"""Rust: `cargo test`, clippy, and tests that are kept beside the code."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from tree_sitter import Node

from moored.agents import paths
from moored.agents.languages.language import Language, LintTool, Package, SuiteScope, SuiteTool
from moored.agents.languages.outline import Outline
from moored.agents.languages.syntax import Grammar, ancestors, field_text, text_of, walk
from moored.agents.languages.syntax_outline import SyntaxOutliner
from moored.agents.settings import LINT, TESTS, Check
from moored.agents.tools.commands import lint_run, suite_run
from moored.agents.tools.context import ToolContext, relative_to
from moored.agents.tools.process import Finished
from moored.agents.tools.results import (
    FAILED,
    PASSED,
    SKIPPED,
    CaseResult,
    Diagnostic,
    LintRun,
    SuiteRun,
    add_case,
)

_TEST_COMMAND = "cargo test --no-fail-fast"
_CLIPPY_COMMAND = "cargo clippy --message-format=json"
_STATUSES = {"ok": PASSED, "FAILED": FAILED, "ignored": SKIPPED}
_BINARY = re.compile(r"^ +(?:Running .*\(.*/(\w+)-\w+(?:\.exe)?\)|(Doc)-tests .*)$", re.M)
_RESULT = re.compile(
    r"^test (.+?)(?: - (?:should panic|compile(?: fail)?))? \.\.\. (ok|FAILED|ignored)(?:, (.*))?$", re.M
)
_DOC_TEST = re.compile(r"(\S+) - (.*?) ?\(line (\d+)\)")
_TEST_ATTRIBUTE = re.compile(r"#\[([\w:]+::)?(test|rstest|test_case)\b")


def _detect_checks(package: Package) -> list[Check]:
    manifest = package.texts.get("Cargo.toml", "")
    if "[package]" not in manifest:
        return []
    checks = [Check("cargo-test", TESTS, _TEST_COMMAND)]
    configuration = (
        f"{name} {text}" for texts in (package.texts, *package.above) for name, text in texts.items()
    )
    calls = " ".join(re.findall(r".*\bclippy\b.*", package.automation))
    if calls or any(re.search(r"^\.?clippy\.toml|lints\.clippy", text) for text in configuration):
        targets = " --all-targets" if re.search("--all-targets|--tests", calls) else ""
        denies = (
            " -- -D warnings"
            if re.search(r"(-D|--deny)[ =]?(warnings|clippy::all)", package.automation)
            else ""
        )
        checks.append(Check("clippy", LINT, _CLIPPY_COMMAND + targets + denies))
    return checks


def _package_names(package: Package) -> set[str]:
    return set(
        re.findall(r'^\[package\][^[]*?^name\s*=\s*"(.+?)"', package.texts.get("Cargo.toml", ""), re.M)
    )


def _cargo(context: ToolContext, command: str) -> Finished:
    """Builds go to a folder of ours, which is kept, so that dependencies are compiled once."""
    if context.is_copy:  # cargo goes by dates, and the last build there was of another copy
        for file in context.tree.rglob("*.rs"):
            if not file.is_symlink():
                file.touch()
    target = context.caches / "cargo" / ("copy" if context.is_copy else "checkout")
    variables = {"CARGO_TARGET_DIR": str(target), "CARGO_TERM_COLOR": "never", "CARGO_TERM_QUIET": "false"}
    return context.run(
        command, extra_variables=variables | {"RUST_BACKTRACE": "0", "RUST_TEST_NOCAPTURE": "0"}
    )


def _run_tests(context: ToolContext, check: Check, _scope: SuiteScope) -> SuiteRun:
    # The names of the test binaries go to one stream, and their results to the other.
    done = _cargo(context, f"{check.command} 2>&1")
    results: dict[str, CaseResult] = {}
    _, *sections = _BINARY.split(done.stdout)
    for binary, output in zip(sections[::3], sections[2::3], strict=True):
        for test, status, reason in _RESULT.findall(output):
            file, line, message = (
                _panic(context, test, output) if status == "FAILED" else (None, None, reason)
            )
            name = f"{binary}::{test}"
            if example := _DOC_TEST.fullmatch(test):  # its line shifts with every edit
                file, line = _located(context, example[1]), int(example[3])
                name = f"doc::{example[2] or PurePosixPath(example[1]).stem}"
            add_case(results, name, CaseResult(_STATUSES[status], file, line, message=message))
    return suite_run(context, check, done, SuiteRun(results))


def _panic(context: ToolContext, test: str, output: str) -> tuple[str | None, int | None, str]:
    said = re.split(r"\n---- |\nfailures:", output.partition(f"---- {test} stdout ----")[2])[0]
    place = re.search(r"panicked at (\S+?):(\d+):\d+:?", said)
    message = " ".join(said[place.end() if place else 0 :].partition("note: run with")[0].split())[:300]
    return (_located(context, place[1]), int(place[2]), message) if place else (None, None, message)


def _located(context: ToolContext, path: str) -> str | None:
    """cargo's paths start at the workspace's root. None for a file of another crate."""
    places = (folder / path for folder in (context.folder, *context.folder.parents))
    file = next((place for place in places if place.is_relative_to(context.tree) and place.is_file()), None)
    return relative_to(context.folder, str(file)) if file else None


def _run_clippy(context: ToolContext, check: Check, _files: list[str]) -> LintRun:
    done = _cargo(context, check.command)

    def read() -> Iterator[Diagnostic]:
        for row in map(json.loads, done.stdout.splitlines()):
            said = row["message"] if row["reason"] == "compiler-message" else {"spans": []}
            for span in said["spans"]:
                if span["is_primary"] and (file := _located(context, span["file_name"])):
                    code, is_minor = (said["code"] or {}).get("code", ""), said["level"] != "error"
                    yield Diagnostic(file, span["line_start"], code, said["message"], is_minor=is_minor)

    return lint_run(done, read, (0, 101))


def _attributes(node: Node) -> list[Node]:
    found = []
    while (earlier := node.prev_named_sibling) and re.search("attribute_item|comment", earlier.type):
        found.append(node := earlier)
    return found


def _is_test(node: Node) -> bool:
    return node.type == "function_item" and any(_TEST_ATTRIBUTE.match(text_of(a)) for a in _attributes(node))


def _find_tests(path: str, root: Node) -> Iterator[tuple[list[str], Node]]:
    file = PurePosixPath(path)
    module = [] if file.stem in ("lib", "main", "mod") else [file.stem.replace("-", "_")]
    for node in filter(_is_test, walk(root)):
        inner = [field_text(outer, "name") for outer in ancestors(node) if outer.type == "mod_item"]
        yield [*module, *reversed(inner), field_text(node, "name")], node


def _split_inline_tests(text: str) -> tuple[str, str]:
    """The code keeps its line numbers."""
    code, tests, source = [], [], text.encode()
    position = 0
    for node in _GRAMMAR.parse("", text).named_children:
        attributes = _attributes(node)
        is_for_tests = any(
            re.match(r"#\[cfg\((all\()?test\b", text_of(attribute)) for attribute in attributes
        )
        if not re.search("attribute_item|comment", node.type) and (is_for_tests or _is_test(node)):
            start = attributes[-1].start_byte
            tests.append(source[start : node.end_byte] + b"\n")
            code += [source[position:start], b"\n" * source.count(b"\n", start, node.end_byte)]
            position = node.end_byte
    return b"".join([*code, source[position:], b"\n"]).decode(), b"".join(tests).decode()


def _outline(path: str, text: str) -> list[Outline]:
    """The code beside inline tests is what they test, and no helper of theirs."""
    if paths.is_test(path):
        return _OUTLINER(path, text)
    lines = {outline.name: outline.line for outline in _OUTLINER(path, text)}
    inline = _OUTLINER(path, _split_inline_tests(text)[1])
    return [replace(outline, line=lines.get(outline.name, 1)) for outline in inline]


_GRAMMAR = Grammar(lambda _: "tree_sitter_rust:language")
_OUTLINER = SyntaxOutliner(_GRAMMAR, _find_tests, r"(\w+::)*(\w*assert\w*!?|panic!|unreachable!)\s*[({[]")

LANGUAGE = Language(
    "Rust",
    manifests=("Cargo.toml",),
    detect_checks=_detect_checks,
    package_names=_package_names,
    tools={
        "cargo-test": SuiteTool(
            _TEST_COMMAND, _run_tests, readable=r"^cargo (\+\S+ )?test(?!.* (-q|--quiet))"
        ),
        "clippy": LintTool(LINT, _CLIPPY_COMMAND, _run_clippy, readable="--message-format=json"),
    },
    commands=r"\bcargo\b",
    detected_commands=r"(?i)\bcargo\)? (test|clippy|build|check)\b",
    outliner=lambda *_: _outline,
    split_inline_tests=_split_inline_tests,
    add_definitions=_GRAMMAR.add_definitions,
    shortcuts=_GRAMMAR.shortcuts,
    mutants=_GRAMMAR.mutants,
)
