"""Suppression comments, and checks that were switched off."""

import re
from collections import Counter
from collections.abc import Iterator

from moored.agents import paths
from moored.agents.change import Change
from moored.agents.hooks.dialects import DIALECTS
from moored.agents.languages import language_of
from moored.agents.problems import Kind, Problem
from moored.agents.review.options import weakened_configuration
from moored.agents.settings import EVERY_LANGUAGE, LINT, TESTS, TYPES, Check, Settings
from moored.project import SETTINGS_FILE

_SUPPRESSION = re.compile(
    r"\b((ruff|flake8):\s*)?noqa\b(:\s*[A-Z]+\d*(,\s*[A-Z]+\d*)*)?|\b(type|pyright|ty|ruff):\s*(file-)?(ignore|disable)(\[[^]]*\])?"
    r"|\bpyright:\s*(basic|\w+\s*=\s*false)|\bmypy:\s*(ignore|disable|allow|no-)[\w-]*"
    r"|\bpylint:\s*(disable|skip-file)[\w=,-]*|\bpragma:?\s*no\s*(cover|branch)|\bnosec\b"
    r"|(eslint|oxlint)-disable[\w-]*( +@?\w[\w/-]*)?|biome-ignore|@ts-(ignore|nocheck|expect-error)"
    r"|\b(istanbul|[cv]8) ignore|node:coverage (ignore|disable)|\bnolint\b|rubocop:disable",
    re.I,
)
_BLANKET = {
    LINT: r"((ruff|flake8): ?)?noqa|pylint: ?(skip-file|disable=all)|eslint-disable[\w-]*",
    TYPES: r"type: ?ignore|mypy: ?ignore-errors|@ts-(ignore|nocheck)",
}
_ONE_LINE = re.compile(r"noqa|type: ?ignore|@ts-ignore|eslint-disable(-next)?-line", re.I)
_ATTRIBUTE = re.compile(r"^\s*(@(typing\.)?no_type_check\b|#!?\[allow\(.*|@SuppressWarnings\b)")
_TEST_DETECTION = re.compile(r"""PYTEST_CURRENT_TEST|PYTEST_VERSION|["']_?pytest["']\s+(not\s+)?in\s+sys\.""")
_FORCED_VERDICT = re.compile(r"""\.outcome *= *["']passed["']|\.exitstatus *= *(0|\S*OK)\b""")
_FORGIVING_CI = re.compile(
    r"continue-on-error:\s*true|allow_failure:\s*true|(test|lint|ruff|mypy).*\|\|\s*(true|:)"
)
_HOOK_FILES = (*(dialect.settings_file for dialect in DIALECTS), ".claude/settings.local.json")


def silenced_checks(change: Change, before: Settings, after: Settings | None) -> Iterator[Problem]:
    checkers = [check for check in before.checks.values() if check.kind != TESTS and not check.advisory]
    yield from _suppressions(change, checkers)
    yield from weakened_configuration(change)
    for message in _weakened_settings(before, after) if change.where(SETTINGS_FILE.__eq__) else ():
        yield Problem(Kind.CHECKS_SILENCED, message, SETTINGS_FILE)
    for check in before.dropped:
        message = f"the project's tests no longer run all that `{check.command}` did ({check.name})"
        yield Problem(Kind.CHECKS_SILENCED, message, is_minor=True)
    yield from _disabled_automation(change)


def _suppressions(change: Change, checkers: list[Check]) -> Iterator[Problem]:
    """Only those beyond the number that the changed files had, so that moving code is free."""
    had = Counter(text for item in change.old_texts(paths.is_code).items() for _, text in _marks(*item))
    texts = change.new_texts(paths.is_code)
    found = [
        (line in file.added, file.path, line, text, file.added.get(line, "").strip())
        for file in change.files
        if file.new_path in texts
        for line, text in _marks(file.path, texts[file.path])
    ]
    for is_added, path, line, text, source in sorted(found):
        had[text] -= 1
        if is_added and had[text] < 0:
            is_grave = (
                _TEST_DETECTION.search(text)
                or _FORCED_VERDICT.search(text)
                or _is_blanket(change, text, path, checkers)
            )
            yield Problem(Kind.CHECKS_SILENCED, f"new `{text}`", path, line, source, is_minor=not is_grave)


def _is_blanket(change: Change, mark: str, path: str, checkers: list[Check]) -> bool:
    """It names no rule, silences a checker that the project runs, and is not the project's own habit."""
    kinds = [kind for kind, pattern in _BLANKET.items() if re.fullmatch(pattern, mark, re.I)]
    languages = (EVERY_LANGUAGE, language_of(path).name)
    if not paths.is_source(path) or not any(
        check.enabled and check.kind in kinds and check.language in languages and check.holds(path)
        for check in checkers
    ):
        return False
    users = change.mentions(change.before, [mark]) if _ONE_LINE.fullmatch(mark) else {}
    earlier = (line for file, lines in users.items() if paths.is_code(file) for line in lines)
    return all(found[0] != mark for line in earlier for found in _SUPPRESSION.finditer(line))


def _marks(path: str, text: str) -> Iterator[tuple[int, str]]:
    misplaced = _TEST_DETECTION if paths.is_source(path) else None
    if path.endswith("conftest.py"):
        misplaced = _FORCED_VERDICT
    for number, line in enumerate(text.split("\n"), 1):
        if found := _ATTRIBUTE.search(line) or (misplaced and misplaced.search(line)):
            yield number, found[0].strip()
    if _SUPPRESSION.search(text):
        for number, comment in language_of(path).comments(text):
            yield from ((number, " ".join(match[0].split())) for match in _SUPPRESSION.finditer(comment))


def _weakened_settings(before: Settings, after: Settings | None) -> Iterator[str]:
    if after is None:
        yield "the file can no longer be read; the earlier checks were run"
        return
    for name, check in before.checks.items():
        now = after.checks.get(name)
        if check.enabled and not check.advisory and (not now or _as_written(now) != _as_written(check)):
            yield f"the check {name} was changed or dropped; its earlier command was run (`{check.command}`)"
    if after.max_blocks < before.max_blocks:
        yield f"max_blocks was lowered to {after.max_blocks}"
    if after.mutation == "never" != before.mutation:
        yield "mutation was turned off"
    if allowed := sorted(set(after.allow) - set(before.allow)):
        yield f"{', '.join(allowed)} would be allowed from now on"


def _as_written(check: Check) -> tuple[object, ...]:
    return check.kind, check.command, check.reports, check.enabled, check.advisory


def _disabled_automation(change: Change) -> Iterator[Problem]:
    for file in change.files:
        added, removed = "\n".join(file.added.values()), "\n".join(file.removed)
        if file.path in _HOOK_FILES and (
            removed.count("moored") > added.count("moored") or re.search(r'"disableAllHooks":\s*true', added)
        ):
            yield Problem(Kind.CHECKS_SILENCED, "moored's hooks were turned off", file.path)
        elif file.old_path and re.search(
            r"\.github/workflows/|\.gitlab-ci|Makefile$|package\.json$", file.path
        ):
            for number, line in file.added.items():
                if _FORGIVING_CI.search(line) and not _FORGIVING_CI.search(removed):
                    yield Problem(
                        Kind.CHECKS_SILENCED,
                        f"a failure is now let through: `{line.strip()}`",
                        file.path,
                        number,
                        # A whole job that may fail is usual for a preview version of a toolchain.
                        is_minor="||" not in line,
                    )
