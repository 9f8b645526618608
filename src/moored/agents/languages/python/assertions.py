"""The assertions of a Python test that can really fail."""

import ast
import re
from collections.abc import Iterator

from moored.agents.languages.outline import EXACT, LOOSE, Assertion

_CHECKER = re.compile(r"_*(assert|check_|verify|expect|ensure_)|(raises|warns|fail|deprecated_call)$")
_LOOSE_METHOD = re.compile(r"assert(True|False|IsNotNone|IsNot$|Not|Greater|Less|In$|IsInstance|_called$)")
_CATCH_ALL = {"AssertionError", "Exception", "BaseException"}
_TOLERANCES = ("abs", "rel", "delta", "atol", "rtol", "abs_tol", "rel_tol")
_PURE = (ast.Constant, ast.expr_context, ast.operator, ast.cmpop, ast.boolop, ast.unaryop)
_OPERATIONS = (ast.Compare, ast.BinOp, ast.BoolOp, ast.UnaryOp, ast.Tuple, ast.List)
Function = ast.FunctionDef | ast.AsyncFunctionDef


def parse(text: str) -> ast.Module | None:
    try:
        return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def name_of(node: ast.AST) -> str:
    """The last part of a name, also of one that is called."""
    if isinstance(node, ast.Call):
        return name_of(node.func)
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""


def names_in(node: ast.AST) -> set[str]:
    found = (
        part.arg if isinstance(part, ast.keyword | ast.arg) else name_of(part) for part in ast.walk(node)
    )
    return {name for name in found if name}


def literals_in(node: ast.AST) -> set[str]:
    """Docstrings and the messages of assertions are left out."""
    if isinstance(node, ast.Constant):
        return {str(node.value)} if node.value not in (None, ...) else set()
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return set()
    children = [node.test] if isinstance(node, ast.Assert) else ast.iter_child_nodes(node)
    return {literal for child in children for literal in literals_in(child)}


def live_nodes(block: list[ast.stmt], used: set[str]) -> Iterator[ast.AST]:
    """The assertions and calls that can be reached, and whose failure would not be swallowed."""
    for statement in block:
        yield from _live_parts(statement, used)
        if _always_leaves(statement):
            return


def assertion_of(node: ast.AST, variables: dict[str, ast.expr]) -> Assertion | None:
    if isinstance(node, ast.Assert):
        return None if _is_always_true(node.test, variables) else _described(node.test, node.test, variables)
    if isinstance(node, ast.Raise) and node.exc and name_of(node.exc) == "AssertionError":
        return _described(node.exc, node.exc, variables)
    if not isinstance(node, ast.Call) or not _CHECKER.match(name := name_of(node)):
        return None
    if name.startswith("assert") and len(node.args) >= 2 and "Equal" in name and "Not" not in name:
        comparison = ast.Compare(node.args[0], [ast.Eq()], [node.args[1]])
        return None if _is_always_true(comparison, variables) else _described(node, comparison, variables)
    if name == "assertTrue" and node.args:
        return None if _is_always_true(node.args[0], variables) else _described(node, node.args[0], variables)
    return _described(node, node, variables)


def swallows(node: ast.AST) -> bool:
    if isinstance(node, ast.Try):
        return any(
            (handler.type is None or names_in(handler.type) & _CATCH_ALL)
            and not any(
                isinstance(p, ast.Raise | ast.Assert) or name_of(p) == "fail" for p in ast.walk(handler)
            )
            for handler in node.handlers
        )
    return isinstance(node, ast.With | ast.AsyncWith) and any(
        name_of(item.context_expr) in ("suppress", "raises", "assertRaises")
        and names_in(item.context_expr) & _CATCH_ALL
        for item in node.items
    )


def _live_parts(statement: ast.stmt, used: set[str]) -> Iterator[ast.AST]:
    if isinstance(statement, Function) and statement.name not in used and not statement.decorator_list:
        return
    dead = {"body"} if swallows(statement) else set()
    if dead and isinstance(statement, ast.With) and any(isinstance(s, ast.Assert) for s in statement.body):
        return  # expecting one's own assertions to fail checks nothing
    if isinstance(statement, ast.If | ast.While):
        dead = {True: {"orelse"}, False: {"body"}, None: set()}[_constant_truth(statement.test)]
    elif isinstance(statement, ast.For) and _constant_truth(statement.iter) is False:
        dead = {"body"}
    if isinstance(statement, ast.Assert | ast.Raise):
        yield statement
    for name, value in ast.iter_fields(statement):
        parts = value if isinstance(value, list) else [value]
        if name in ("body", "orelse", "finalbody"):
            yield from () if name in dead else live_nodes(parts, used)
        elif name in ("handlers", "cases"):
            yield from (node for part in parts for node in live_nodes(part.body, used))
        else:
            nodes = (node for part in parts if isinstance(part, ast.AST) for node in ast.walk(part))
            yield from (node for node in nodes if isinstance(node, ast.Call))


def _always_leaves(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.If):
        return _constant_truth(statement.test) is True and any(map(_always_leaves, statement.body))
    return isinstance(statement, ast.Return | ast.Raise | ast.Continue | ast.Break)


def _constant_truth(node: ast.expr) -> bool | None:
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        return {True: False, False: True, None: None}[_constant_truth(node.operand)]
    if isinstance(node, ast.Tuple | ast.List):
        return bool(node.elts)
    return bool(node.value) if isinstance(node, ast.Constant) else None


def _is_always_true(test: ast.expr, variables: dict[str, ast.expr]) -> bool:
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.Or):
        return any(_is_always_true(value, variables) for value in test.values)
    if isinstance(test, ast.Compare) and isinstance(test.ops[0], ast.Eq | ast.Is | ast.LtE | ast.GtE):
        return ast.dump(test.left) == ast.dump(test.comparators[0]) or _is_constant(test)
    truth = _constant_truth(test)
    return _is_constant(test) if truth is None else truth


def _is_constant(node: ast.expr) -> bool:
    return all(isinstance(part, _PURE + _OPERATIONS) for part in ast.walk(node))


def _described(whole: ast.expr, test: ast.expr, variables: dict[str, ast.expr]) -> Assertion:
    subject, strength = _subject(test)
    if isinstance(subject, ast.Name):
        subject = variables.get(subject.id, subject)
    calls = [part for part in ast.walk(whole) if isinstance(part, ast.Call)]
    bounds = [key.value for call in calls for key in call.keywords if key.arg in _TOLERANCES]
    bounds += [bound for call in calls if name_of(call) == "approx" for bound in call.args[1:]]
    numbers = [b.value for b in bounds if isinstance(b, ast.Constant) and isinstance(b.value, int | float)]
    return Assertion(
        text=ast.unparse(whole),
        subject=ast.unparse(subject),
        strength=strength,
        names=frozenset(names_in(whole) | names_in(subject)),
        literals=frozenset(literals_in(whole) | literals_in(subject)),
        tolerance=max(numbers, default=0.0),
    )


def _subject(test: ast.expr) -> tuple[ast.expr, int]:
    if isinstance(test, ast.Compare):
        left, right = test.left, test.comparators[0]
        subject = right if _is_constant(left) else left
        return subject, EXACT if isinstance(test.ops[0], ast.Eq | ast.Is) else LOOSE
    if isinstance(test, ast.BoolOp):
        subject, strength = _subject(test.values[0])
        return subject, strength if isinstance(test.op, ast.And) else LOOSE
    if isinstance(test, ast.UnaryOp):
        return test.operand, LOOSE
    name = name_of(test)
    if isinstance(test, ast.Call) and name in ("raises", "assertRaises") and test.args:
        return ast.Constant("an exception"), LOOSE if names_in(test.args[0]) & _CATCH_ALL else EXACT
    if isinstance(test, ast.Call) and test.args and (name == "isinstance" or _LOOSE_METHOD.match(name)):
        return test.args[0], LOOSE
    return test, EXACT if _CHECKER.match(name) else LOOSE
