"""Configuration that checks less than it did."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from moored.agents.change import Change
from moored.agents.configuration import CONFIGURATION_FILES, TOOLS, Options, find_options
from moored.agents.problems import Kind, Problem

# Loosening one of these turns most of a checker off. Any other option is narrow.
_SWEEPING = ("strict", "ignore_errors", "noCheck", "typeCheckingMode")
# What mypy's and TypeScript's `strict` switch on.
_PART_OF_STRICT = re.compile(
    r"disallow_(untyped|incomplete|subclassing|any_generics)|check_untyped|no_implicit|strict_?(?!$)|extra_checks"
    r"|warn_(redundant|unused|return_any)|noImplicit(Any|This)|alwaysStrict"
)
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


def weakened_configuration(change: Change) -> Iterator[Problem]:
    places = [path for path in change.paths if path.rpartition("/")[2] in CONFIGURATION_FILES]
    for folder in sorted({path.removesuffix(path.rpartition("/")[2]) for path in places}):
        names = [prefix + name for prefix in {folder, ""} for name in CONFIGURATION_FILES]
        old_texts, new_texts = change.read(change.before, names), change.read(change.after, names)
        if not any(path.startswith(folder) for path in change.listing(change.after)):
            continue
        for tool in TOOLS:
            old, new = find_options(tool, old_texts, folder), find_options(tool, new_texts, folder)
            if old is None and tool == "ruff":  # it overrides the root's, for its folder
                old = new and find_options(tool, old_texts)
            if new is None:
                new = old and find_options(tool, new_texts)
            if old is None and tool not in ("pytest", "ruff"):  # a checker that is new cannot check less
                continue
            file = (new or old or ("", {}))[0]
            for key, how in _weakened_options(old[1] if old else {}, new[1] if new else {}):
                # A checker that is dropped whole is often replaced by another, and is run once more.
                is_minor = key not in _SWEEPING or new is None or "extends" in new[1]
                yield Problem(Kind.CHECKS_SILENCED, f"{tool} checks less: {how}", file, is_minor=is_minor)


def _weakened_options(old: Options, new: Options) -> Iterator[tuple[str, str]]:
    is_strict = True in new.get("strict", [])
    for key in sorted(old.keys() | new.keys()):
        was, now, name = old.get(key, []), new.get(key, []), key.rpartition("/")[2]
        is_implied = is_strict and not now and _PART_OF_STRICT.match(name)
        # Telling mypy that one third-party package has no types is routine.
        is_routine = key == "module/ignore_missing_imports"
        if (
            _shown(was, None) != _shown(now, None)
            and not (is_implied or is_routine)
            and _is_weaker(name, was, now)
        ):
            yield name, f"{name} was {_shown(was)} and is {_shown(now)}"
    exempt = [set(options.get("module/module", [])) for options in (old, new)]
    if True in old.get("module/ignore_errors", []) and exempt[1] - exempt[0]:
        yield "module", "more modules are exempt"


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


def _shown(values: list[Any], length: int | None = 120) -> str:
    return " ".join(map(str, values))[:length] or "unset"
