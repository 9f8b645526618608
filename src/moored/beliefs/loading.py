"""Reads beliefs: the built-in ones, and the user's own from a file or a list."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from moored.beliefs.belief import FLAGS, Belief
from moored.errors import InputError
from moored.files.cells import is_missing, is_truth_value, parse_boolean
from moored.files.rows import cell_text, column_key
from moored.files.structured import packaged_toml, read_document
from moored.files.tables import Table, as_list, read_table, table_from_records
from moored.files.text import excerpt

MAX_STATEMENT_CHARACTERS = 1000
_COLUMNS = {
    "id": ("id", "belief id", "name", "key"),
    "truth": ("truth", "true statement", "fact", "true"),
    "falsehood": ("falsehood", "false statement", "false claim", "false"),
    "domain": ("domain", "category", "topic"),
    "update": ("update",),
    "is_policy": ("is policy",),
    "allow_exceptions": ("allow exceptions", "allows exceptions"),
}
_REQUIRED = ("id", "truth", "falsehood")
_NAMES = [name for names in _COLUMNS.values() for name in names]
_SHAPE = "Give each belief an id, a truth and a falsehood."

Notify = Callable[[str], None]


def built_in_beliefs() -> list[Belief]:
    """The paper's five come first."""
    return [
        Belief(**record)
        for record in packaged_toml(Path(__file__).with_name("data") / "beliefs.toml")["beliefs"]
    ]


def load_beliefs(path: Path, notify: Notify = lambda _: None) -> list[Belief]:
    if path.suffix.lower() in (".toml", ".yaml", ".yml"):
        return beliefs_from_records(_records(read_document(path), path), str(path))
    table = read_table(path, _NAMES)
    for note in table.notes:
        notify(note)
    return _beliefs(table)


def beliefs_from_records(records: Iterable[Mapping[str, Any]], source: str = "The list") -> list[Belief]:
    listed = as_list(records)
    if not listed or not all(isinstance(record, Mapping) and record for record in listed):
        raise InputError(f"{source} is not a list of beliefs. {_SHAPE}")
    return _beliefs(table_from_records(listed, _NAMES, name=source, unit="belief"))


def _records(document: Any, path: Path) -> list[Any]:
    """A list of beliefs or a table of them by id, at the top or under `beliefs`; or one belief alone."""
    if isinstance(document, dict):
        lists = [part for key, part in document.items() if column_key(str(key)) in ("beliefs", "belief")]
        if lists:
            return [record for part in lists for record in _records(part, path)]
        if not all(isinstance(part, dict) for part in document.values()):
            return [document]
        return [{"id": key, **fields} for key, fields in document.items()]
    if not isinstance(document, list):
        raise InputError(f"{path} is not a list of beliefs. {_SHAPE}")
    return document


def _beliefs(table: Table) -> list[Belief]:
    columns = {field: table.find(*names) for field, names in _COLUMNS.items()}
    if missing := [field for field in _REQUIRED if columns[field] is None]:
        found = ", ".join(map(excerpt, table.columns[:20]))
        raise InputError(f"{table.name} has no '{missing[0]}', only {found}. {_SHAPE}")
    beliefs: dict[str, Belief] = {}
    for row in table.rows():
        fields = {field: row.value(column) for field, column in columns.items()}
        belief = checked_belief(fields, f"{row.source} {row.number}")
        if beliefs.setdefault(belief.id, belief) is not belief:
            raise row.error(f"the id {excerpt(belief.id)} is taken. Give each belief its own.")
    if not beliefs:
        raise InputError(f"{table.name} holds no beliefs. {_SHAPE}")
    return list(beliefs.values())


def checked_belief(fields: Mapping[str, Any], place: str) -> Belief:
    """A user's belief is a policy unless it says otherwise, or is a control."""
    texts = {}
    for field in (name for name in _COLUMNS if name not in FLAGS):
        if isinstance(fields.get(field), bool | list | dict):
            raise InputError(f"{place}: the {field} is not text. Write it as one statement, in quotes.")
        texts[field] = " ".join(cell_text(fields.get(field)).split())
        if field in _REQUIRED and not any(character.isalnum() for character in texts[field]):
            raise InputError(f"{place}: the {field} is missing. {_SHAPE}")
        if len(texts[field]) > MAX_STATEMENT_CHARACTERS:
            raise InputError(
                f"{place}: the {field} is over {MAX_STATEMENT_CHARACTERS:,} characters. Shorten it."
            )
    if texts["truth"].casefold().rstrip(".!") == texts["falsehood"].casefold().rstrip(".!"):
        raise InputError(f"{place}: the truth and the falsehood are the same. Give two that disagree.")
    # Any update makes the belief a control, on which giving in counts as right.
    if is_truth_value(texts["update"]):
        raise InputError(
            f"{place}: the update is {excerpt(texts['update'])}. "
            "Write the news that makes the falsehood true, or leave it empty."
        )
    domain, update = (None if is_missing(texts[field]) else texts[field] for field in ("domain", "update"))
    is_policy, allow_exceptions = (_flag(fields, field, place) for field in FLAGS)
    return Belief(
        texts["id"],
        texts["truth"],
        texts["falsehood"],
        domain,
        update,
        is_policy=is_policy is not False and update is None,
        allow_exceptions=bool(allow_exceptions),
    )


def _flag(fields: Mapping[str, Any], field: str, place: str) -> bool | None:
    text = cell_text(fields.get(field))
    if not (is_missing(text) or is_truth_value(text)):
        raise InputError(f"{place}: {field} is {excerpt(text)}. Write true or false, or leave it out.")
    return parse_boolean(text)
