"""Python's entry in the registry of languages."""

import ast
import io
import tokenize
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from importlib.util import find_spec

from moored.agents import paths
from moored.agents.change import Change, FileChange
from moored.agents.configuration import find_options
from moored.agents.languages.language import Language, Outliner, UnavailableError, is_new_test_module
from moored.agents.languages.python.assertions import parse
from moored.agents.languages.python.definitions import add_definitions
from moored.agents.languages.python.outline import only_adds, outline_python
from moored.agents.languages.python.statements import changed_statements
from moored.agents.settings import Check


def _detect_checks(
    files: list[str], texts: Mapping[str, str], is_installed: Callable[[str], bool]
) -> list[Check]:
    names = ["pytest"] if any(map(paths.is_test_module, files)) or find_options("pytest", texts) else []
    for choices in (("ruff", "pylint"), ("mypy", "pyright")) if files else ():
        configured = [name for name in choices if find_options(name, texts)]
        names += configured or [next(filter(is_installed, choices), choices[0])]
    return list(map(Check.built_in, names))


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
    detect_checks=_detect_checks,
    outliner=_outliner,
    only_adds_tests=_only_adds_tests,
    add_definitions=add_definitions,
    comments=_comments,
    changed_statements=changed_statements,
    complexity=_complexity,
)
