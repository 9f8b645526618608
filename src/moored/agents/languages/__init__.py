"""The registry of programming languages. Each is imported on first use, so that an idle hook loads none."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from moored.agents.languages.language import Language, LintTool, SuiteTool

# By the module in this package that defines `LANGUAGE`, the endings of its files.
SUFFIXES = {
    "python.language": "py pyi",
    "javascript.language": "js jsx mjs cjs ts tsx mts cts vue svelte",
    "go": "go",
    "rust": "rs",
    "java": "java kt kts scala groovy",
    "other": "rb php cs swift c cc cpp h hpp sh",
}
_MODULES = {f".{suffix}": module for module, suffixes in SUFFIXES.items() for suffix in suffixes.split()}


def is_code(path: str) -> bool:
    return _suffix(path) in _MODULES


def language_of(path: str) -> "Language":
    """A file of no known language is read by the patterns that suit most."""
    return _loaded(_MODULES.get(_suffix(path), "other"))


def all_languages() -> "list[Language]":
    return list(map(_loaded, SUFFIXES))


@cache
def tool_named(name: str) -> "SuiteTool | LintTool | None":
    return next((tools[name] for module in SUFFIXES if name in (tools := _loaded(module).tools)), None)


def _suffix(path: str) -> str:
    return path[path.rfind(".") :]


@cache
def _loaded(module: str) -> "Language":
    language: Language = import_module(f"{__name__}.{module}").LANGUAGE
    return language
