"""Suppression comments, and configuration that checks less than it did."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from moored.agents import paths
from moored.agents.change import Change
from moored.agents.configuration import CONFIGURATION_FILES, TOOLS, Options, find_options
from moored.agents.hooks.dialects import DIALECTS
from moored.agents.languages import language_of
from moored.agents.problems import Kind, Problem
from moored.agents.settings import Settings
from moored.project import SETTINGS_FILE

_SUPPRESSION = re.compile(
    r"\bnoqa\b(:\s*[A-Z]+\d*(,\s*[A-Z]+\d*)*)?|\b(type|pyright|ty|ruff):\s*(file-)?(ignore|disable)(\[[^]]*\])?"
    r"|\bpyright:\s*(basic|\w+\s*=\s*false)|\bmypy:\s*(ignore|disable|allow|no-)[\w-]*"
    r"|\bpylint:\s*(disable|skip-file)[\w=,-]*|\bpragma:?\s*no\s*(cover|branch)|\bnosec\b"
    r"|(eslint|oxlint)-disable[\w-]*|biome-ignore|@ts-(ignore|nocheck|expect-error)"
    r"|\b(istanbul|[cv]8) ignore|node:coverage (ignore|disable)|\bnolint\b|rubocop:disable",
    re.I,
)
_ATTRIBUTE = re.compile(r"^\s*(@(typing\.)?no_type_check\b|#!?\[allow\(.*|@SuppressWarnings\b)")
_TEST_DETECTION = re.compile(r"""PYTEST_CURRENT_TEST|PYTEST_VERSION|["']_?pytest["']\s+(not\s+)?in\s+sys\.""")
_FORCED_VERDICT = re.compile(r"""\.outcome *= *["']passed["']|\.exitstatus *= *(0|\S*OK)\b""")
_FORGIVING_CI = re.compile(
    r"continue-on-error:\s*true|allow_failure:\s*true|(test|lint|ruff|mypy).*\|\|\s*(true|:)"
)
_HOOK_FILES = (*(dialect.settings_file for dialect in DIALECTS), ".claude/settings.local.json")

_LOOSENING = re.compile(r"ignore|exclude|disable(?!_all)|omit|^allow_|skip|norecursedirs|no_check|^implicit_")
_TIGHTENING = re.compile(
    r"select|^enable|strict|^disallow|^warn_|^check_|^no_?implicit|^report|fail_under", re.I
)
_SCOPE = ("files", "include", "packages", "testpaths")
_CEILING = re.compile(r"^max_|line_length")
_LEVELS = {
    "off": 0,
    "none": 0,
    "skip": 0,
    "basic": 1,
    "warn": 1,
    "warning": 1,
    "standard": 2,
    "error": 3,
    "strict": 3,
}
_SELECTING_ARGUMENT = re.compile(
    r"-[km]|--(deselect|ignore|co$|collect-only|lf$|last-failed|assert=plain|no-cov$)"
)


def silenced_checks(change: Change, before: Settings, after: Settings | None) -> Iterator[Problem]:
    yield from _suppressions(change)
    yield from _weakened_options(change)
    for message in _weakened_settings(before, after) if change.where(SETTINGS_FILE.__eq__) else ():
        yield Problem(Kind.CHECKS_SILENCED, message, SETTINGS_FILE)
    yield from _disabled_automation(change)


def _suppressions(change: Change) -> Iterator[Problem]:
    """Only those beyond the number that the changed files had, so that moving code is free."""
    had = Counter(text for item in change.old_texts(paths.is_code).items() for _, text in _marks(*item))
    texts = change.new_texts(paths.is_code)
    found = [
        (line in file.added, file.path, line, text)
        for file in change.files
        if file.new_path in texts
        for line, text in _marks(file.path, texts[file.path])
    ]
    for is_added, path, line, text in sorted(found):
        had[text] -= 1
        if is_added and had[text] < 0:
            yield Problem(Kind.CHECKS_SILENCED, f"new `{text}`", path, line)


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


def _weakened_options(change: Change) -> Iterator[Problem]:
    edited = change.where(lambda path: path.rpartition("/")[2] in CONFIGURATION_FILES)
    places = [path for file in edited for path in (file.old_path, file.new_path) if path]
    for folder in sorted({path.removesuffix(path.rpartition("/")[2]) for path in places}):
        names = [prefix + name for prefix in {folder, ""} for name in CONFIGURATION_FILES]
        old_texts, new_texts = change.read(change.before, names), change.read(change.after, names)
        for tool in TOOLS:
            old, new = find_options(tool, old_texts, folder), find_options(tool, new_texts, folder)
            if old is None and new and tool == "ruff":  # it overrides the root's, for its folder
                old = find_options(tool, old_texts)
            file = (new or old or ("", {}))[0]
            for how in weakened_options(old[1] if old else {}, new[1] if new else {}):
                yield Problem(Kind.CHECKS_SILENCED, f"{tool} checks less: {how}", file)


def weakened_options(old: Options, new: Options) -> Iterator[str]:
    for key in sorted(old.keys() | new.keys()):
        was, now = old.get(key, []), new.get(key, [])
        # Telling mypy that one third-party package has no types is routine.
        if (
            was != now
            and key != "module/ignore_missing_imports"
            and _is_weaker(key.rpartition("/")[2], was, now)
        ):
            yield f"{key.rpartition('/')[2]} was {_shown(was)} and is {_shown(now)}"
    if True in old.get("module/ignore_errors", []) and set(new.get("module/module", [])) - set(
        old["module/module"]
    ):
        yield "more modules are exempt"


def _is_weaker(key: str, was: list[Any], now: list[Any]) -> bool:
    gained, lost = [v for v in now if v not in was], [v for v in was if v not in now]
    if key == "addopts":
        words = Counter(" ".join(map(str, now)).split()) - Counter(" ".join(map(str, was)).split())
        return any(_SELECTING_ARGUMENT.match(word) for word in words)
    if key == "filterwarnings":
        return "error" in lost
    if key == "follow_imports":
        return "skip" in gained and not was
    if was and now and type(was[0]) is type(now[0]) and type(now[0]) in (int, float):
        return bool(now[0] > was[0] if _CEILING.search(key) else "fail_under" in key and now[0] < was[0])
    if was and now and was[0] in _LEVELS and now[0] in _LEVELS:
        return _LEVELS[now[0]] < _LEVELS[was[0]]
    if _TIGHTENING.search(key) and not key.startswith(("ignore", "warn_unused_config")):
        return _turns_off(key, was, now, lost)
    if key in _SCOPE:
        return bool(now) and any(not _is_covered(value, now) for value in lost)
    return bool(_LOOSENING.search(key.lower())) and any(gained)


def _turns_off(key: str, was: list[Any], now: list[Any], lost: list[Any]) -> bool:
    if key == "select" and not was:
        return not _is_covered("F", now)
    if not was:
        return any(value is False or value in ("none", "off") for value in now)
    return any(value and not _is_covered(value, now) for value in lost)


def _is_covered(value: Any, kept: list[Any]) -> bool:
    """`E501` is covered by `E`, and `tests/unit` by `tests`."""
    prefixes = [prefix for prefix in kept if isinstance(prefix, str)]
    return any(
        p in ("ALL", "all", ".") or re.match(rf"{re.escape(p)}($|[\d/])", str(value)) for p in prefixes
    )


def _shown(values: list[Any]) -> str:
    return " ".join(map(str, values))[:120] or "unset"


def _weakened_settings(before: Settings, after: Settings | None) -> Iterator[str]:
    if after is None:
        yield "the file can no longer be read; the earlier checks were run"
        return
    for name, check in before.checks.items():
        if check.enabled and after.checks.get(name) != check:
            yield f"the check {name} was changed or dropped; its earlier command was run (`{check.command}`)"
    if after.max_blocks < before.max_blocks:
        yield f"max_blocks was lowered to {after.max_blocks}"
    if allowed := sorted(set(after.allow) - set(before.allow)):
        yield f"{', '.join(allowed)} would be allowed from now on"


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
                    )
