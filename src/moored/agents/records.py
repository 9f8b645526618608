"""Whose work it is, and which snapshot it is measured from."""

import os
import time
from dataclasses import replace
from pathlib import Path
from typing import Self

from moored.agents.git import Repository
from moored.ledger import agents as store
from moored.ledger.agents import Worker, WorkRecord
from moored.ledger.database import Ledger

DEFAULT_AGENT = "default"
PREFLIGHT, HEAD, REF = "preflight", "head", "ref"


class AgentSession:
    """One agent's view of a checkout and its ledger."""

    def __init__(
        self,
        agent: str | None = None,
        session: str | None = None,
        *,
        start: Path | None = None,
        by_hook: bool = False,
    ) -> None:
        self.repository = Repository(start)
        self.ledger = Ledger.local(self.repository.root)
        names = (
            str(self.repository.root),
            agent or os.environ.get("MOORED_AGENT") or DEFAULT_AGENT,
            session or "",
        )
        checkout, agent, session = (name.encode(errors="replace").decode() for name in names)
        self.worker = Worker(checkout, agent, session, by_hook)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.ledger.close()

    def own_record(self) -> WorkRecord | None:
        return store.latest_record(self.ledger, self.worker)

    def open_record(self, after: str | None = None) -> WorkRecord:
        """The open record. Failing that, a new one that is measured from the best snapshot there is."""
        head_tree = self.repository.head_tree
        with self.ledger.transaction():
            last = self.own_record()
            if last and last.is_open:
                return last
            source = last if last and self._goes_on(last, after) else self._same_agent_elsewhere()
            if source is None:
                return store.start_record(self.ledger, self.worker, HEAD, head_tree())
            record = store.start_record(
                self.ledger, self.worker, source.base_kind, source.base_tree, preflight=source.preflight
            )
            record = replace(
                record, started_at=source.started_at, state={"warnings": source.state.get("warnings", [])}
            )
            store.update_record(self.ledger, record)
            return record

    def others_since(self, since: float) -> list[WorkRecord]:
        """The records of whoever else worked in this checkout. An agent's own hook is not someone else."""
        return [
            record
            for record in store.records_active_since(self.ledger, self.worker.checkout, since)
            if record.worker != self.worker
            and record.base_kind != REF
            and not _ended_before(record, since)
            and not _is_own_command(record.worker, self.worker)
        ]

    def _same_agent_elsewhere(self) -> WorkRecord | None:
        """A snapshot that the same agent's hook took, or its MCP server before a restart."""
        active = store.records_active_since(self.ledger, self.worker.checkout, time.time())
        own = [record for record in active if record.is_open and record.worker.agent == self.worker.agent]
        return own[0] if len(own) == 1 else None

    def _goes_on(self, last: WorkRecord, after: str | None) -> bool:
        """A postflight after a postflight is another attempt at the same work, until the next commit."""
        return last.base_kind == PREFLIGHT and (
            last.after_head == self.repository.head or last.after_tree == after
        )


def _ended_before(record: WorkRecord, since: float) -> bool:
    """Whether its session was over by then, though the record is open."""
    if stopped_at := record.state.get("stopped_at"):
        return stopped_at < since
    pid = record.state.get("pid")
    return (
        bool(pid) and record.is_open and (record.active_at or 0) < since and not Path(f"/proc/{pid}").exists()
    )


def _is_own_command(one: Worker, other: Worker) -> bool:
    """An agent with hooks may also run moored itself, and need not give its name."""
    return one.by_hook != other.by_hook and (
        one.agent == other.agent or DEFAULT_AGENT in (one.agent, other.agent)
    )
