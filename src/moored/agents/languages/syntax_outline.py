"""Outlines of tests, from a tree-sitter syntax tree."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from tree_sitter import Node

from moored.agents.languages.outline import EXACT, LOOSE, Assertion, Outline
from moored.agents.languages.syntax import (
    Grammar,
    ancestors,
    brief,
    calls_of,
    definitions,
    field_text,
    line_of,
    literals_of,
    names_of,
    text_of,
    tokens,
    walk,
)

_CALLS = ("call_expression", "method_invocation", "macro_invocation")
_TESTING_WORD = re.compile(
    r"assert|expect|to[A-Z]|\w*[eE]qual|(ok|throws|describe|it|test|fail|plan|end|Run|Helper|len|Sprintf?)$"
    r"|(Error|Fatal|Log|Skip|Fail)(f|Now)?$"
)
_LOOSE = re.compile(
    r"^assert\b!?\(|\.ok\(|assert(True|False)|toBe(Truthy|Falsy|Defined|Greater|Less|InstanceOf)"
    r"|NotNull|NotNil|[nN]ot\w*Equal|assert_ne|\.not\.|toContain"
)
_CONSTANT_WORDS = {"true", "false", "null", "nil", "undefined", "t"}


@dataclass(frozen=True, slots=True)
class SyntaxOutliner:
    grammar: Grammar
    find_tests: Callable[[str, Node], Iterable[tuple[list[str], Node]]]
    """From a file's path and tree, each test with the names of the groups around it and its own."""
    assertion: str
    """A pattern for the start of a call that can fail a test."""

    def __call__(self, path: str, text: str) -> list[Outline]:
        root = self.grammar.parse(path, text)
        tests = list(self.find_tests(path, root))
        test_nodes = {node for _, node in tests}
        helpers = {
            name: node
            for name, node in definitions(root)
            if node not in test_nodes and not re.search(r"class|require\(", node.type + brief(node))
        }
        return [self._outline(path, names, node, helpers) for names, node in tests]

    def _outline(self, path: str, names: list[str], test: Node, helpers: dict[str, Node]) -> Outline:
        parts, words = [test], set[str]()
        for part in parts:
            used = names_of(part) - words - {names[-1]}
            words |= used
            parts += [helpers[name] for name in sorted(used & helpers.keys())]
        calls = {call for part in parts for call in calls_of(part) if not _TESTING_WORD.match(call)}
        own = [token for token in tokens(test) if token not in (names[-1], repr(names[-1]))]
        checks = [check for part in parts for check in self._checks(part, helpers)]
        return Outline(
            file=path,
            name="::".join(names),
            line=line_of(test),
            body=" ".join([*own, *(token for part in parts[1:] for token in tokens(part))]),
            assertions=tuple(filter(None, (_assertion(check) for check in checks if _can_fail(check)))),
            names=frozenset(words),
            calls=frozenset(calls - helpers.keys() - {names[-1]}),
            literals=frozenset().union(*map(literals_of, parts)) - {names[-1]},
            escapes=frozenset(_escapes(test)),
        )

    def _checks(self, part: Node, helpers: dict[str, Node]) -> Iterator[Node]:
        def is_check(node: Node) -> bool:
            if node.type not in _CALLS or not re.match(self.assertion, text_of(node)[:200]):
                return False
            return (field_text(node, "function") or field_text(node, "name")) not in helpers

        return filter(is_check, walk(part, lambda node: not is_check(node)))


def _can_fail(check: Node) -> bool:
    inner = check
    for outer in ancestors(check):
        if outer.type == "try_statement" and inner == outer.child_by_field_name("body") and _swallows(outer):
            return False
        if inner == outer.child_by_field_name("consequence") and _is_never(outer):
            return False
        earlier = (n for n in outer.named_children if n.end_byte <= inner.start_byte)
        if re.search("block|statement_list", outer.type) and any(map(_is_return, earlier)):
            return False
        inner = outer
    return True


def _is_return(node: Node) -> bool:
    return bool(re.match(rb"return\b", node.text or b""))


def _is_never(branch: Node) -> bool:
    return bool(re.match(r"\(?false\b(?! *\|\|)", field_text(branch, "condition")))


def _swallows(attempt: Node) -> bool:
    """`try { f(); fail() } catch (SomeError e) {}` is how older tests expect an error."""
    return any(
        clause.type == "catch_clause"
        and not re.search(r"throw|assert|expect|fail|\bt\.|done\(", text_of(clause))
        and all(re.search("Throwable|Error", text_of(n)) for n in walk(clause) if n.type == "catch_type")
        for clause in attempt.children
    )


def _assertion(check: Node) -> Assertion | None:
    """None if it is always true."""
    # In Go the check is the condition around the call that reports the failure.
    is_report = re.match(r"(\w+\.)?(Error|Fatal|Fail|fail|panic)", text_of(check))
    branch = next((n for n in ancestors(check) if n.type.startswith("if_")), None) if is_report else None
    node = (branch and branch.child_by_field_name("condition")) or check
    operands = [] if is_report and not branch else _operands(node)
    variable = [operand for operand in operands if _is_variable(operand)]
    text = " ".join(tokens(node))
    is_with_itself = len(operands) == 2 and operands[0] == operands[1] and not _LOOSE.search(text_of(node))
    if (operands and not variable and not is_report) or is_with_itself or re.search(r"\|\| true\b", text):
        return None
    is_loose = _LOOSE.search(text_of(node)) and "==" not in text
    return Assertion(
        text=_normalised(node),
        subject=max(variable, key=lambda operand: operand.count(" "), default=text),
        strength=LOOSE if is_loose else EXACT,
        names=frozenset(names_of(node)),
        literals=frozenset(literals_of(node)),
    )


def _normalised(node: Node) -> str:
    tight = re.sub(r"\s*([().])\s*", r"\1", " ".join(text_of(node).split()))
    return tight.replace(",)", ")").replace('"', "'")


def _operands(node: Node) -> list[str]:
    """The arguments of each call in a chain such as `expect(a).toBe(b)`, or the sides of a comparison."""
    lists = ("arguments", "argument_list", "token_tree")
    groups = [n for n in walk(node, lambda n: n.type not in lists) if n.type in lists]
    operands: list[list[str]] = []
    for group in groups if node.type in _CALLS else [node]:
        operands.append([])
        for child in group.children:
            if child.type in (",", "==", "!=", "===", "!=="):
                operands.append([])
            else:
                operands[-1] += tokens(child)
    return [" ".join(operand) for operand in operands if operand]


def _is_variable(operand: str) -> bool:
    unquoted = re.sub(r"""'(\\.|[^'])*'|"(\\.|[^"])*\"""", "", operand)
    return bool(set(re.findall(r"\b[A-Za-z_]\w*", unquoted)) - _CONSTANT_WORDS) or "${" in operand


def _escapes(test: Node) -> Iterator[str]:
    for node in walk(test):
        if node.type in ("return_statement", "return_expression") and not node.named_children:
            yield "returns early"
        elif node.type == "try_statement" and _swallows(node):
            yield "catches its own failure"
