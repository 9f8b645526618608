"""ruff, pylint, mypy and pyright."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from moored.agents.configuration import Options
from moored.agents.settings import Check
from moored.agents.tools.context import ToolContext, relative_to
from moored.agents.tools.formats import UNREADABLE
from moored.agents.tools.results import Diagnostic, LintRun

_MYPY_ERROR = re.compile(r"^(.+?):(\d+)(?::\d+)*: error: (.*?)(?:  \[([\w-]+)\])?$", re.M)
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
            "--check-untyped-defs",
            "--ignore-missing-imports",
            "--explicit-package-bases",
            "--follow-imports=silent",
            "--disable-error-code=var-annotated",
        ),
        _read_mypy,
    ),
    "pyright": _Linter(("--outputjson",), (), _read_pyright),
}


def chooses_own_files(name: str, options: Options) -> bool:
    keys = {"mypy": ("files", "packages", "modules"), "pyright": ("include",)}.get(name, ())
    return any(key in options for key in keys)


def files_to_name(name: str, options: Options, files: set[str]) -> list[str]:
    """On its command line, mypy disregards `exclude`, and refuses a module together with its stub."""
    if name != "mypy":
        return sorted(files)
    for pattern in options.get("exclude", ()):
        with suppress(re.error):
            files = {file for file in files if not re.search(str(pattern), file)}
    return sorted(file for file in files if f"{file}i" not in files)


def run_linter(
    context: ToolContext, check: Check, folder: Path, files: list[str], *, configured: bool
) -> LintRun:
    linter = _LINTERS[check.name]
    arguments = [*linter.arguments, *(() if configured else linter.unconfigured)]
    variables = {}
    if check.name == "mypy":
        arguments.append(f"--cache-dir={context.caches / 'mypy'}")
        if not configured and not (folder / "src/__init__.py").exists():
            variables["MYPYPATH"] = "src"
    if context.environment.prefix and check.name in ("mypy", "pyright"):
        flag = "--python-executable" if check.name == "mypy" else "--pythonpath"
        arguments += [flag, context.environment.python]
    done = context.run(check.command, folder, [*arguments, *(f"./{file}" for file in files)], variables)
    if failure := done.failure(context.processes.timeout):
        return LintRun(missing=failure)
    crashed = LintRun(missing=f"failed with code {done.code} ({done.last_words})")
    try:
        found = tuple(Diagnostic(relative_to(folder, row[0]), *row[1:]) for row in linter.read(done.stdout))
    except UNREADABLE:
        return crashed
    # mypy gives up at a syntax error, which is a verdict all the same.
    has_verdict = done.code in linter.verdict_codes or any(item.code == "syntax" for item in found)
    return LintRun(found) if has_verdict and (found or done.code == 0) else crashed
