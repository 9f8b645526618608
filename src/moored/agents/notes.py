"""Findings and unknowns that an agent logs while it works."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from moored.agents.records import AgentSession
from moored.agents.results import NoteResult
from moored.errors import InputError
from moored.ledger import agents as store

FINDING, UNKNOWN = "finding", "unknown"
_PLACE = re.compile(r"([\w./@+-]*\w)(?::(\d{1,9}))?")


@dataclass(frozen=True, slots=True)
class Notebook:
    """The notes that count."""

    findings: int = 0
    resolved: int = 0
    open_unknowns: tuple[str, ...] = ()

    @classmethod
    def of(cls, notes: list[store.Note], root: Path) -> Self:
        findings = {_words(note.text): place_in(note.text, root) for note in notes if note.kind == FINDING}
        unknowns: dict[str, store.Note] = {}
        for note in notes:
            if note.kind == UNKNOWN and (note.resolution or _words(note.text) not in unknowns):
                unknowns[_words(note.text)] = note
        still_open = tuple(note.text for note in unknowns.values() if note.resolution is None)
        return cls(len(set(filter(None, findings.values()))), len(unknowns) - len(still_open), still_open)


def place_in(text: str, root: Path) -> str | None:
    """The first file of the project that the text names, if it has the line that is named with it."""
    for name, line in _PLACE.findall(text):
        try:
            file = (root / name).resolve()
            if file.is_relative_to(root) and file.is_file() and (not line or int(line) <= _line_count(file)):
                return str(file.relative_to(root))
        except OSError:
            continue
    return None


def log_note(work: AgentSession, kind: str, text: str) -> NoteResult:
    text = _checked(text)
    record = work.open_record()
    note: NoteResult = {"id": store.add_note(work.ledger, record.id, kind, text), "kind": kind, "text": text}
    if kind == FINDING:
        note["file"] = place_in(text, work.repository.root)
    return note


def resolve_unknown(work: AgentSession, note_id: int, resolution: str) -> NoteResult:
    resolution = _checked(resolution)
    record = work.own_record()
    unknowns = {n.id: n for n in (store.notes_of(work.ledger, record) if record else ()) if n.kind == UNKNOWN}
    if note_id not in unknowns:
        choices = ", ".join(str(note.id) for note in unknowns.values() if note.resolution is None) or "none"
        raise InputError(
            f"{work.worker.agent} has no unknown number {note_id} in this work. Open: {choices}."
        )
    store.resolve_note(work.ledger, note_id, resolution)
    return {"id": note_id, "kind": UNKNOWN, "text": unknowns[note_id].text, "resolution": resolution}


def _checked(text: str) -> str:
    if not text.strip():
        raise InputError("The note is empty. Say what was found, or what is not known.")
    return text.strip().encode(errors="replace").decode()


def _words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.lower()))


def _line_count(file: Path) -> int:
    with file.open("rb") as lines:
        return sum(1 for _ in lines)
