"""The outline of a test: enough of its source to tell a rewrite from a weakening."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property

EXACT, LOOSE = 2, 1


@dataclass(frozen=True, slots=True)
class Assertion:
    text: str
    # What it is about, with variables replaced by their values.
    subject: str
    strength: int
    names: frozenset[str]
    literals: frozenset[str]
    tolerance: float = 0.0


@dataclass(frozen=True)
class Outline:
    """Helpers, fixtures and constants that the test uses count as part of it."""

    file: str
    # With the classes or groups around it, joined by "::".
    name: str
    line: int
    body: str
    # Only those that can make the test fail.
    assertions: tuple[Assertion, ...]
    names: frozenset[str]
    calls: frozenset[str]
    literals: frozenset[str]
    # Ways out of a failure, such as "returns early".
    escapes: frozenset[str]

    @cached_property
    def title(self) -> str:
        return self.name.rpartition("::")[2]

    @cached_property
    def title_pattern(self) -> re.Pattern[str] | None:
        """What the reported titles look like, if this one is filled in for each case of a loop or a table."""
        fixed = _PLACEHOLDER.split(self.title)
        is_telling = len(fixed) > 1 and re.search(r"\w{3}", "".join(fixed))
        return re.compile(".*".join(map(re.escape, fixed))) if is_telling else None


class OutlineIndex:
    """Finds a test's outline by the name under which its runner reports it."""

    def __init__(self, outlines: list[Outline]) -> None:
        self._by_title: dict[str, list[Outline]] = {}
        for outline in outlines:
            self._by_title.setdefault(outline.title, []).append(outline)
        self._patterns = [(o.title_pattern, o) for o in outlines if o.title_pattern]

    def find(self, name: str) -> Outline | None:
        """pytest names a test by file and class. JUnit reports are only sure to end in its title."""
        # vitest puts the titles of the groups in front of the test's own.
        title = name.rpartition("::")[2].rpartition(" > ")[2]
        found = self._by_title.get(title, [])
        if re.match(r"[^:]*\.py::", name):
            return next((outline for outline in found if f"{outline.file}::{outline.name}" == name), None)

        def fit(outline: Outline) -> tuple[bool, int]:
            groups = outline.name.split("::")[:-1]
            return outline.file in name, sum(1 if g in name.removesuffix(title) else -1 for g in groups)

        found = found or [outline for pattern, outline in self._patterns if pattern.fullmatch(title)]
        return max(found, key=fit, default=None)


_TEST_START = re.compile(
    r"""(?<![\w.])(?:x?it|x?test|specify)(?:\.\w+)*\s*\(?\s*(?P<quote>['"`])(?P<title>.+?)(?<!\\)(?P=quote)"""
    r"|\bfunc (?P<go>Test\w+)\("
    r"|(?:#\[(?:\w+::)?test\]|@Test\b)[^{]*?\b(?:fn|void|fun) (?P<annotated>\w+)\("
)
_GROUP_START = re.compile(
    r"""^(?P<indent>[ \t]*)x?(?:describe|suite|context)(?:\.\w+)*\s*\(?\s*"""
    r"""(?P<quote>['"`])(?P<title>.+?)(?<!\\)(?P=quote)""",
    re.M,
)
_PLACEHOLDER = re.compile(r"\$\{[^}]*\}|%[sdifjop]")
_ASSERTION = re.compile(r"\b(?:assert\w*|expect|require\.\w+|t\.(?:Error|Fatal)\w*)\b[.!( ][^\n;]*")
_LOOSE = re.compile(r"\bassert\(|\.ok\(|assertTrue|toBe(?:Truthy|Defined|Greater|Less)|NotNull|not\w*Equal")
_ALWAYS_TRUE = re.compile(r"\((true|1)\)|\(([\w'\"]+), *\2\)|\|\| *true")
_LITERAL = re.compile(r"""(['"`])((?:\\.|(?!\1).)*)\1|\b(\d+(?:\.\d+)?)\b""")
_COMMENT = re.compile(r"""((['"`])(?:\\.|(?!\2).)*\2)|//[^\n]*|/\*(?s:.*?)\*/""")
_WORD = re.compile(r"[A-Za-z_$][\w$]*")
_TESTING_WORDS = re.compile(r"assert|expect|to[A-Z]|\w*[eE]qual|ok$|throws$|describe$|function$|if$|for$|of$")
_ESCAPES = {"returns early": r"\breturn\s*[;\n}]", "catches its own failure": r"\bcatch\s*[({]"}


def outline_by_pattern(file: str, text: str) -> list[Outline]:
    """For languages other than Python. A test is taken to reach up to the next test or group."""
    text = _COMMENT.sub(lambda match: match[1] or "\n" * match[0].count("\n"), text)
    starts = list(_TEST_START.finditer(text))
    groups = list(_GROUP_START.finditer(text))
    ends = sorted([*(match.start() for match in (*starts, *groups)), len(text)])
    outlines = []
    for start in starts:
        body = text[start.end() : ends[bisect_right(ends, start.start())]]
        title = start["title"] or start["go"] or start["annotated"]
        outlines.append(
            Outline(
                file=file,
                name="::".join([*_groups_around(start, groups), title]),
                line=text.count("\n", 0, start.start()) + 1,
                body=re.sub(r"[\s;]", "", body).replace('"', "'"),
                assertions=tuple(
                    _assertion(a) for a in _ASSERTION.findall(body) if not _ALWAYS_TRUE.search(a)
                ),
                names=_words(body),
                calls=_calls(body),
                literals=literals_by_pattern(body),
                escapes=frozenset(name for name, pattern in _ESCAPES.items() if re.search(pattern, body)),
            )
        )
    return outlines


def literals_by_pattern(text: str) -> frozenset[str]:
    return frozenset(string or number for _, string, number in _LITERAL.findall(text))


def _groups_around(test: re.Match[str], groups: list[re.Match[str]]) -> list[str]:
    """Tsuccessor titles, outermost first, judging by indentation."""
    depth = test.start() - test.string.rfind("\n", 0, test.start()) - 1
    titles = []
    for group in reversed(groups):
        if group.start() < test.start() and len(group["indent"]) < depth:
            depth = len(group["indent"])
            titles.append(group["title"])
    return titles[::-1]


def _assertion(text: str) -> Assertion:
    strength = LOOSE if _LOOSE.search(text) and "==" not in text else EXACT
    plain = re.sub(r"\s", "", text).replace('"', "'")
    return Assertion(plain, " ".join(sorted(_calls(text))), strength, _words(text), literals_by_pattern(text))


def _words(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(_LITERAL.sub("", text)))


def _calls(text: str) -> frozenset[str]:
    return frozenset(name for name in re.findall(r"([\w$]+)\(", text) if not _TESTING_WORDS.match(name))
