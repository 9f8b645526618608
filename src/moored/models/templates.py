"""The request that a user describes for a chatbot. What is put into it is data, and is never read again."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from moored.errors import InputError
from moored.models.credentials import VARIABLE

TEXTS = ("prompt", "system", "session")
LISTS = ("messages", "history")
_SLOT = re.compile(rf"{VARIABLE.pattern}|\{{(?P<twice>\{{)? *(?P<name>[A-Za-z_]\w*) *\}}(?(twice)\}})")


def slots_in(template: Any, where: str, allowed: tuple[str, ...]) -> set[str]:
    """The names in braces. A wrong one would reach the chatbot as it stands, so it is an error."""
    names = set()
    for text in _texts(template):
        for slot in _SLOT.finditer(text):
            if (name := slot["name"]) is None:
                continue
            if name not in allowed or slot[0] != f"{{{name}}}":
                known = ", ".join(f"{{{each}}}" for each in allowed)
                raise InputError(f"{where} holds {slot[0]}. Write {known} or ${{VARIABLE}}.")
            if name in LISTS and slot[0] != text:
                raise InputError(f'{where} has text around {slot[0]}, which is a list. Write "{slot[0]}".')
            names.add(name)
    return names


def filled(template: Any, values: Mapping[str, Any], variable: Callable[[str], str]) -> Any:
    """A text that is one slot alone becomes the value itself, such as a list of messages."""
    if isinstance(template, dict):
        return {key: filled(part, values, variable) for key, part in template.items()}
    if isinstance(template, list):
        return [filled(part, values, variable) for part in template]
    if not isinstance(template, str):
        return template

    def value(slot: re.Match[str]) -> Any:
        return values[slot["name"]] if slot["name"] else variable(slot["variable"])

    whole = _SLOT.fullmatch(template)
    return value(whole) if whole else _SLOT.sub(lambda slot: str(value(slot)), template)


def _texts(template: Any) -> Iterator[str]:
    if isinstance(template, str):
        yield template
    elif isinstance(template, dict | list):
        for part in template.values() if isinstance(template, dict) else template:
            yield from _texts(part)
