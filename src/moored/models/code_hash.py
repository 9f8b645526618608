"""A hash of what a Python chatbot will do: its code, and the values that the code can reach.

Two bots may share a name: closures of one factory, objects of one class, or a function before and after an
edit. Comments, line numbers and memory addresses do not count, so one bot has one hash in every process.
"""

import hashlib
import logging
import sys
import sysconfig
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal
from enum import Enum
from functools import cache, partial
from pathlib import PurePath
from re import Pattern
from types import BuiltinMethodType, CellType, CodeType, FunctionType, MethodType, ModuleType

from moored.models.base import Chatbot

VERSION_ATTRIBUTE = "moored_version"
"""A bot that has it is known by that alone."""
_MOST_VALUES = 500_000
_PLAIN = (str, bytes, int, float, complex, type(None), PurePath, Enum, Decimal, date, timedelta, range)

_before_use: dict[str, str] = {}


def code_hash(bot: Chatbot) -> str:
    now = _hash_now(bot)
    return _before_use.get(now, now)


def remember_use(bot: Chatbot, before: str | None) -> None:
    """A bot that counts or caches its calls is still the same bot after we have called it."""
    if before:
        _before_use[_hash_now(bot)] = before


def _hash_now(bot: object) -> str:
    digest = hashlib.sha256()
    waiting: deque[object] = deque([getattr(bot, VERSION_ATTRIBUTE, bot)])
    # The values are kept, since the id of one that was freed could come again.
    seen: dict[int, tuple[int, object]] = {}
    while waiting and len(seen) < _MOST_VALUES:
        value = waiting.popleft()
        if isinstance(value, _PLAIN):
            text = hex(value) if type(value) is int else repr(value)
        elif id(value) in seen:
            text = f"as {seen[id(value)][0]}"
        else:
            seen[id(value)] = (len(seen), value)
            parts = list(_parts(value))
            text = f"{type(value).__qualname__} of {len(parts)}"
            waiting += parts
        digest.update(f"{text}\0".encode(errors="backslashreplace"))
    return digest.hexdigest()[:16]


def _parts(value: object) -> Iterator[object]:
    match value:
        case CodeType():
            yield from (value.co_code, *value.co_consts, *value.co_names)
        case FunctionType():
            yield from _function_parts(value)
        case MethodType() | BuiltinMethodType():
            yield from (getattr(value, "__func__", value.__name__), value.__self__)
        case partial():
            yield from (value.func, value.args, value.keywords)
        case staticmethod() | classmethod() | property():
            yield getattr(value, "fget", None) or getattr(value, "__func__", None)
        case CellType():
            with suppress(ValueError):  # not yet assigned
                yield value.cell_contents
        case ModuleType():
            yield value.__name__
        case type():
            yield from _class_parts(value)
        case Pattern():
            yield from (value.pattern, value.flags)
        case _:
            yield from _contents(value)
            yield from _attributes(value)


def _function_parts(function: FunctionType) -> Iterator[object]:
    yield function.__closure__
    yield from (function.__code__, function.__defaults__, function.__kwdefaults__, vars(function))
    if _is_library(function.__code__.co_filename):
        return
    names = sorted(_names_in(function.__code__))
    used = [function.__globals__[name] for name in names if name in function.__globals__]
    # `rules.reply(...)` and `from rules import reply` reach into the user's other modules.
    modules = [each for each in (*used, *map(sys.modules.get, names)) if isinstance(each, ModuleType)]
    yield from used
    for module in modules:
        if _is_own(module.__name__):
            yield from (vars(module)[name] for name in names if name in vars(module))


def _names_in(code: CodeType) -> set[str]:
    nested = (_names_in(each) for each in code.co_consts if isinstance(each, CodeType))
    return set(code.co_names).union(*nested)


def _class_parts(kind: type) -> Iterator[object]:
    yield kind.__qualname__
    if _is_own(kind.__module__):
        yield from kind.__bases__
        for name, member in list(vars(kind).items()):
            if not name.startswith(("__", "_abc_")) or isinstance(member, FunctionType):
                yield from (name, member)


def _contents(value: object) -> Iterator[object]:
    if isinstance(value, dict):
        yield from (part for pair in list(value.items()) for part in pair)
    elif isinstance(value, list | tuple | deque):
        yield from list(value)
    elif isinstance(value, set | frozenset):  # their order differs between processes
        yield from sorted(_hash_now(member) for member in list(value) if isinstance(member, (*_PLAIN, tuple)))
    else:
        with suppress(TypeError, ValueError, BufferError):  # arrays
            view = memoryview(value)  # type: ignore[arg-type]
            yield None if "O" in view.format else hashlib.sha256(view.tobytes()).digest()


def _attributes(value: object) -> Iterator[object]:
    """A library's object counts by its public settings. Its private ones hold connections and clocks."""
    kind = type(value)
    is_own = _is_own(kind.__module__)
    if is_own:
        yield kind
    if isinstance(value, logging.Logger):  # it leads to every logger of the process
        return
    slots = [name for base in kind.__mro__ for name in getattr(base, "__slots__", ())] if is_own else []
    attributes = {name: getattr(value, name, None) for name in slots if not name.startswith("__")}
    with suppress(TypeError):
        attributes |= vars(value)
    for name, attribute in attributes.items():
        is_setting = is_own or name == "__wrapped__" or not str(name).startswith("_")
        if is_setting and not str(name).lower().endswith("api_key"):
            yield from (name, attribute)


def _is_own(module: str) -> bool:
    file = getattr(sys.modules.get(module), "__file__", None)
    return not _is_library(file) if file else module == "__main__" or module not in sys.modules


@cache
def _is_library(file: str) -> bool:
    folders = (sysconfig.get_path("stdlib"), "<frozen")
    return file.startswith(folders) or not {"site-packages", "dist-packages"}.isdisjoint(PurePath(file).parts)
