"""Small faults in changed Python statements, which a test of those statements should notice."""

import ast
import copy
from collections.abc import Iterator

from moored.agents.change import FileChange
from moored.agents.languages.language import Mutant
from moored.agents.languages.python.assertions import Function, name_of, parse

_OPERATORS: dict[type[ast.AST], type[ast.operator]] = {
    ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult, ast.FloorDiv: ast.Mult,
}  # fmt: skip
_COMPARISONS: dict[type[ast.AST], type[ast.cmpop]] = {
    ast.Eq: ast.NotEq, ast.NotEq: ast.Eq, ast.Lt: ast.GtE, ast.GtE: ast.Lt, ast.Gt: ast.LtE, ast.LtE: ast.Gt,
    ast.Is: ast.IsNot, ast.IsNot: ast.Is, ast.In: ast.NotIn, ast.NotIn: ast.In,
}  # fmt: skip
# No test is expected to pin what these say.
_MESSAGES = {"debug", "info", "warning", "warn", "error", "exception", "log", "print", "cast"}


def mutants(file: FileChange, text: str) -> Iterator[Mutant]:
    """Each has the line on which its statement starts."""
    module = parse(text)
    lines = text.encode().split(b"\n")
    functions = [node for node in ast.walk(module) if isinstance(node, Function)] if module else []
    statements = {
        part: None for f in functions for s in f.body for part in ast.walk(s) if isinstance(part, ast.stmt)
    }
    for statement in statements:
        for node, faulty in _faults(statement):
            if node.lineno in file.added and node.end_lineno and node.end_col_offset is not None:
                start = sum(len(line) + 1 for line in lines[: node.lineno - 1]) + node.col_offset
                end = sum(len(line) + 1 for line in lines[: node.end_lineno - 1]) + node.end_col_offset
                source, written = text.encode(), ast.unparse(faulty)
                patch = f"({written})" if isinstance(faulty, ast.expr) else written
                description = f"`{written[:80]}` in place of `{ast.unparse(node)[:80]}`"
                yield Mutant(
                    statement.lineno, description, (source[:start] + patch.encode() + source[end:]).decode()
                )


def _faults(statement: ast.stmt) -> Iterator[tuple[ast.expr | ast.stmt, ast.expr | ast.stmt]]:
    """Each node, with what takes its place."""
    if isinstance(statement, ast.Raise):
        yield statement, ast.Pass()
    if isinstance(statement, Function | ast.Raise | ast.Assert):
        return
    if isinstance(statement, ast.If) and not isinstance(statement.test, ast.Compare):
        yield statement.test, ast.UnaryOp(ast.Not(), statement.test)
    if isinstance(statement, ast.AugAssign) and (swapped := _swapped(statement)):
        yield statement, swapped
    for name, value in ast.iter_fields(statement):
        if isinstance(value, ast.expr) and name != "annotation":
            yield from _faults_within(value)
    if (
        isinstance(statement, ast.Return)
        and statement.value
        and not isinstance(statement.value, ast.Constant)
    ):
        yield statement.value, ast.Constant(None)


def _faults_within(node: ast.expr) -> Iterator[tuple[ast.expr, ast.expr | ast.stmt]]:
    if isinstance(node, ast.JoinedStr) or (isinstance(node, ast.Call) and name_of(node) in _MESSAGES):
        return
    if swapped := _swapped(node):
        yield node, swapped
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.expr):
            yield from _faults_within(child)


def _swapped(node: ast.expr | ast.stmt) -> ast.expr | ast.stmt | None:
    other = copy.copy(node)
    if isinstance(other, ast.BinOp | ast.AugAssign) and type(other.op) in _OPERATORS:
        other.op = _OPERATORS[type(other.op)]()
    elif isinstance(other, ast.Compare):
        other.ops = [_COMPARISONS[type(other.ops[0])](), *other.ops[1:]]
    elif isinstance(other, ast.BoolOp):
        other.op = ast.Or() if isinstance(other.op, ast.And) else ast.And()
    elif isinstance(other, ast.Constant) and isinstance(other.value, int | float):
        other.value = not other.value if isinstance(other.value, bool) else other.value + 1
    else:
        return None
    return other
