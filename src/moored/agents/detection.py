"""Which checks a project has, when nobody has said."""

import re
from collections.abc import Iterator
from dataclasses import replace

from moored.agents.change import Change
from moored.agents.languages import all_languages, language_of
from moored.agents.packages import FoundPackage, find_packages
from moored.agents.settings import EVERY_LANGUAGE, TESTS, Check, Settings, is_within, parse_settings
from moored.agents.tools.environment import Environment
from moored.errors import InputError
from moored.project import SETTINGS_FILE

_MAKEFILES = ("GNUmakefile", "makefile", "Makefile")
_RULE = re.compile(r"^([^\s#:=][^#:=\n]*)::?(?!=)([^#;\n]*);?(.*(?:\n(?:\t.*|#.*|))*)", re.M)
_HOUSEKEEPING = re.compile(
    r"(#|(echo|printf|mkdir|rm|touch|cd \S+$)\b)|\b(install|sync|venv|download|tidy)\b"
)


def settings_of(change: Change, tree: str) -> Settings:
    """What moored.toml says in that tree, on top of what is detected there."""
    written = parse_settings(change.read(tree, [SETTINGS_FILE]).get(SETTINGS_FILE, "")) or Settings()
    detected = {check.name: check for check in _detected(packages_of(change, tree))}
    named = {name: _with_language(check, detected.get(name)) for name, check in written.checks.items()}
    guessed = {
        name: c for name, c in detected.items() if not any(_replaces(own, c) for own in named.values())
    }
    checks = guessed | named
    return replace(written, checks={name: _with_nested(check, checks) for name, check in checks.items()})


def packages_of(change: Change, tree: str) -> list[FoundPackage]:
    return find_packages(change, tree, Environment(change.repository).has)


def settings_for(change: Change) -> tuple[Settings, Settings | None]:
    """The settings to run with, and those that the work left behind (None if it made them unreadable).

    The work can add a check, but cannot drop one, nor replace one by a command that names no tests.
    """
    before = settings_of(change, change.before)
    old_file, new_file = (change.read(tree, [SETTINGS_FILE]) for tree in (change.before, change.after))
    try:
        after = settings_of(change, change.after)
    except InputError:
        if not old_file:
            raise
        return before, None
    files, checks = change.listing(change.after), dict(after.checks)
    dropped: list[Check] = []
    for name, old in before.checks.items():
        new = after.checks.get(name)
        if new is None and old_file == new_file and not _outlives_its_manifest(old, files):
            dropped += [old] if any(map(old.holds, files)) and old.language in (None, EVERY_LANGUAGE) else []
        elif new and new.names_tests and old_file == new_file:
            checks[name] = replace(new, earlier=old if old.command != new.command else None)
        elif new and old_file == new_file and old.kind != TESTS:
            # Adopting a checker makes the configuration stricter, which is held against nobody.
            checks[name] = replace(new, advisory=old.advisory)
        else:
            checks[name] = replace(old, advisory=old.advisory or (old.kind != TESTS and new is None))
    timeout = max(before.timeout, after.timeout) if old_file else after.timeout
    return replace(before, checks=checks, timeout=timeout, dropped=tuple(dropped)), after


def _outlives_its_manifest(check: Check, files: list[str]) -> bool:
    """A check that is no longer detected is still run, as long as there is code for it."""
    is_own = check.language not in (None, EVERY_LANGUAGE)
    return is_own and any(check.holds(path) and language_of(path).name == check.language for path in files)


def _detected(packages: list[FoundPackage]) -> Iterator[Check]:
    by_folder: dict[str, list[FoundPackage]] = {}
    for found in packages:
        by_folder.setdefault(found.package.folder, []).append(found)
    known = [
        found.language.detected_commands for found in packages if found.language.detect_checks(found.package)
    ]
    for folder, group in by_folder.items():
        prefix = f"{folder}:" if folder else ""
        for found in group:
            for check in found.language.detect_checks(found.package):
                yield replace(
                    check, name=prefix + check.name, language=check.language and found.language.name
                )
        makefile = next(filter(None, map(group[0].package.texts.get, _MAKEFILES)), "")
        steps = _recipe(makefile, "test")
        if any(not _HOUSEKEEPING.search(s) and not any(re.search(k, s) for k in known) for s in steps):
            yield Check(f"{prefix}make", TESTS, "make test")


def _recipe(makefile: str, target: str) -> list[str]:
    """The commands of a target, and of those that it needs."""
    text = makefile.replace("\r\n", "\n").replace("\\\n", " ")
    variables = dict(re.findall(r"^(\w+)\s*[:?]?=\s*(.*)", text, re.M))
    text = re.sub(r"\$[({](\w+)[)}]", lambda use: variables.get(use[1], use[0]), text)
    wanted = [target]
    commands: list[str] = []
    for name in wanted:
        for targets, needs, recipe in _RULE.findall(text):
            if name in targets.split():
                wanted += [need for need in needs.split() if need not in wanted]
                commands += filter(None, (step.strip(" \t@-+") for step in re.split(r"\n|&&", recipe)))
    return commands


def _with_language(check: Check, detected: Check | None) -> Check:
    if detected:
        return replace(check, language=detected.language)
    names = [language.name for language in all_languages() if re.search(language.commands, check.command)]
    return replace(check, language=names[0] if len(names) == 1 else EVERY_LANGUAGE)


def _replaces(own: Check, guess: Check) -> bool:
    """A project that names its own test command, linter or type checker wants no second one guessed."""
    if own.short_name == guess.short_name and not own.enabled:
        return is_within(f"{guess.folder}/", own.folder)
    if not own.enabled or own.kind != guess.kind or own.folder != guess.folder:
        return False
    return own.language == guess.language or (guess.language == EVERY_LANGUAGE and own.short_name != "pytest")


def _with_nested(check: Check, checks: dict[str, Check]) -> Check:
    if check.language in (None, EVERY_LANGUAGE):
        return check
    alike = (
        other for other in checks.values() if (other.kind, other.language) == (check.kind, check.language)
    )
    return replace(
        check,
        nested=tuple(sorted({o.folder for o in alike if o.folder and is_within(o.folder, check.folder)})),
    )
