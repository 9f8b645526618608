"""Reads code by patterns, for a language that has no parser here."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from moored.agents.languages.inventory import Inventory
from moored.agents.languages.outline import EXACT, LOOSE, Assertion, Outline

_DEFINITION = re.compile(
    r"\b(?:function\*?|class|const|let|var|func|fn|struct|def|fun)\s+(?:\([^)]*\)\s*)?([\w$]+)(.*)"
    r"|^\s*(?:\w+\s+)*([\w$]+)(\([^)]*\)\s*\{.*)"
)
_TEST_START = re.compile(
    r"""(?<![\w.])(?:x?it|x?test|specify)(?:\.\w+)*\s*\(?\s*(?P<quote>['"`])(?P<title>.+?)(?<!\\)(?P=quote)"""
    r"|@Test\b[^{]*?\b(?:void|fun) (?P<annotated>\w+)\("
)
_GROUP_START = re.compile(
    r"""^(?P<indent>[ \t]*)x?(?:describe|suite|context)(?:\.\w+)*\s*\(?\s*"""
    r"""(?P<quote>['"`])(?P<title>.+?)(?<!\\)(?P=quote)""",
    re.M,
)
_ASSERTION = re.compile(r"\b(?:assert\w*|expect)\b[.!( ][^\n;]*")
_LOOSE = re.compile(r"\bassert\(|\.ok\(|assertTrue|toBe(?:Truthy|Defined|Greater|Less)|NotNull|not\w*Equal")
_ALWAYS_TRUE = re.compile(r"\((true|1)\)|\(([\w'\"]+), *\2\)|\|\| *true")
_LITERAL = re.compile(r"""(['"`])((?:\\.|(?!\1).)*)\1|\b(\d+(?:\.\d+)?)\b""")
_COMMENT = re.compile(r"""((['"`])(?:\\.|(?!\2).)*\2)|//[^\n]*|/\*(?s:.*?)\*/""")
_WORD = re.compile(r"[A-Za-z_$][\w$]*")
_TESTING_WORDS = re.compile(r"assert|expect|to[A-Z]|\w*[eE]qual|ok$|throws$|describe$|function$|if$|for$|of$")
_ESCAPES = {"returns early": r"\breturn\s*[;\n}]", "catches its own failure": r"\bcatch\s*[({]"}


def outline_by_pattern(file: str, text: str) -> list[Outline]:
    """A test is taken to reach up to the next test or group."""
    text = _COMMENT.sub(lambda match: match[1] or "\n" * match[0].count("\n"), text)
    starts = list(_TEST_START.finditer(text))
    groups = list(_GROUP_START.finditer(text))
    ends = sorted([*(match.start() for match in (*starts, *groups)), len(text)])
    outlines = []
    for start in starts:
        body = text[start.end() : ends[bisect_right(ends, start.start())]]
        title = start["title"] or start["annotated"]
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
    """Their titles, outermost first, judging by indentation."""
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


def add_definitions_by_pattern(inventory: Inventory, _path: str, text: str) -> None:
    lines = text.split("\n")
    for number, line in enumerate(lines):
        if match := _DEFINITION.search(line):
            name, rest = (group for group in match.groups() if group is not None)
            following = lines[number + 1] if rest.endswith("{") and number + 1 < len(lines) else ""
            # Indented variables are locals, which no test can refer to.
            if not re.match(r"\s+(const|let|var)\b", line):
                inventory.bodies.setdefault(name, set()).add(rest + following)
                inventory.signatures.add((name, rest.partition(")")[0] if "(" in rest else ""))
                if name.isupper():
                    inventory.constants[name] = rest


def comments_by_pattern(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(text.split("\n"), 1):
        if found := re.search(r"(//|/\*|#).*", line):
            yield number, found[0]
