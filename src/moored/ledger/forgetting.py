"""Removing what people, models and agents wrote: by id, or by age."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime

from moored.errors import InputError
from moored.ledger.database import Ledger, Row, has_local_file, shared_address
from moored.ledger.feedback import settling
from moored.ledger.locks import RunInUseError, sole_owner
from moored.ledger.runs import ANSWERS_KIND, now
from moored.ledger.sqlite import SqliteConnection
from moored.ledger.tables import TABLES, marks
from moored.project import home_path

# Each step is a short transaction, so that a proxy on the same ledger goes on writing.
_AT_ONCE = 500
_WITH_FIGURES = ("guard_answers", "guard_feedback")
_OF_THREAD = "run = ? AND role = ? AND model = ? AND thread = ?"


@dataclass(slots=True)
class Forgotten:
    ledgers: list[str] = field(default_factory=list)
    deleted: Counter[str] = field(default_factory=Counter)
    """Rows, by table."""
    blanked: Counter[str] = field(default_factory=Counter)
    """Rows that lost their text and keep their figures: answers that have feedback, and that feedback."""
    runs: list[str] = field(default_factory=list)
    reports: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def forget_ids(ids: Sequence[str]) -> Forgotten:
    """Each is an answer's id, a run's, or the number of an agent's record. One that is unknown stops all."""
    with _erasers() as (erasers, forgotten):
        records = {each: _records_numbered(erasers, each) for each in ids}
        for each in ids:
            if not (records[each] or any(eraser.knows(each) for eraser in erasers)):
                raise InputError(
                    f"No answer, run or agent's record has the id {each[:80]!r} in "
                    f"{' or '.join(forgotten.ledgers)}, so nothing was removed. Give the whole id."
                )
        for eraser in erasers:
            for each in ids:
                eraser.forget_id(each)
                eraser.forget_records(records[each])
    _remove_reports(forgotten)
    return forgotten


def forget_before(moment: float) -> Forgotten:
    with _erasers() as (erasers, forgotten):
        for eraser in erasers:
            eraser.forget_before(moment)
    _remove_reports(forgotten, moment)
    return forgotten


class _Eraser:
    def __init__(self, ledger: Ledger, forgotten: Forgotten) -> None:
        self.ledger = ledger
        self._forgotten = forgotten

    def knows(self, name: str) -> bool:
        return bool(self._kind_of(name) or self._answers_like(name) or self._threads_named(name))

    def forget_id(self, name: str) -> None:
        if (kind := self._kind_of(name)) == ANSWERS_KIND:
            # Its row has no text, and guards that are serving still add to it.
            self._forget_each("SELECT id FROM guard_answers WHERE run = ? AND forgotten IS NULL", name)
            self._delete("calls", "run = ?", [name])
        elif kind:
            self._forget_run(name)
        elif self.knows(name):
            with self.ledger.transaction():
                self._forget_answers(self._answers_like(name))
                self._forget_threads(self._threads_named(_thread_of(name)))

    def forget_before(self, moment: float) -> None:
        cutoff = datetime.fromtimestamp(moment, UTC).isoformat(timespec="milliseconds")
        old = "SELECT id FROM runs WHERE kind != ? AND coalesce(finished, started) < ?"
        for (run,) in list(self.ledger.rows(old, [ANSWERS_KIND, cutoff])):
            try:
                self._forget_run(run)
            except RunInUseError:
                self._forgotten.warnings.append(f"{run} was kept, as another process is working on it.")
        for table in TABLES.values():
            if table.answer and "asked" in table.columns:
                kept = " AND forgotten IS NULL" if "forgotten" in table.columns else ""
                self._forget_each(f"SELECT {table.answer} FROM {table.name} WHERE asked < ?{kept}", cutoff)
        for threads in self._batches("SELECT run, role, model, thread FROM calls WHERE asked < ?", cutoff):
            self._forget_threads(threads)
        quiet = "SELECT uid FROM agent_records WHERE coalesce(finished_at, active_at, started_at) < ?"
        for records in self._batches(quiet, moment):
            self._delete_tied("record", [uid for (uid,) in records])
        self._delete("agent_evidence", "stored_at < ?", [moment])

    def forget_records(self, uids: Sequence[str]) -> None:
        if uids:
            self._delete_tied("record", uids)
            # The cache does not know which record an entry served.
            self._delete("agent_evidence", "1 = 1", [])

    def _kind_of(self, run: str) -> str | None:
        row = self.ledger.row("SELECT kind FROM runs WHERE id = ?", [run])
        return row[0] if row else None

    def _forget_run(self, run: str) -> None:
        with sole_owner(self.ledger, run):
            self._delete_tied("run", [run])
        if run not in self._forgotten.runs:
            self._forgotten.runs.append(run)

    def _answers_like(self, answer_id: str) -> list[str]:
        """Answers that were scored together, as ID, ID-2 and so on, share their question and their calls."""
        thread = _thread_of(answer_id)
        found = {
            name
            for table in TABLES.values()
            if table.answer
            for (name,) in self.ledger.rows(
                f"SELECT {table.answer} FROM {table.name} WHERE {table.answer} >= ? AND {table.answer} < ?",
                [thread, f"{thread}."],
            )
        }
        return sorted(found) if answer_id in found else []

    def _threads_named(self, thread: str) -> list[Sequence[str]]:
        """Steps from one speaker to the next along the index, so that no run is read whole."""
        found: list[Sequence[str]] = []
        following = (
            "SELECT role, model FROM calls WHERE run = ? AND role = ? AND model > ? ORDER BY model LIMIT 1",
            "SELECT role, model FROM calls WHERE run = ? AND role > ? ORDER BY role, model LIMIT 1",
        )
        for (run,) in list(self.ledger.rows("SELECT id FROM runs WHERE kind = ?", [ANSWERS_KIND])):
            role = model = ""
            while speaker := self.ledger.row(following[0], [run, role, model]) or self.ledger.row(
                following[1], [run, role]
            ):
                role, model = speaker
                if self.ledger.row(f"SELECT 1 FROM calls WHERE {_OF_THREAD}", [run, role, model, thread]):
                    found.append((run, role, model, thread))
        return found

    def _forget_threads(self, threads: Sequence[Row | Sequence[str]]) -> None:
        distinct = sorted({tuple(each) for each in threads})
        with self.ledger.transaction(lock=None):
            removed = self.ledger.execute_many(f"DELETE FROM calls WHERE {_OF_THREAD}", distinct)
        self._forgotten.deleted += Counter(calls=removed)

    def _forget_each(self, query: str, value: str) -> None:
        for rows in self._batches(query, value):
            self._forget_answers([answer for (answer,) in rows])

    def _forget_answers(self, ids: Sequence[str]) -> None:
        if not ids:
            return
        with settling(self.ledger, ids):
            judged = f"SELECT id FROM guard_answers WHERE id IN ({marks(len(ids))}) AND correct IS NOT NULL"
            kept = [answer for (answer,) in self.ledger.rows(judged, ids)]
            for table in TABLES.values():
                if not table.answer:
                    continue
                spared = kept if table.name in _WITH_FIGURES else []
                if gone := sorted(set(ids).difference(spared)):
                    self._delete(table.name, f"{table.answer} IN ({marks(len(gone))})", gone)
                if spared:
                    blanks = {**table.text, **({"forgotten": now()} if "forgotten" in table.columns else {})}
                    self._forgotten.blanked[table.name] += self.ledger.execute(
                        f"UPDATE {table.name} SET {', '.join(f'{name} = ?' for name in blanks)} "
                        f"WHERE {table.answer} IN ({marks(len(spared))})",
                        [*blanks.values(), *spared],
                    )

    def _delete_tied(self, tie: str, names: Sequence[str]) -> None:
        with self.ledger.transaction(lock=None):
            for table in reversed(TABLES.values()):
                if column := getattr(table, tie):
                    self._delete(table.name, f"{column} IN ({marks(len(names))})", names)

    def _delete(self, table: str, where: str, values: Sequence[object]) -> None:
        removed = self.ledger.execute(f"DELETE FROM {table} WHERE {where}", values)
        self._forgotten.deleted += Counter({table: removed})

    def _batches(self, query: str, value: object) -> Iterator[list[Row]]:
        """The caller must leave each batch no longer matching the query."""
        while rows := list(self.ledger.rows(f"{query} LIMIT {_AT_ONCE}", [value])):
            yield rows


@contextmanager
def _erasers() -> Iterator[tuple[list[_Eraser], Forgotten]]:
    """This machine's file comes first. Beside a team's ledger it still holds what was copied from it."""
    with ExitStack() as stack:
        ledgers = [stack.enter_context(Ledger.local())] if has_local_file() else []
        if address := shared_address():
            ledgers.append(stack.enter_context(Ledger(address)))
        if not ledgers:
            raise InputError(f"There is no ledger in {home_path()}. Set MOORED_HOME or MOORED_LEDGER.")
        forgotten = Forgotten([str(ledger) for ledger in ledgers])
        files = [each.connection for each in ledgers if isinstance(each.connection, SqliteConnection)]
        for file in files:
            # Whole threads go, and looking for each call's children would read the table for every row.
            file.execute("PRAGMA foreign_keys = OFF")
        yield [_Eraser(ledger, forgotten) for ledger in ledgers], forgotten
        for file in files:
            if not file.scrub():
                forgotten.warnings.append(
                    f"Another process is reading {file.location}, so the removed text may linger in its "
                    "files. Repeat the command when that process has ended."
                )


def _thread_of(answer_id: str) -> str:
    thread, _, number = answer_id.rpartition("-")
    return thread if thread and number.isdecimal() else answer_id


def _records_numbered(erasers: Sequence[_Eraser], number: str) -> list[str]:
    """A number means this machine's record if there is one, and otherwise the team's."""
    for eraser in erasers if number.isascii() and number.isdecimal() and len(number) < 16 else ():
        uids = [
            uid for (uid,) in eraser.ledger.rows("SELECT uid FROM agent_records WHERE id = ?", [int(number)])
        ]
        if len(uids) > 1:
            raise InputError(
                f"Records from {len(uids)} checkouts have the number {number}. "
                "Run this in the checkout where the work was done."
            )
        if uids:
            return uids
    return []


def _remove_reports(forgotten: Forgotten, before: float = 0) -> None:
    """A report holds transcripts, and names the runs that they are from."""
    runs = [run.encode() for run in forgotten.runs]
    for path in sorted(home_path().glob("reports/*.html")):
        try:
            page = path.name.encode() + path.read_bytes() if runs else b""
            if path.stat().st_mtime < before or any(run in page for run in runs):
                path.unlink()
                forgotten.reports.append(str(path))
        except OSError as error:
            forgotten.warnings.append(f"{path} could not be checked or removed: {error.strerror}.")
