"""TOML, YAML and JSON documents."""

import json
import re
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from moored.errors import InputError
from moored.files.text import MAX_FILE_BYTES, excerpt, read_text, storable

MAX_DEPTH = 64
MAX_SETTINGS_BYTES = 4 * 2**20
"""For TOML and YAML, which people write by hand and whose parsers are slow."""
_LONG_DOTTED_KEY = re.compile(
    rf"""^[ \t\[]*+(?:(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+){{{MAX_DEPTH}}}""", re.MULTILINE
)
# What text picks up in a chat, a web page or a word processor. It looks right, so it has to be named.
_PASTED = {
    "a Markdown fence. Remove it": re.compile(r"\A\s*+```"),
    "a no-break space. Type a plain one": re.compile(r"^ *+\xa0|[:=]\xa0|\xa0=", re.MULTILINE),
    "a curly quote. Type a straight one": re.compile(r'(?:=|":|\{) *+[“‘]'),
}


def read_document(path: Path) -> Any:
    """The content of a TOML, YAML or JSON file, whichever its extension names."""
    match path.suffix.lower():
        case ".toml":
            document: Any = read_toml(path)
        case ".yaml" | ".yml":
            from moored.files.plain_yaml import parse_yaml

            document = _read(path, parse_yaml, MAX_SETTINGS_BYTES)
        case ".json":
            document = read_json(path)
        case _:
            raise InputError(f"Cannot tell the format of {path}. End its name in .toml, .yaml or .json.")
    if document in (None, {}):
        raise InputError(f"{path} is empty. Fill it in, or name another file.")
    return document


def read_toml(path: Path) -> dict[str, Any]:
    return dict(_read(path, _parse_toml, MAX_SETTINGS_BYTES))


def packaged_toml(path: Path) -> dict[str, Any]:
    """One of moored's own files, which needs none of the checks that a user's does."""
    return tomllib.loads(path.read_text(encoding="utf-8"))


def read_json(path: Path, *, limit: int = MAX_FILE_BYTES) -> Any:
    """None for an empty file."""
    return _read(path, _parse_json, limit)


def check_not_newer(path: Path, found: object, known: int) -> None:
    """Comes before validation, which would blame the file for whatever a later format changes."""
    if isinstance(found, int) and found > known:
        raise InputError(
            f"{path} has format {found}, and this moored reads up to format {known}. Upgrade moored."
        )


def checked(value: Any, source: object, depth: int = 0) -> Any:
    """`value` with storable text, refused if it is nested beyond the limit."""
    if isinstance(value, str):
        return storable(value)
    if not isinstance(value, dict | list | tuple):
        return value
    if depth >= MAX_DEPTH:
        raise too_deep(source)
    if isinstance(value, dict):
        return {checked(key, source): checked(part, source, depth + 1) for key, part in value.items()}
    return [checked(part, source, depth + 1) for part in value]


def too_deep(source: object) -> InputError:
    return InputError(f"{source} is nested more than {MAX_DEPTH} levels deep. Flatten it.")


def unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """For JSON's `object_pairs_hook`: by default the last of two values would win in silence."""
    found = dict(pairs)
    if len(found) < len(pairs):
        repeated = next(key for (key, _), first in zip(pairs, [*found, None], strict=False) if key != first)
        raise ValueError(f"the key {excerpt(repeated)} appears twice")
    return found


def _read(path: Path, parse: Callable[[str, Path], Any], limit: int) -> Any:
    text = read_text(path, limit=limit)
    try:
        document = parse(text, path)
    except RecursionError as error:
        raise too_deep(path) from error
    except InputError as error:
        for cause_and_fix, pattern in _PASTED.items():
            if found := pattern.search(text):
                line = text.count("\n", 0, found.end()) + 1
                raise InputError(f"{error} Line {line} has {cause_and_fix}.") from error
        raise
    return checked(document, path)


def _parse_toml(text: str, path: Path) -> dict[str, Any]:
    # The parser's time and memory grow with the square of a dotted key's length.
    if _LONG_DOTTED_KEY.search(text):
        raise too_deep(path)
    try:
        return tomllib.loads(text)
    except ValueError as error:
        raise InputError(f"{path} is not valid TOML: {error}. Correct that line.") from error


def _parse_json(text: str, path: Path) -> Any:
    try:
        return json.loads(text, object_pairs_hook=unique_keys) if text.strip() else None
    except ValueError as error:
        raise InputError(f"{path} is not valid JSON: {error}. Correct it.") from error
