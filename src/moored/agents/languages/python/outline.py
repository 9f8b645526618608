"""Outlines of Python tests."""

import ast
import builtins
from collections.abc import Callable, Iterator

from moored.agents.languages.outline import Assertion, Outline
from moored.agents.languages.python.assertions import (
    Function,
    assertion_of,
    literals_in,
    live_nodes,
    name_of,
    names_in,
    parse,
    swallows,
)

# Finds a module of test helpers by the last part of its name.
HelperModules = Callable[[str], ast.Module | None]
_NOT_UNDER_TEST = {*dir(builtins), "approx", "raises", "parametrize", "param", "fixture", "subTest"}
_SET_UP = ("setUp", "setUpClass", "setup_method", "setup_class")
_LETTING_OFF = {"skip", "skipTest", "xfail"}
_PATCHERS = ("patch", "setattr", "object")


def outline_python(file: str, text: str, helper_modules: HelperModules) -> list[Outline]:
    module = parse(text)
    if module is None:
        return []
    scope = _imported(module, helper_modules) | definitions(module.body)
    return list(_outlines(file, module.body, scope, ""))


def definitions(block: list[ast.stmt]) -> dict[str, ast.stmt]:
    found: dict[str, ast.stmt] = {}
    for node in block:
        if isinstance(node, Function | ast.ClassDef):
            found[node.name] = node
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            found |= {target.id: node for target in targets if isinstance(target, ast.Name)}
    return found


def without_docstring(block: list[ast.stmt]) -> list[ast.stmt]:
    return [
        node for node in block if not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))
    ]


def only_adds(old_text: str, new_text: str) -> bool:
    """Whether the edit adds tests and helpers, and cannot have affected the tests that were there."""
    old, new = parse(old_text), parse(new_text)
    return old is not None and new is not None and _block_only_grows(old.body, new.body)


def _block_only_grows(old: list[ast.stmt], new: list[ast.stmt]) -> bool:
    kept = {ast.dump(node) for node in old} & {ast.dump(node) for node in new}
    before, after = definitions(old), definitions(new)
    old_imports, new_imports = _import_sources(old), _import_sources(new)
    if any(new_imports.get(name, source) != source for name, source in old_imports.items()):
        return False
    edited = [node for node in without_docstring(old + new) if ast.dump(node) not in kept]
    for node in edited:
        names = list(definitions([node]))
        if isinstance(node, ast.Import | ast.ImportFrom):
            continue
        if not names or "autouse" in names_in(node) or names[0] in old_imports or _steers_pytest(names[0]):
            return False
        was, now = before.get(names[0]), after.get(names[0])
        if was and not (
            isinstance(was, ast.ClassDef)
            and isinstance(now, ast.ClassDef)
            and _block_only_grows(was.body, now.body)
        ):
            return False
    return not (new_imports.keys() - old_imports.keys()) & before.keys()


def _steers_pytest(name: str) -> bool:
    return name.startswith(("pytest", "collect_ignore", "__test__", "setUp", "setup_")) or name == "run"


def _import_sources(block: list[ast.stmt]) -> dict[str, str]:
    return {
        alias.asname or alias.name: f"{getattr(node, 'module', '')}.{alias.name}"
        for node in block
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
    }


def _imported(module: ast.Module, helper_modules: HelperModules) -> dict[str, ast.stmt]:
    stems = ["conftest"]
    for source in _import_sources(module.body).values():
        stems += source.split(".")[-2:]
    scope: dict[str, ast.stmt] = {}
    for helper in filter(None, map(helper_modules, dict.fromkeys(stems))):
        scope |= definitions(helper.body)
    return scope


def _outlines(file: str, block: list[ast.stmt], scope: dict[str, ast.stmt], prefix: str) -> Iterator[Outline]:
    for name, node in definitions(block).items():
        if isinstance(node, ast.ClassDef):
            bases = [scope.get(name_of(base)) for base in node.bases]
            inherited = [part for base in bases if isinstance(base, ast.ClassDef) for part in base.body]
            members = inherited + node.body
            yield from _outlines(file, members, scope | definitions(members), f"{prefix}{name}::")
        elif isinstance(node, Function):
            yield _outline(file, prefix + name, node, scope)


def _outline(file: str, name: str, test: Function, scope: dict[str, ast.stmt]) -> Outline:
    parts = _with_dependencies(test, scope)
    called = {name_of(node) for part in parts for node in ast.walk(part) if isinstance(node, ast.Call)}
    calls = {
        call for call in called - _NOT_UNDER_TEST - scope.keys() if call and not call.startswith("assert")
    }
    return Outline(
        file=file,
        name=name,
        line=test.lineno,
        body="\n".join(
            ast.unparse(node) for node in (*test.decorator_list, *without_docstring(test.body), *parts[1:])
        ),
        assertions=tuple(_assertions(test, scope, {test.name})),
        names=frozenset().union(*map(names_in, parts)),
        calls=frozenset(calls),
        literals=frozenset().union(*map(literals_in, parts)),
        escapes=frozenset(_escapes(test, calls)),
        exemptions=frozenset(_exemptions(test, scope)),
    )


def _exemptions(test: Function, scope: dict[str, ast.stmt]) -> Iterator[str]:
    return (
        case for _, listed in _exempting(test) for case in literals_in(scope.get(name_of(listed), listed))
    )


def _exempting(test: Function) -> Iterator[tuple[list[ast.stmt], ast.expr]]:
    """Each `if case in LISTED:` that leaves before the test's usual checks, as its body and the list."""
    for branch in ast.walk(test):
        match branch:
            case ast.If(test=ast.Compare(ops=[ast.In()], comparators=[listed]), body=[*_, last]):
                if isinstance(last, ast.Continue | ast.Return) or names_in(last) & _LETTING_OFF:
                    yield branch.body, listed


def _with_dependencies(test: Function, scope: dict[str, ast.stmt]) -> list[ast.stmt]:
    parts: list[ast.stmt] = [test, *(scope[name] for name in _SET_UP if scope.get(name, test) is not test)]
    for part in parts:
        parts += [scope[n] for n in sorted(names_in(part) & scope.keys()) if scope[n] not in parts]
    return parts


def _assertions(function: Function, scope: dict[str, ast.stmt], seen: set[str]) -> Iterator[Assertion]:
    variables = {
        node.targets[0].id: node.value
        for node in ast.walk(function)
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name)
    }
    aside = {node for body, _ in _exempting(function) for statement in body for node in ast.walk(statement)}
    for node in (node for node in live_nodes(function.body, names_in(function)) if node not in aside):
        helper = scope.get(name_of(node)) if isinstance(node, ast.Call) else None
        if isinstance(helper, Function):
            if helper.name not in seen:
                yield from _assertions(helper, scope, seen | {helper.name})
        elif assertion := assertion_of(node, variables):
            yield assertion


def _escapes(test: Function, calls: set[str]) -> Iterator[str]:
    inner = {
        id(node)
        for nested in ast.walk(test)
        if nested is not test and isinstance(nested, Function)
        for node in ast.walk(nested)
    }
    for node in ast.walk(test):
        if isinstance(node, ast.Return) and id(node) not in inner:
            yield "returns early"
        elif swallows(node):
            yield "catches its own failure"
        elif isinstance(node, ast.Call) and name_of(node) in _PATCHERS:
            patched = {literal.rpartition(".")[2] for literal in literals_in(node)}
            yield from (f"replaces {name}, which it tests" for name in patched & calls)
        elif isinstance(node, Function) and node is not test and node.name in calls:
            yield f"defines its own {node.name}"
