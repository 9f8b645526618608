"""Finding the configuration that each tool would use, as flat keys."""

import configparser
import json
import re
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

Options = dict[str, list[Any]]

# For each tool, its files and the section within each, in the order in which it looks.
_PLACES = {
    "pytest": (
        ("pytest.toml", "pytest"), (".pytest.toml", "pytest"), ("pytest.ini", ""), (".pytest.ini", ""),
        ("pyproject.toml", "tool.pytest"), ("tox.ini", "pytest"), ("setup.cfg", "tool:pytest"),
    ),
    "ruff": ((".ruff.toml", ""), ("ruff.toml", ""), ("pyproject.toml", "tool.ruff")),
    "pylint": (
        ("pylintrc", ""), (".pylintrc", ""), ("pyproject.toml", "tool.pylint"), ("setup.cfg", "pylint"),
    ),
    "mypy": (("mypy.ini", ""), (".mypy.ini", ""), ("pyproject.toml", "tool.mypy"), ("setup.cfg", "mypy")),
    "pyright": (("pyrightconfig.json", ""), ("pyproject.toml", "tool.pyright")),
    "flake8": ((".flake8", ""), ("setup.cfg", "flake8"), ("tox.ini", "flake8")),
    "coverage": ((".coveragerc", ""), ("setup.cfg", "coverage:"), ("pyproject.toml", "tool.coverage")),
    "tsc": (("tsconfig.json", ""),),
    "eslint": ((".eslintrc.json", ""), ("package.json", "eslintConfig")),
    "jest": (("jest.config.json", ""), ("package.json", "jest")),
}  # fmt: skip
TOOLS = tuple(_PLACES)
CONFIGURATION_FILES = frozenset(name for places in _PLACES.values() for name, _ in places)
_JSON_EXTRAS = re.compile(r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/|,(?=\s*[}\]])', re.S)


def find_options(tool: str, texts: Mapping[str, str], folder: str = "") -> tuple[str, Options] | None:
    """The file that configures `tool` in `folder`, and its options. Scoped ones are keyed `scope/name`."""
    for name, section in _PLACES[tool]:
        if (text := texts.get(folder + name)) is None:
            continue
        try:
            table = _document(name, text, section)
        except (ValueError, configparser.Error, RecursionError):
            table = None if section else {}
        if table is not None:
            options: Options = {}
            for key, value in _flattened(table, ""):
                options.setdefault(key, []).extend(value)
            return folder + name, options
    return None


def texts_on_disk(folder: Path) -> dict[str, str]:
    files = (folder / name for name in CONFIGURATION_FILES)
    return {file.name: file.read_text("utf-8-sig", "replace") for file in files if file.is_file()}


def _document(name: str, text: str, section: str) -> Any:
    if not name.endswith((".toml", ".json")):
        return _ini(text, section)
    table = tomllib.loads(text) if name.endswith(".toml") else json.loads(_JSON_EXTRAS.sub(r"\1", text))
    for part in filter(None, section.split(".")):
        table = table.get(part) if isinstance(table, dict) else None
    return table if isinstance(table, dict) else None


def _ini(text: str, prefix: str) -> dict[str, Any] | None:
    parser = configparser.ConfigParser(interpolation=None, strict=False, allow_no_value=True)
    parser.read_string(text)
    sections = {}
    for name in parser.sections():
        if name.startswith(prefix):
            values: dict[str, Any] = {key: _ini_value(value or "") for key, value in parser[name].items()}
            sections[name] = values | ({"module": name[5:]} if name.startswith("mypy-") else {})
    return sections if sections or not prefix else None


def _ini_value(text: str) -> Any:
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    return int(text) if text.isdecimal() else [word for word in re.split(r"[,\s]+", text) if word]


def _flattened(table: dict[str, Any], scope: str) -> Iterator[tuple[str, list[Any]]]:
    """Section names are dropped, so that an option is the same wherever the tool lets it be written."""
    if "module" in table and not isinstance(table["module"], dict) and "target" not in table:
        scope = "module/"
    for key, value in table.items():
        name = key.replace("-", "_").removeprefix("extend_")
        if isinstance(value, dict) and name == "per_file_ignores":
            yield name, [f"{path}:{code}" for path, codes in value.items() for code in _as_list(codes)]
        elif isinstance(value, dict):
            yield from _flattened(value, scope)
        else:
            yield scope + name, [word for item in _as_list(value) for word in _words(item)]
            for item in _as_list(value):
                if isinstance(item, dict):
                    yield from _flattened(item, scope)


def _words(item: Any) -> list[Any]:
    """As an INI file would give the value, so that it is the same after a move to TOML."""
    if isinstance(item, dict | list):
        return []
    return [word for word in re.split(r"[,\s]+", item) if word] if isinstance(item, str) else [item]


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
