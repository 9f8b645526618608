"""Python's entry in the registry of languages."""

import ast
import io
import re
import tokenize
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.util import find_spec

from moored.agents import paths
from moored.agents.change import Change, FileChange
from moored.agents.configuration import find_options
from moored.agents.languages.language import (
    Language,
    LintTool,
    Outliner,
    Package,
    SuiteTool,
    UnavailableError,
    is_new_test_module,
)
from moored.agents.languages.python.assertions import parse
from moored.agents.languages.python.definitions import add_definitions
from moored.agents.languages.python.linters import linter_tool
from moored.agents.languages.python.mutants import mutants
from moored.agents.languages.python.outline import only_adds, outline_python
from moored.agents.languages.python.pytest_runs import run_pytest
from moored.agents.languages.python.shortcuts import shortcuts
from moored.agents.languages.python.statements import changed_statements
from moored.agents.settings import LINT, TESTS, TYPES, Check

_MANIFESTS = ("pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "requirements.txt", "Pipfile")

_TOOLS: dict[str, SuiteTool | LintTool] = {
    "pytest": SuiteTool("python -m pytest", run_pytest, selects_tests=True),
    "ruff": linter_tool("ruff", LINT, "ruff check"),
    "pylint": linter_tool("pylint", LINT, "pylint"),
    "mypy": linter_tool("mypy", TYPES, "mypy"),
    "pyright": linter_tool("pyright", TYPES, "pyright"),
}


def _detect_checks(package: Package) -> list[Check]:
    has_tests = any(map(paths.is_test_module, package.files))
    # A workspace's root may configure pytest for its members, and have no tests itself.
    configured = find_options("pytest", package.texts)
    finds_others = configured and package.files and re.search("python_files|doctest", str(configured[1]))
    checks = [Check("pytest", TESTS, _TOOLS["pytest"].command)] if has_tests or finds_others else []
    for choices in (("ruff", "pylint"), ("mypy", "pyright")):
        used = [name for name in choices if find_options(name, package.texts)]
        if not package.folder:  # the root's checkers also read the packages that configure none
            used = used or [name for name in choices if re.search(rf"\b{name}\b", package.automation)]
        guessed = [] if used or package.folder else list(filter(package.is_installed, choices))[:1]
        checks += [
            Check(name, _TOOLS[name].kind, _TOOLS[name].command, advisory=not used)
            for name in used or guessed
        ]
    return checks


def _package_names(package: Package) -> set[str]:
    """Its name as a distribution, and those under which it is imported."""
    manifests = "\n".join(package.texts.get(name, "") for name in _MANIFESTS)
    declared = re.findall(r"""^\s*name\s*=\s*["']?([\w.-]+)""", manifests, re.M)[:1]
    sources = (file.removeprefix("src/") for file in package.files if paths.is_source(file))
    return {*declared, *(file.partition("/")[0].removesuffix(".py") for file in sources)}


def _outliner(change: Change, tree: str) -> Outliner:
    """A test's outline takes in the helpers that it imports from other test files."""
    by_name: dict[str, list[str]] = {}
    for path in change.listing(tree):
        if "test" in path and paths.is_test(path):
            by_name.setdefault(path.rpartition("/")[2], []).append(path)

    @cache
    def helpers(stem: str) -> ast.Module:
        modules = filter(None, map(parse, change.read(tree, by_name.get(f"{stem}.py", [])).values()))
        return ast.Module([node for module in modules for node in module.body], [])

    return lambda path, text: outline_python(path, text, helpers)


def _only_adds_tests(change: Change, file: FileChange) -> bool:
    if file.path.endswith("conftest.py"):
        return is_new_test_module(change, file)
    old, new = change.old_texts(paths.is_code), change.new_texts(paths.is_code)
    return only_adds(old.get(file.old_path or "", ""), new.get(file.new_path or "", ""))


def _comments(text: str) -> Iterator[tuple[int, str]]:
    with suppress(tokenize.TokenError, SyntaxError):
        tokens = tokenize.generate_tokens(io.StringIO(text).readline)
        yield from ((token.start[0], token.string) for token in tokens if token.type == tokenize.COMMENT)


def _complexity(file: FileChange, text: str) -> Iterator[tuple[int, str]]:
    if find_spec("radon") is None:
        raise UnavailableError("not installed (in your clone of moored, run: pip install '.[checks]')")
    from radon.complexity import cc_visit

    with suppress(SyntaxError, ValueError, RecursionError):
        for block in cc_visit(text):
            if block.letter != "C" and any(block.lineno <= line <= block.endline for line in file.added):
                yield block.complexity, block.name


LANGUAGE = Language(
    "Python",
    manifests=_MANIFESTS,
    detect_checks=_detect_checks,
    package_names=_package_names,
    tools=_TOOLS,
    commands=r"pytest|python|\b(tox|nox|ruff|pylint|flake8|mypy|pyright)\b",
    detected_commands=r"\b(pytest|unittest|tox|nox|coverage|ruff|pylint|mypy|pyright)\b",
    outliner=_outliner,
    only_adds_tests=_only_adds_tests,
    add_definitions=add_definitions,
    comments=_comments,
    changed_statements=changed_statements,
    shortcuts=shortcuts,
    mutants=mutants,
    complexity=_complexity,
)
