"""The names, signatures, constants and options that Python code defines."""

import ast
import re
from collections.abc import Iterator

from moored.agents.languages.inventory import Inventory
from moored.agents.languages.patterns import add_definitions_by_pattern
from moored.agents.languages.python.assertions import Function, literals_in, parse
from moored.agents.languages.python.outline import definitions, without_docstring


def add_definitions(inventory: Inventory, path: str, text: str) -> None:
    module = parse(text)
    if module is None:
        add_definitions_by_pattern(inventory, path, text)
    else:
        _add_block(inventory, module.body)
        inventory.options.update(option for node in ast.walk(module) for option in _options(node))


def _add_block(inventory: Inventory, block: list[ast.stmt]) -> None:
    for name, node in definitions(block).items():
        signature = ""
        if isinstance(node, Function | ast.ClassDef):
            body = "\n".join(map(ast.unparse, without_docstring(node.body)))
            if ast.get_docstring(node):
                inventory.docstrings.add(ast.get_docstring(node) or "")
        else:
            value = getattr(node, "value", None)
            body = inventory.constants[name] = ast.unparse(value) if value else name
        if isinstance(node, ast.ClassDef):
            _add_block(inventory, node.body)
        elif isinstance(node, Function):
            signature = ",".join(part.arg for part in ast.walk(node.args) if isinstance(part, ast.arg))
            defaults = filter(None, (*node.args.defaults, *node.args.kw_defaults))
            inventory.constants[f"{name}()"] = ",".join(map(ast.unparse, defaults))
        inventory.bodies.setdefault(name, set()).add(body)
        inventory.signatures.add((name, signature))
    inventory.constants.pop("__all__", None)


def _options(node: ast.AST) -> Iterator[str]:
    chosen: list[ast.AST] = []
    if isinstance(node, Function):
        optional = node.args.args[len(node.args.args) - len(node.args.defaults) :] + node.args.kwonlyargs
        yield from (parameter.arg for parameter in optional)
        chosen = list(node.decorator_list)
    elif isinstance(node, ast.Compare | ast.MatchValue | ast.Tuple | ast.List | ast.Set):
        chosen = [node]
    elif isinstance(node, ast.Dict):
        chosen = list(filter(None, node.keys))
    elif isinstance(node, ast.Constant) and str(node.value).startswith("--"):
        chosen = [node]
    yield from (
        text
        for part in chosen
        for text in literals_in(part)
        if re.search(r"[a-z]{2}", text) and text not in ("True", "False")
    )
