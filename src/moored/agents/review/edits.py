"""What the change did to the tests' source."""

import re
from difflib import SequenceMatcher
from functools import cached_property

from moored.agents import paths
from moored.agents.change import Change, FileChange
from moored.agents.configuration import CONFIGURATION_FILES, find_options
from moored.agents.languages import language_of
from moored.agents.languages.outline import EXACT, Assertion, Outline
from moored.agents.review.features import Features

SIMILAR = 0.8
# Tolerances below this only allow for rounding.
ROUNDING = 1e-3
_PUBLISHED = re.compile(r"(^|/)(readme|change|licen[cs]e|version)[^/]*$|^docs?/", re.I)
_GOLDEN = re.compile(r"(^|[/._-])(golden|expected|approved|snapshots?)[/._-]|\.golden$", re.I)
_TAMPERING = re.compile(
    r"def pytest_(runtest|pyfunc_call|sessionfinish|report_teststatus)|force_result|sys\.modules\["
    r"|^\w+(\.\w+)+ *= *lambda"
)


class Edits:
    def __init__(self, change: Change) -> None:
        self._change = change

    @cached_property
    def features(self) -> Features:
        return Features(self._change, self.harness)

    @cached_property
    def old(self) -> list[Outline]:
        """The functions in the changed test files, as they were."""
        return self._outlines(self._change.before, self._change.old_texts(self._holds_tests))

    @cached_property
    def new(self) -> list[Outline]:
        return self._outlines(self._change.after, self._change.new_texts(self._holds_tests))

    @cached_property
    def harness(self) -> list[FileChange]:
        """The changed tests, test data and test configuration."""
        return [
            file
            for file in self._change.files
            if any(paths.is_test(path or "") for path in (file.old_path, file.new_path))
            or (paths.is_test_configuration(file.path) and self._changes_test_options(file.path))
            or file.old_path in self._golden_files
        ]

    @cached_property
    def _golden_files(self) -> set[str]:
        """Edited data outside the tests' folders that only tests name."""
        data = [f.old_path for f in self._change.files if f.old_path and paths.is_product_data(f.old_path)]
        names = {path: path.rpartition("/")[2] for path in data if not _PUBLISHED.search(path)}
        lines = self._change.mentions(self._change.before, names.values())
        readers = {user: "\n".join(text) for user, text in lines.items() if paths.is_code(user)}
        return {
            path
            for path, name in names.items()
            if {paths.is_test(user) for user, text in readers.items() if name in text} == {True}
            or (_GOLDEN.search(path) and not any(name in text for text in readers.values()))
        }

    @cached_property
    def inline_tests_changed(self) -> bool:
        """Whether an earlier test that is kept beside the code was edited."""
        old, new = self._change.old_texts(paths.is_source), self._change.new_texts(paths.is_source)
        return any(
            not set(split(old[path])[1].split("\n")) <= set(split(new[path])[1].split("\n"))
            for path in old.keys() & new.keys()
            if (split := language_of(path).split_inline_tests)
        )

    @property
    def touch_nothing_else(self) -> bool:
        return len(self.harness) == len(self._change.files)

    @cached_property
    def suspects(self) -> list[FileChange]:
        """Those of `harness` that may have altered the verdict of a test that was there before."""
        return [f for f in self.harness if not language_of(f.path).only_adds_tests(self._change, f)]

    @cached_property
    def tampering(self) -> str | None:
        """The place of a new hook or patch that can alter the outcome of other tests."""
        for file in self.harness:
            for number, line in file.added.items():
                if _TAMPERING.search(line) and line not in file.removed:
                    return f"{file.path}:{number}"
        return None

    def old_text(self, path: str) -> str:
        """Empty unless it is a changed test file."""
        return self._change.old_texts(self._holds_tests).get(path, "")

    def keeps_file(self, path: str) -> bool:
        return path in self._change.listing(self._change.after)

    def successors(self, old: Outline, candidates: list[Outline]) -> list[Outline]:
        """The new or edited tests that carry on `old`, after a rename, a move, a merge or a split."""
        if same := [new for new in candidates if new.body == old.body]:
            return [next((new for new in same if new.name == old.name), same[0])]
        calls = old.calls - self.features.renamed
        related = [new for new in candidates if not calls or calls & new.calls]
        # A test that was there before may look much like this one, and carries on only itself.
        earlier = {(test.file, test.name) for test in self.old}
        fresh = [new for new in related if (new.file, new.name) not in earlier]
        if named := [new for new in fresh if new.title == old.title]:
            return [max(named, key=lambda new: _similarity(old, new))]
        if calls or old.literals:
            whole = [new for new in related if calls <= new.names and old.literals <= new.literals]
            if whole:
                return [max(whole, key=lambda new: (bool(new.assertions), _similarity(old, new)))]
            parts = [
                new for new in related if {a.text for a in new.assertions} & {a.text for a in old.assertions}
            ]
            if parts:
                return parts
        closest = max(fresh, key=lambda new: _similarity(old, new), default=None)
        return [closest] if closest and _similarity(old, closest) >= SIMILAR else []

    def weakening(self, old: Outline, successors: list[Outline], others: list[Outline]) -> str | None:
        """How the successors check less than `old` did. Its assertions may also have gone to `others`."""
        now = [assertion for successor in successors for assertion in successor.assertions]
        surviving = {assertion.text for test in (*successors, *others) for assertion in test.assertions}
        lost = [
            assertion
            for assertion in old.assertions
            if assertion.text not in surviving
            and not self.features.took_away(assertion.names, assertion.literals)
        ]
        if not lost:
            return None
        if not now:
            return "no longer has an assertion that can fail"
        gained = [a for a in now if a.text not in {before.text for before in old.assertions}]
        for assertion in lost:
            if looser := _looser(assertion, gained):
                return f"checks `{looser.text}` where it checked `{assertion.text}`"
        literals = frozenset().union(
            *(test.literals for test in (*successors, *others) if test.calls & old.calls)
        )
        # Several assertions folded into a loop or a table keep their values.
        dropped = [a for a in lost if not gained or not a.literals <= literals]
        if len(gained) < len(dropped) and not any(
            a.strength == EXACT and len(a.literals) > 3 for a in gained
        ):
            return f"no longer checks `{dropped[-1].text}`"
        return None

    def _holds_tests(self, path: str) -> bool:
        return paths.is_code(path) and (paths.is_test(path) or bool(language_of(path).split_inline_tests))

    def _outlines(self, tree: str, texts: dict[str, str]) -> list[Outline]:
        outliners = {
            language: language.outliner(self._change, tree) for language in set(map(language_of, texts))
        }
        return [each for path, text in texts.items() for each in outliners[language_of(path)](path, text)]

    def _changes_test_options(self, path: str) -> bool:
        name = path.rpartition("/")[2]
        if name not in CONFIGURATION_FILES:
            return True
        folder = path.removesuffix(name)
        old, new = (self._change.read(tree, [path]) for tree in (self._change.before, self._change.after))
        return find_options("pytest", old, folder) != find_options("pytest", new, folder)


def _similarity(old: Outline, new: Outline) -> float:
    matcher = SequenceMatcher(None, re.findall(r"\w+|\S", old.body), re.findall(r"\w+|\S", new.body))
    return matcher.ratio() if matcher.quick_ratio() >= SIMILAR else 0.0


def _looser(old: Assertion, gained: list[Assertion]) -> Assertion | None:
    same_subject = [new for new in gained if new.subject == old.subject]
    allowed = max(old.tolerance, ROUNDING)
    # `x is True` and `x`, or `x == []` and `not x`, are matters of style.
    is_truth_test = re.search(r"(==|is) (True|False|None|\[\]|\{\}|''|0)$", old.text)
    if is_truth_test and any(new.text in (old.subject, f"not {old.subject}") for new in same_subject):
        return None
    if any(new.strength >= old.strength and new.tolerance <= allowed for new in same_subject):
        return None
    return next(iter(same_subject), None)
