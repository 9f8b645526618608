"""Lists and objects that were written into a cell as text, in JSON or as Python and NumPy print them."""

import ast
import json
import re
import warnings
from contextlib import suppress
from typing import Any

from moored.files.structured import checked

_QUOTED = r"""(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')"""
# NumPy prints a list without commas.
LIST_OF_TEXTS = re.compile(rf"\[\s*+(?:{_QUOTED}\s*+,?\s*+)*+\]", re.DOTALL)
_MAX_LITERAL = 100_000


def literal(value: Any) -> Any:
    """The list or object that a cell spells. Anything else comes back unchanged."""
    if not isinstance(value, str) or len(text := value.strip()) > _MAX_LITERAL:
        return value
    if not text.startswith(("[", "{", "array([")):
        return value
    with suppress(ValueError, RecursionError):
        return checked(json.loads(text, parse_int=str, parse_float=str), "A cell")
    if LIST_OF_TEXTS.fullmatch(text):
        text = f"[{','.join(re.findall(_QUOTED, text, re.DOTALL))}]"
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about the backslashes of LaTeX
        tree = _WithoutNumPy().visit(ast.parse(text, mode="eval"))
        if isinstance(parsed := ast.literal_eval(tree), list | dict):
            return checked(parsed, "A cell")
    return value


class _WithoutNumPy(ast.NodeTransformer):
    """`array([1], dtype=object)` becomes `[1]`, and `np.int64(1)` becomes `1`. Nothing is run."""

    def visit_Call(self, node: ast.Call) -> Any:
        is_numpy = re.fullmatch(r"array|np\.\w+", ast.unparse(node.func))
        return self.visit(node.args[0]) if is_numpy and len(node.args) == 1 else node
