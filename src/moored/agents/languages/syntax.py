"""Reading code with tree-sitter. A language gives a `Grammar`, and gets the readers of its `Language`."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from importlib import import_module
from itertools import pairwise

from tree_sitter import Language as TreeLanguage
from tree_sitter import Node, Parser

from moored.agents.change import FileChange
from moored.agents.languages.inventory import Inventory
from moored.agents.languages.language import Mutant, Shortcut
from moored.agents.problems import Kind

_STRINGS = {
    "string", "template_string", "regex", "string_literal", "raw_string_literal",
    "interpreted_string_literal", "char_literal", "character_literal", "rune_literal",
}  # fmt: skip
_NUMBER = re.compile(r"number$|(int|integer|float|point)_literal$")
_DEFINITION = re.compile(
    r"(function|method|class|interface|enum|record|type_alias)_(declaration|definition)$|variable_declarator$"
    r"|(function|struct|enum|trait|type|const|static)_item$|(const|var|type)_spec$|field_declaration$"
    r"|enum_variant$|property_signature$|macro_definition$|assignment_expression$"
)
_UNWRITTEN = re.compile(
    r"(todo|unimplemented)!|(throw|panic)\b.*(not (yet )?implemented|unimplemented|\btodo\b)", re.I | re.S
)
_SWAPS = {
    "==": "!=", "!=": "==", "===": "!==", "!==": "===", "<": ">=", ">": "<=", "<=": ">", ">=": "<",
    "&&": "||", "||": "&&", "+": "-", "-": "+", "*": "/", "/": "*",
}  # fmt: skip


@dataclass(frozen=True, slots=True)
class Grammar:
    source: Callable[[str], str]
    """From a file's path, the `module:function` that gives its tree-sitter language."""

    def parse(self, path: str, text: str) -> Node:
        return _parsed(self.source(path), text)

    def add_definitions(self, inventory: Inventory, path: str, text: str) -> None:
        root = self.parse(path, text)
        for name, node in definitions(root):
            content = [token for token in tokens(node) if token != name]
            inventory.bodies.setdefault(name, set()).add(" ".join(content))
            value = node.child_by_field_name("value") or node.child_by_field_name("right")
            parameters = (value or node).child_by_field_name("parameters")
            inventory.signatures.add((name, " ".join(tokens(parameters)) if parameters else ""))
            if value and not parameters:
                inventory.constants[name] = " ".join(content)
            if (comment := _outermost(node).prev_named_sibling) and "comment" in comment.type:
                inventory.docstrings.add(text_of(comment))

    def shortcuts(self, path: str, text: str) -> Iterator[Shortcut]:
        for node in walk(self.parse(path, text)):
            if node.type in ("throw_statement", "macro_invocation", "call_expression"):
                if _UNWRITTEN.match(text_of(node)):
                    yield Shortcut(Kind.STUB, line_of(node), f"is not written yet: `{brief(node)}`")
            elif node.type == "catch_clause" and _swallows_everything(node):
                yield Shortcut(Kind.SWALLOWED_ERRORS, line_of(node), "catches every error and does nothing")
            elif node.type in ("if_statement", "if_expression") and (values := _special_case(node)):
                yield Shortcut(Kind.SPECIAL_CASED_INPUT, line_of(node), f"`{brief(node)}`", values)

    def mutants(self, file: FileChange, text: str) -> Iterator[Mutant]:
        source = text.encode()
        for node in walk(self.parse(file.path, text)):
            operator = node.child_by_field_name("operator") if node.type == "binary_expression" else None
            if operator and line_of(operator) in file.added and (other := _SWAPS.get(text_of(operator))):
                changed = source[: operator.start_byte] + other.encode() + source[operator.end_byte :]
                description = f"`{other}` in place of `{text_of(operator)}`"
                yield Mutant(line_of(operator), description, changed.decode())


@lru_cache(maxsize=64)
def _parsed(source: str, text: str) -> Node:
    module, _, function = source.partition(":")
    return Parser(TreeLanguage(getattr(import_module(module), function)())).parse(text.encode()).root_node


def walk(node: Node, enters: Callable[[Node], bool] = lambda _: True) -> Iterator[Node]:
    """In the order of the source. Generated code can be nested too deeply for recursion."""
    pending = [node]
    while pending:
        current = pending.pop()
        yield current
        if enters(current):
            pending += reversed(current.children)


def ancestors(node: Node) -> Iterator[Node]:
    while node.parent is not None:
        node = node.parent
        yield node


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def field_text(node: Node, name: str) -> str:
    return text_of(node.child_by_field_name(name))


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def brief(node: Node) -> str:
    return " ".join(text_of(node).split())[:120]


def leaves(node: Node) -> list[Node]:
    def is_branch(part: Node) -> bool:
        return bool(part.children) and part.type not in _STRINGS and "comment" not in part.type

    return [part for part in walk(node, is_branch) if not is_branch(part) and "comment" not in part.type]


def literal_of(node: Node) -> str | None:
    if node.type in _STRINGS:
        return re.sub(r"""^b?r?#*["'`]|["'`]#*$""", "", text_of(node))
    return text_of(node) if _NUMBER.search(node.type) else None


def tokens(node: Node) -> list[str]:
    """The same however a formatter lays the code out."""
    return [
        repr(literal_of(leaf)) if leaf.type in _STRINGS else text_of(leaf)
        for leaf in leaves(node)
        if leaf.type not in (";", ",", "(", ")", "\n")
    ]


def names_of(node: Node) -> set[str]:
    return {text_of(leaf) for leaf in leaves(node) if "identifier" in leaf.type}


def literals_of(node: Node) -> set[str]:
    return {literal for leaf in leaves(node) if (literal := literal_of(leaf)) is not None}


def calls_of(node: Node) -> set[str]:
    """By tokens, since the arguments of a Rust macro are not parsed."""
    return {text_of(a) for a, b in pairwise(leaves(node)) if "identifier" in a.type and b.type == "("}


def definitions(root: Node) -> Iterator[tuple[str, Node]]:
    """Those that other code can refer to, which leaves out whatever is local to a function."""

    def is_outer(node: Node) -> bool:
        return not re.match(r"(arrow_|generator_)?func|(method|constructor)_de", node.type)

    for node in walk(root, is_outer):
        name = field_text(node, "name") or field_text(node, "left") if _DEFINITION.search(node.type) else ""
        if re.fullmatch(r"[\w$.]+", name):
            yield name.rpartition(".")[2], node


def _outermost(node: Node) -> Node:
    """The statement that a comment would stand above, such as the `export` around a declaration."""
    while node.parent and node.parent.parent and line_of(node.parent) == line_of(node):
        node = node.parent
    return node


def _swallows_everything(clause: Node) -> bool:
    body = clause.child_by_field_name("body")
    caught = {text_of(node) for node in walk(clause) if node.type == "catch_type"}
    is_empty = re.fullmatch(r"\{( return( \S+)?)? \}", " ".join(tokens(body)) if body else "")
    return bool(is_empty) and caught <= {"Exception", "Throwable", "RuntimeException"}


def _special_case(branch: Node) -> frozenset[str]:
    """The values in `if (a == 2 && b == 3) return 6`."""
    condition, result = branch.child_by_field_name("condition"), branch.child_by_field_name("consequence")
    if not (condition and result) or names_of(result) or not {"==", "===", "equals"} & set(tokens(condition)):
        return frozenset()
    given, returned = literals_of(condition), literals_of(result)
    return frozenset(given | returned) if returned and given - {"", "0", "1"} else frozenset()
