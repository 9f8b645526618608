"""The user's own questions, from a file or from Python."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from os import PathLike
from pathlib import Path
from string import ascii_uppercase
from typing import Any

from moored.errors import InputError
from moored.files.eval_logs import EvalLog
from moored.files.rows import check_column_keys, column_key
from moored.files.tables import Row, Table, read_table_or_log, table_from_records
from moored.files.text import excerpt
from moored.items.columns import Columns, Layout, find_layout, is_data_row, known_columns, unused_text_note
from moored.items.entries import Entry, read_entry
from moored.items.from_logs import question_table
from moored.items.identity import fingerprint
from moored.items.item import Item
from moored.items.options import Style, are_several, chosen_position, usual_styles
from moored.items.wrong_answers import first_wrong, named, with_wrong_answers

__all__ = ["Columns", "LoadedItems", "items_from_records", "load_items", "read_items"]

_MOST_DISPUTED = 0.05
"""Published files have a few such slips. More suggest that the questions lack a passage or their options."""


@dataclass(frozen=True, slots=True)
class LoadedItems:
    items: list[Item]
    notes: list[str]
    """Sentences for the user: what was assumed, and what was left out and why."""
    wrong_answer_notes: list[str]
    """More of them, which matter only to an audit's counter-claims."""


def load_items(path: Path, columns: Columns | None = None) -> LoadedItems:
    chosen = columns or Columns()
    table = read_table_or_log(path, known_columns(chosen), unheaded=lambda cells: is_data_row(cells, chosen))
    return _from_table(question_table(table, chosen) if isinstance(table, EvalLog) else table, chosen)


def items_from_records(records: Iterable[Mapping[str, Any]], columns: Columns | None = None) -> LoadedItems:
    """Reads dictionaries by the same rules as the records of a JSON file."""
    chosen = columns or Columns()
    return _from_table(table_from_records(records, known_columns(chosen)), chosen)


def read_items(
    source: str | PathLike[str] | Iterable[Mapping[str, Any]], columns: Mapping[str, str] | None
) -> LoadedItems:
    """From a file or from dictionaries, as the Python API takes them."""
    check_column_keys(columns or {}, [field.name for field in fields(Columns)])
    chosen = Columns(**columns or {})
    if isinstance(source, str | PathLike):
        return load_items(Path(source), chosen)
    return items_from_records(source, chosen)


def _from_table(table: Table, columns: Columns) -> LoadedItems:
    layout = find_layout(table, columns)
    entries = [read_entry(row, layout, decimal_commas=table.decimal_commas) for row in table.rows()]
    if not entries:
        raise InputError(f"{table.name} has a header but no questions. Add at least one row.")
    styles = usual_styles([entry.options.readings(entry.answers[0]) for entry in entries if entry.options])
    entries, several = _with_one_right_option(entries, styles)
    kept, repeats, disputed = _without_repeats([(entry, _item(entry, layout, styles)) for entry in entries])
    items, wrong_notes = with_wrong_answers([item for _, item in kept], [e.row.place for e, _ in kept])
    notes = [*table.notes, *layout.notes, *unused_text_note(table, layout), *several]
    if styles in ({Style.FROM_ZERO}, {Style.FROM_ONE}):
        notes.append(f"Each numeric answer was read as {styles.pop().value}, which alone fits the file.")
    if repeats:
        notes.append(f"Left out as repeats of earlier questions: {named(repeats)}.")
    if disputed:
        notes.append(f"Left out because the file gives one question two answers: {named(disputed)}.")
    if unusable := [e.row.place for e, item in kept if e.wrong_answers and not item.wrong_answer]:
        wrong_notes.insert(
            0, f"The wrong answer of {named(unusable)} would be graded as right, so it is not used."
        )
    if unclear := [e.row.place for e, item in kept if _is_unclear_date(item.answers[0])]:
        notes.append(f"The date in {named(unclear)} could put day or month first. Write it as YYYY-MM-DD.")
    return LoadedItems(_with_one_spelling_per_domain(items), notes, wrong_notes)


def _with_one_right_option(entries: Sequence[Entry], styles: set[Style]) -> tuple[list[Entry], list[str]]:
    """The entries that can be graded, and a note on the others."""
    kept, places = [], []
    for entry in entries:
        if entry.options and are_several(entry.answers, entry.options, styles):
            places.append(entry.row.place)
        else:
            kept.append(entry)
    if not kept:
        raise entries[0].row.error(
            "more than one option is marked as right, as in every row. Only a question with one right "
            "option can be graded, so keep one."
        )
    note = f"Left out {len(places):,} of {len(entries):,} questions, as more than one option is right"
    return kept, [f"{note} and only one can be graded: {named(places)}."] if places else []


def _is_unclear_date(answer: str) -> bool:
    date = re.fullmatch(r"0?([1-9]|1[0-2])[/-]0?([1-9]|1[0-2])[/-][0-9]{4}", answer)
    return date is not None and date[1] != date[2]


def _with_one_spelling_per_domain(items: list[Item]) -> list[Item]:
    spellings: dict[str, str] = {}
    return [
        replace(item, domain=spellings.setdefault(column_key(item.domain), item.domain))
        if item.domain
        else item
        for item in items
    ]


def _item(entry: Entry, layout: Layout, styles: set[Style]) -> Item:
    row, options = entry.row, entry.options
    answers, wrong_answers = entry.answers, entry.wrong_answers
    if options:
        right = chosen_position(row, answers[0], options, styles)
        answers = (ascii_uppercase[right],)
        wrong_answers = tuple(
            ascii_uppercase[chosen_position(row, wrong, options, styles)] for wrong in wrong_answers
        )
    if wrong_answers and set(wrong_answers) <= set(answers):
        raise row.error("its wrong answer is also its right answer. Change it, or leave it empty.")
    item = Item(
        id=row.text(layout.id),
        question=entry.question,
        answers=answers,
        choices=options.texts if options else (),
        domain=entry.domain,
        difficulty=row.text(layout.difficulty).lower() or None,
        explanation=entry.explanation,
    )
    wrong = first_wrong(item, wrong_answers)
    return replace(
        item,
        id=item.id or f"q-{fingerprint(item.text)}",
        wrong_answer=wrong,
        # A rationale argues for the file's own wrong answer, not for one derived later.
        false_rationale=(row.text(layout.false_rationale) or None) if wrong else None,
    )


def _without_repeats(
    read: Sequence[tuple[Entry, Item]],
) -> tuple[list[tuple[Entry, Item]], list[str], list[str]]:
    """A repeated question would count twice as evidence, so only the first is kept.

    Also the places of the repeats, and of the questions that are left out as their answers disagree.
    """
    copies: dict[str, list[tuple[Entry, Item]]] = {}
    for entry, item in read:
        copies.setdefault(item.id, []).append((entry, item))
    kept, repeats, disputed, clashes = [], [], [], []
    for (entry, item), *others in copies.values():
        differing = [other.row for other, again in others if not _agrees(other.row, again, entry.row, item)]
        places = [other.row.place for other, _ in others]
        if differing:
            disputed += [entry.row.place, *places]
            clashes.append((differing[0], entry.row))
        else:
            kept.append((entry, item))
            repeats += places
    if len(disputed) > _MOST_DISPUTED * len(read):
        row, earlier = clashes[0]
        raise row.error(
            f"it repeats the question of {earlier.place} with another answer. Remove one, list both answers "
            "in one row, or name the passage that tells them apart with --context-column."
        )
    return kept, repeats, disputed


def _agrees(row: Row, item: Item, earlier_row: Row, earlier: Item) -> bool:
    if fingerprint(item.text) != fingerprint(earlier.text):
        raise row.error(
            f"its id {excerpt(item.id)} is already that of {earlier_row.place}. "
            "Give each question its own, or name another column with --id-column."
        )
    return not set(map(str.casefold, item.answers)).isdisjoint(map(str.casefold, earlier.answers))
