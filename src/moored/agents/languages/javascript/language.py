"""JavaScript's and TypeScript's entry in the registry of languages."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from tree_sitter import Node

from moored.agents.change import Change
from moored.agents.languages.javascript.scripts import script_checks
from moored.agents.languages.language import Language, LintTool, Package
from moored.agents.languages.syntax import Grammar, ancestors, field_text, literal_of, text_of, walk
from moored.agents.languages.syntax_outline import SyntaxOutliner
from moored.agents.settings import LINT, TYPES, Check
from moored.agents.tools.commands import lint_run
from moored.agents.tools.context import ToolContext, relative_to
from moored.agents.tools.results import Diagnostic, LintRun

_TSC = "tsc --noEmit --pretty false"
_ESLINT = "eslint --format json"
_TSC_ERROR = re.compile(r"^(.+?)\((\d+),\d+\): error (TS\d+): (.*)", re.M)
_TEST = re.compile(r"(t\.)?[xf]?(it|test|specify)\b(?!\.(describe|step|extend|use|before|after))")
_GROUP = re.compile(r"(test\.)?[xf]?(describe|suite|context)\b")


def _manifest(texts: Mapping[str, str]) -> dict[str, Any]:
    try:
        manifest = json.loads(texts.get("package.json", ""))
    except (ValueError, RecursionError):
        return {}
    return manifest if isinstance(manifest, dict) else {}


def _detect_checks(package: Package) -> list[Check]:
    manifest = _manifest(package.texts)
    written = manifest.get("scripts")
    scripts = {k: v for k, v in written.items() if isinstance(v, str)} if isinstance(written, dict) else {}
    checks = script_checks(scripts)
    manifests = "".join(texts.get("package.json", "") for texts in (package.texts, *package.above))
    uses_tsc = '"typescript"' in manifests or re.search(r"(?<!-)\btsc\b", package.automation)
    has_sources = uses_tsc or any(file.endswith((".ts", ".tsx")) for file in package.files)
    if "tsconfig.json" in package.texts and package.files and has_sources and "vue-tsc" not in manifests:
        # A file that only lists other projects has nothing to check without --build.
        is_list = re.search(r'"files":\s*\[\s*\]', package.texts["tsconfig.json"])
        checks.append(Check("tsc", TYPES, _TSC.replace("tsc", "tsc --build") if is_list else _TSC))
    if "eslintConfig" in manifest or any(
        n.startswith((".eslintrc", "eslint.config.")) for n in package.texts
    ):
        checks.append(Check("eslint", LINT, _ESLINT))
    return checks


def _package_names(package: Package) -> set[str]:
    name = _manifest(package.texts).get("name")
    return {name} if name and isinstance(name, str) else set()


def _run_tsc(context: ToolContext, check: Check, _files: list[str]) -> LintRun:
    done = context.run(check.command)

    def read() -> Iterator[Diagnostic]:
        for file, line, code, message in _TSC_ERROR.findall(done.stdout):
            yield Diagnostic(relative_to(context.folder, file), int(line), code, message)

    return lint_run(done, read, range(3))


def _eslint_targets(change: Change, check: Check, tree: str) -> list[str] | None:
    present = set(change.paths).intersection(change.listing(tree))
    files = [
        path for path in present if check.holds(path) and re.search(r"\.([cm]?[jt]sx?|vue|svelte)$", path)
    ]
    return sorted(path.removeprefix(f"{check.folder}/") for path in files) or None


def _run_eslint(context: ToolContext, check: Check, files: list[str]) -> LintRun:
    done = context.run(check.command, [f"./{file}" for file in files])

    def read() -> Iterator[Diagnostic]:
        for file in json.loads(done.stdout):
            path = relative_to(context.folder, file["filePath"])
            # A note that the file is ignored has no line.
            for row in (row for row in file["messages"] if "line" in row):
                yield Diagnostic(
                    path, row["line"], row["ruleId"] or "", row["message"], is_minor=row["severity"] < 2
                )

    return lint_run(done, read, range(2))


def _title(node: Node, kind: re.Pattern[str]) -> str | None:
    """The title, if the node declares a test or a group."""
    arguments = node.child_by_field_name("arguments") if node.type == "call_expression" else None
    if arguments is None or arguments.named_child_count < 2 or not kind.match(field_text(node, "function")):
        return None
    first = arguments.named_children[0]
    return literal_of(first) or f"${{{text_of(first)}}}"


def _find_tests(_path: str, root: Node) -> Iterator[tuple[list[str], Node]]:
    for node in walk(root):
        if title := _title(node, _TEST):
            groups = filter(None, (_title(n, _GROUP) or _title(n, _TEST) for n in ancestors(node)))
            yield [*reversed(list(groups)), title], node


def _grammar_for(path: str) -> str:
    if path.endswith(("js", "jsx")):
        return "tree_sitter_javascript:language"
    return f"tree_sitter_typescript:language_{'tsx' if path.endswith('x') else 'typescript'}"


_GRAMMAR = Grammar(_grammar_for)
_ASSERTION = (
    r"(t\.)?(assert|expect)|(t|tap)\.(?!(test|plan|end|mock|after|before|teardown|diagnostic|skip|todo)\b)"
    r"|(ok|equal|strictEqual|deepEqual|deepStrictEqual|throws|rejects|fail)\(|[^\n]*\.should\."
)
_OUTLINER = SyntaxOutliner(_GRAMMAR, _find_tests, _ASSERTION)

LANGUAGE = Language(
    "JavaScript",
    manifests=("package.json",),
    detect_checks=_detect_checks,
    package_names=_package_names,
    tools={
        "tsc": LintTool(TYPES, _TSC, _run_tsc, readable="--pretty false"),
        "eslint": LintTool(LINT, _ESLINT, _run_eslint, readable="--format json$", targets=_eslint_targets),
    },
    commands=r"\b(node|np[mx]|pnpm|yarn|bun|jest|vitest|mocha|tsc|eslint)\b",
    detected_commands=r"\b(npm|pnpm|yarn) (run )?test$|\b(jest|vitest|mocha|tsc|eslint)\b|node --test",
    outliner=lambda *_: _OUTLINER,
    add_definitions=_GRAMMAR.add_definitions,
    shortcuts=_GRAMMAR.shortcuts,
    mutants=_GRAMMAR.mutants,
)
