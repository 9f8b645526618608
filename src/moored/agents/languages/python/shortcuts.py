"""Python that stands in for work: stubs, special cases and swallowed errors."""

import ast
from collections.abc import Iterator

from moored.agents.languages.language import Shortcut
from moored.agents.languages.python.assertions import Function, literals_in, name_of, names_in, parse
from moored.agents.languages.python.outline import without_docstring
from moored.agents.problems import Kind

_ABSTRACT = {"ABC", "ABCMeta", "Protocol", "abstractmethod", "overload", "TYPE_CHECKING"}
_EVERYTHING = {"Exception", "BaseException"}
_ORDINARY = {"", "0", "1", "True", "False"}


def shortcuts(_path: str, text: str) -> Iterator[Shortcut]:
    module = parse(text)
    if module is None:
        return
    yield from _stubs(module.body, is_method=False)
    for node in ast.walk(module):
        if isinstance(node, ast.Call | ast.ExceptHandler) and _swallows_everything(node):
            yield Shortcut(Kind.SWALLOWED_ERRORS, node.lineno, "catches every error and does nothing")
        elif isinstance(node, ast.If | ast.IfExp) and (values := _special_case(node)):
            yield Shortcut(Kind.SPECIAL_CASED_INPUT, node.lineno, f"`if {ast.unparse(node.test)}`", values)


def _stubs(block: list[ast.stmt], *, is_method: bool) -> Iterator[Shortcut]:
    for node in block:
        if isinstance(node, ast.ClassDef):
            marks = {name for part in (*node.bases, *node.keywords) for name in names_in(part)}
            if not marks & _ABSTRACT and not node.name.lstrip("_").startswith(("Base", "Abstract")):
                yield from _stubs(node.body, is_method=True)
        elif isinstance(node, Function) and not _ABSTRACT.intersection(map(name_of, node.decorator_list)):
            body = without_docstring(node.body)
            last = body[-1] if body else node.body[-1]
            if isinstance(last, ast.Raise) and last.exc and name_of(last.exc) == "NotImplementedError":
                yield Shortcut(Kind.STUB, last.lineno, f"{node.name} raises NotImplementedError")
            # An empty method is often a hook for subclasses, and a decorated function a command group.
            elif not (is_method or node.decorator_list) and all(isinstance(s, ast.Pass) for s in body):
                yield Shortcut(Kind.STUB, last.lineno, f"{node.name} does nothing")


def _swallows_everything(node: ast.Call | ast.ExceptHandler) -> bool:
    if isinstance(node, ast.Call):
        return name_of(node) == "suppress" and bool(names_in(node) & _EVERYTHING)
    if node.type and not names_in(node.type) & _EVERYTHING:
        return False
    parts = (part for statement in node.body for part in ast.walk(statement))
    return not any(isinstance(part, ast.Raise | ast.Call) or name_of(part) == node.name for part in parts)


def _special_case(branch: ast.If | ast.IfExp) -> frozenset[str]:
    """The values in `if a == 2 and b == 3: return 6`."""
    result = branch.body if isinstance(branch, ast.IfExp) else branch.body[0]
    is_equality = any(isinstance(part, ast.Eq | ast.In) for part in ast.walk(branch.test))
    if not is_equality or not isinstance(result, ast.Return | ast.expr) or names_in(result):
        return frozenset()
    given, returned = literals_in(branch.test), literals_in(result)
    return frozenset(given | returned) - {"True", "False"} if returned and given - _ORDINARY else frozenset()
