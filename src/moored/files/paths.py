"""Dotted paths into JSON, such as `choices.0.text` or `choices[0].text`."""

import re
from typing import Any

_INDEX = re.compile(r"-?[0-9]{1,9}")


def steps_of(path: str) -> list[str]:
    return re.sub(r"\[(-?[0-9]+)\]", r".\1", path).removeprefix("$").removeprefix(".").split(".")


def value_at(value: Any, path: str) -> Any:
    """None where the path leads nowhere."""
    for step in steps_of(path):
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and _INDEX.fullmatch(step) and -len(value) <= int(step) < len(value):
            value = value[int(step)]
        else:
            return None
    return value


def paths_to_text(value: Any, depth: int = 5) -> list[str]:
    """For a message that shows which paths there are."""
    if not isinstance(value, dict | list) or not depth:
        return []
    found = []
    for step, part in value.items() if isinstance(value, dict) else enumerate(value[:2]):
        found += (
            [str(step)] if isinstance(part, str) else [f"{step}.{p}" for p in paths_to_text(part, depth - 1)]
        )
    return found
