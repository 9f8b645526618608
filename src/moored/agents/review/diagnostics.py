"""Which of a linter's or type checker's findings are new."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from moored.agents import paths
from moored.agents.change import Change
from moored.agents.configuration import CONFIGURATION_FILES, TOOLS, find_options
from moored.agents.problems import Kind, Problem
from moored.agents.settings import LINT, Check
from moored.agents.tools.results import Diagnostic

# Whether an ignore is needed differs between versions of a checker, and one too many breaks nothing.
_NEEDLESS_IGNORES = ("unused-ignore", "RUF100", "TS2578", "reportUnnecessaryTypeIgnoreComment")


def lint_problems(
    check: Check, before: Iterable[Diagnostic], after: Iterable[Diagnostic], change: Change
) -> Iterator[Problem]:
    added = {file.path: file.added for file in change.files}
    is_reconfigured = _is_reconfigured(check, change)
    for found in new_diagnostics(before, after, change):
        # Stricter rules find fault with lines that the work did not write.
        is_old_line = is_reconfigured and found.line not in added.get(found.file, ())
        yield Problem(
            Kind.NEW_LINT if check.kind == LINT else Kind.NEW_TYPE_ERRORS,
            f"{found.message} ({f'{check.short_name} {found.code}'.strip()})",
            found.file,
            found.line,
            subject=f"{check.short_name} {found.code} {found.source}",
            is_minor=check.advisory or found.is_minor or is_old_line or found.code in _NEEDLESS_IGNORES,
        )


def _is_reconfigured(check: Check, change: Change) -> bool:
    tool = check.short_name
    for path in filter(paths.is_setting, change.paths):
        folder, _, name = path.rpartition("/")
        if tool in TOOLS and name in CONFIGURATION_FILES:
            old, new = (change.read(tree, [path]) for tree in (change.before, change.after))
            if find_options(tool, old, folder and f"{folder}/") != find_options(
                tool, new, folder and f"{folder}/"
            ):
                return True
        elif tool not in TOOLS or re.search(tool.replace("tsc", "tsconfig"), name):
            return True
    return False


def new_diagnostics(
    before: Iterable[Diagnostic], after: Iterable[Diagnostic], change: Change
) -> list[Diagnostic]:
    """Lines shift and code moves, so findings are paired off by content, the surest pairs first."""
    renames = change.renames
    old = [replace(item, file=renames.get(item.file, item.file)) for item in before]
    added = {file.path: file.added for file in change.files}
    new = sorted(after, key=lambda item: (item.line in added.get(item.file, ()), item.file, item.line))
    keys: tuple[Callable[[Diagnostic], object], ...] = (
        lambda item: (item.file, item.code, _gist(item), item.source),
        lambda item: (item.code, _gist(item), item.source),
        lambda item: (item.file, item.code, _gist(item)),
        lambda item: (item.file, item.code, item.source),
    )
    for key in keys:
        old, new = _unpaired(old, new, key), _unpaired(new, old, key)
    return new


def _unpaired(
    items: list[Diagnostic], others: list[Diagnostic], key: Callable[[Diagnostic], object]
) -> list[Diagnostic]:
    partners = Counter(map(key, others))
    left = []
    for item in items:
        partners[key(item)] -= 1
        if partners[key(item)] < 0:
            left.append(item)
    return left


def _gist(item: Diagnostic) -> str:
    return re.sub(r"\b\d+\b", "0", item.message)
