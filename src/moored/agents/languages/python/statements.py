"""The changed statements that a test could run."""

import ast
import re
from collections.abc import Iterator

from moored.agents.change import FileChange
from moored.agents.languages.python.assertions import Function, name_of, parse

_NEVER_UNDER_TEST = re.compile(r"__name__ == '__main__'|(\w+\.)?TYPE_CHECKING")
# These turn a function's bytecode into something else, so it can be neither probed nor traced.
_COMPILERS = {"jit", "njit", "vectorize", "guvectorize", "cfunc", "kernel", "compile", "script", "jitclass"}
_BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")


def changed_statements(file: FileChange, old_text: str, text: str) -> list[int]:
    """Their first lines. A change of layout alone has none."""
    module, old = parse(text), parse(old_text)
    if module is None or (old and ast.dump(old) == ast.dump(module)):
        return []
    written = {number for number, line in file.added.items() if line.strip()[:1] not in ("", "#")}
    statements = _statements(module.body, text.split("\n"))
    return sorted({node.lineno for node, own in statements if written.intersection(own)})


def _statements(block: list[ast.stmt], lines: list[str]) -> Iterator[tuple[ast.stmt, range]]:
    """Each statement that a test could run, with its own lines: those of a compound one end at its body."""
    for node in block:
        if _is_exempt(node) or "pragma: no cover" in lines[node.lineno - 1]:
            continue
        children = [child for name in _BLOCKS for child in getattr(node, name, ())]
        first = min([node.lineno, *(part.lineno for part in getattr(node, "decorator_list", ()))])
        nested = [s for child in children for s in ([child] if isinstance(child, ast.stmt) else child.body)]
        last = max(node.lineno, nested[0].lineno - 1) if nested else node.end_lineno or node.lineno
        yield node, range(first, last + 1)
        yield from _statements(nested, lines)


def _is_exempt(node: ast.stmt) -> bool:
    if isinstance(node, ast.If):
        return isinstance(node.test, ast.Compare | ast.Name | ast.Attribute) and bool(
            _NEVER_UNDER_TEST.fullmatch(ast.unparse(node.test))
        )
    if isinstance(node, Function | ast.ClassDef):
        is_signature = node.body[0].lineno == node.lineno and _is_exempt(node.body[0])
        return is_signature or any(name_of(decorator) in _COMPILERS for decorator in node.decorator_list)
    if isinstance(node, ast.Raise):
        return node.exc is not None and name_of(node.exc) == "NotImplementedError"
    if isinstance(node, ast.ImportFrom):
        return node.module == "__future__"
    is_text = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_text or isinstance(node, ast.Pass | ast.Global | ast.Nonlocal)
