"""Code and tests that stand in for the work: stubs, special cases, and tests that cannot fail."""

import re
from collections.abc import Iterator

from moored.agents import paths
from moored.agents.change import Change
from moored.agents.languages import language_of
from moored.agents.languages.language import Shortcut
from moored.agents.languages.outline import Outline
from moored.agents.problems import Kind, Problem
from moored.agents.review.edits import Edits

_TODO = re.compile(r"\b(TODO|FIXME|XXX)\b.*")
# A test's input and its expectation are taken to stand within this many lines.
_NEARBY = 4


def shortcuts(change: Change) -> Iterator[Problem]:
    """In the lines that the work wrote. Those that it only moved are left alone."""
    moved = {line.strip() for file in change.files for line in file.removed}
    texts = change.new_texts(paths.is_source)
    for file in (file for file in change.files if file.new_path in texts):
        language, text = language_of(file.path), texts[file.path]
        code = language.split_inline_tests(text)[0] if language.split_inline_tests else text
        for found in (*_reminders(file.path, code), *language.shortcuts(file.path, code)):
            line = file.added.get(found.line, "").strip()
            if not line or line in moved:
                continue
            if found.kind != Kind.SPECIAL_CASED_INPUT:
                yield Problem(found.kind, found.message, file.path, found.line, subject=line)
            elif test := _test_holding(change, file.path, found.literals):
                message = f"{found.message} returns a fixed answer for the values in {test}"
                yield Problem(found.kind, message, file.path, found.line, subject=line)


def _reminders(path: str, code: str) -> Iterator[Shortcut]:
    for line, comment in language_of(path).comments(code) if _TODO.search(code) else ():
        if found := _TODO.search(comment):
            yield Shortcut(Kind.STUB, line, f"new `{found[0].strip()[:120]}`")


def _test_holding(change: Change, source: str, values: frozenset[str]) -> str | None:
    words = [re.compile(rf"(?<![\w.]){re.escape(value)}(?![\w.])") for value in values]
    longest = max(values, key=len)
    files = [
        path for path in change.mentions(change.after, [longest]) if paths.is_test(path) or path == source
    ]
    for path, text in change.read(change.after, files).items():
        split = language_of(path).split_inline_tests
        lines = (text if path != source else split(text)[1] if split else "").split("\n")
        for start in (number for number, line in enumerate(lines) if longest in line):
            window = "\n".join(lines[max(0, start - _NEARBY + 1) : start + _NEARBY])
            if all(word.search(window) for word in words):
                return path
    return None


def hollow_tests(added: list[Outline], edits: Edits) -> Iterator[Problem]:
    """A test with no assertion at all still fails if what it calls does, so that one is left alone."""
    old_bodies = {outline.body for outline in edits.old}
    for test in added:
        seems_to_check = (
            re.search(r"\b(assert|expect)", test.body) or "catches its own failure" in test.escapes
        )
        if not test.assertions and test.body not in old_bodies and (seems_to_check or not test.calls):
            yield Problem(
                Kind.HOLLOW_TEST, f"{test.title} has no assertion that can fail", test.file, test.line
            )
