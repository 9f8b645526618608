"""ruff, pylint, mypy and pyright."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from moored.agents import paths
from moored.agents.change import Change
from moored.agents.configuration import CONFIGURATION_FILES, Options, find_options, texts_on_disk
from moored.agents.languages.language import LintTool
from moored.agents.settings import TYPES, Check
from moored.agents.tools.commands import lint_run
from moored.agents.tools.context import ToolContext, relative_to
from moored.agents.tools.results import Diagnostic, LintRun

_MYPY_ERROR = re.compile(r"^(.+?):(\d+)(?::\d+)*: error: (.*?)(?:  \[([\w-]+)\])?$", re.M)
# The options by which a tool chooses its own files.
_OWN_CHOICE = {"mypy": ("files", "packages", "modules"), "pyright": ("include",)}
MAX_USERS = 500
Row = tuple[str, int, str, str]


@dataclass(frozen=True, slots=True)
class _Linter:
    arguments: tuple[str, ...]
    # Added for a project that has not configured the tool: look for mistakes, and impose no style.
    unconfigured: tuple[str, ...]
    read: Callable[[str], Iterator[Row]]
    verdict_codes: range = range(2)


def _read_ruff(output: str) -> Iterator[Row]:
    for row in json.loads(output):
        yield row["filename"], row["location"]["row"], row["code"] or "syntax", row["message"]


def _read_pylint(output: str) -> Iterator[Row]:
    for row in json.loads(output):
        yield row["path"], row["line"], row["symbol"], row["message"].partition("\n")[0]


def _read_mypy(output: str) -> Iterator[Row]:
    for file, line, message, code in _MYPY_ERROR.findall(output):
        yield file, int(line), code, message


def _read_pyright(output: str) -> Iterator[Row]:
    for row in json.loads(output[output.index("{") :])["generalDiagnostics"]:
        if row["severity"] == "error":
            line = row.get("range", {}).get("start", {}).get("line", 0) + 1
            yield row["file"], line, row.get("rule", ""), row["message"].partition("\n")[0]


_LINTERS = {
    "ruff": _Linter(
        ("--output-format=json", "--no-fix", "--no-fix-only", "--no-cache", "--force-exclude"),
        ("--select=E7,E9,F",),
        _read_ruff,
    ),
    "pylint": _Linter(
        ("--output-format=json", "--persistent=n"), ("--disable=C,R",), _read_pylint, range(32)
    ),
    "mypy": _Linter(
        ("--no-pretty", "--no-color-output", "--no-error-summary", "--show-error-codes"),
        (
            "--ignore-missing-imports",
            "--explicit-package-bases",
            "--follow-imports=silent",
            "--disable-error-code=var-annotated",
        ),
        _read_mypy,
    ),
    "pyright": _Linter(("--outputjson",), (), _read_pyright),
}


def linter_tool(name: str, kind: str, command: str) -> LintTool:
    return LintTool(kind, command, partial(_run, name), targets=partial(_targets, name))


def _targets(name: str, change: Change, check: Check, tree: str) -> list[str] | None:
    prefix = f"{check.folder}/" if check.folder else ""
    found = find_options(name, change.read(tree, [prefix + file for file in CONFIGURATION_FILES]), prefix)
    options = found[1] if found else {}
    if any(key in options for key in _OWN_CHOICE.get(name, ())):
        return []
    wanted = {path for file in change.where(_is_python) for path in (file.old_path, file.new_path) if path}
    if check.kind == TYPES:
        # Tests get run instead. They are often untyped, and pass wrong types on purpose.
        wanted = {path for path in wanted | _users(change) if not paths.is_test(path)}
    present = wanted.intersection(change.listing(tree))
    files = {path.removeprefix(prefix) for path in present if check.holds(path) and _is_python(path)}
    return sorted(_as_mypy_takes(files, options) if name == "mypy" else files) or None


def _is_python(path: str) -> bool:
    return path.endswith((".py", ".pyi"))


def _users(change: Change) -> set[str]:
    """The files that may use a changed module. Adding lines to one cannot take anything from them."""
    files = change.where(_is_python)
    altered = [Path(f.old_path) for f in files if f.old_path and (f.removed or f.old_path != f.new_path)]
    names = {path.parent.name if path.stem == "__init__" else path.stem for path in altered} - {""}
    return set(sorted(filter(_is_python, change.mentions(change.after, names)))[:MAX_USERS])


def _as_mypy_takes(files: set[str], options: Options) -> set[str]:
    """On its command line, mypy disregards `exclude`, and refuses a module together with its stub."""
    for pattern in options.get("exclude", ()):
        with suppress(re.error):
            files = {file for file in files if not re.search(str(pattern), file)}
    return {file for file in files if f"{file}i" not in files}


def _run(name: str, context: ToolContext, check: Check, files: list[str]) -> LintRun:
    linter, folder = _LINTERS[name], context.folder
    is_configured = find_options(name, texts_on_disk(folder)) is not None
    arguments = [*linter.arguments, *(() if is_configured else linter.unconfigured)]
    variables = {}
    if name == "mypy":
        arguments.append(f"--cache-dir={context.caches / 'mypy' / check.folder}")
        if check.advisory and not is_configured:
            arguments.append("--check-untyped-defs")
        if not is_configured and not (folder / "src/__init__.py").exists():
            variables["MYPYPATH"] = "src"
    if context.environment.prefix and name in ("mypy", "pyright"):
        arguments += ["--python-executable" if name == "mypy" else "--pythonpath", context.environment.python]
    done = context.run(check.command, [*arguments, *(f"./{file}" for file in files)], variables)

    def read() -> Iterator[Diagnostic]:
        return (Diagnostic(relative_to(folder, row[0]), *row[1:]) for row in linter.read(done.stdout))

    return lint_run(done, read, linter.verdict_codes)
