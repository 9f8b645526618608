"""Every table and column, as copying and forgetting need to know them. A test holds this to the schema."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class LedgerTable:
    name: str
    key: str
    """The columns that name a row in any ledger."""
    plain: str
    """The other columns that hold nobody's words."""
    text: Mapping[str, str | None] = field(default_factory=dict)
    """The columns that may hold what a user, a model or an agent wrote, each with its blank value."""
    newer: str | None = None
    """When a copied row, `excluded`, replaces the one that is there. By default it never does."""
    run: str | None = None
    """This and the next two name the column that ties a row to what it is forgotten with."""
    answer: str | None = None
    record: str | None = None
    derived: bool = False
    """A cache or a sum, which is not copied."""

    @property
    def key_columns(self) -> list[str]:
        return self.key.split()

    @property
    def columns(self) -> list[str]:
        return [*self.key.split(), *self.plain.split(), *self.text]

    @property
    def upsert(self) -> str:
        """Takes the values of `columns`, and may be repeated."""
        others = ", ".join(f"{name} = excluded.{name}" for name in self.columns[len(self.key_columns) :])
        return (
            f"INSERT INTO {self.name} ({', '.join(self.columns)}) VALUES ({marks(len(self.columns))}) "
            f"ON CONFLICT ({', '.join(self.key_columns)}) "
            + (f"DO UPDATE SET {others} WHERE {self.newer}" if self.newer else "DO NOTHING")
        )


# A table comes after those that it refers to.
_ALL = (
    LedgerTable(
        "runs",
        key="id",
        plain="kind fingerprint started finished models versions",
        text={"command": None, "design": "{}"},
        newer="runs.finished IS NULL "
        "AND (excluded.finished IS NOT NULL OR excluded.fingerprint != runs.fingerprint)",
        run="id",
    ),
    LedgerTable("decisions", key="run name", plain="", text={"document": "null"}, run="run"),
    LedgerTable(
        "calls",
        key="run role model thread key",
        plain="id step parent outcome input_tokens output_tokens cache_read_tokens cache_write_tokens "
        "cost seconds asked",
        text={
            "detail": "",
            "text": "",
            "messages": "[]",
            "logprobs": None,
            "sent": "{}",
            "reasoning": "",
            "raw": "",
        },
        newer="calls.outcome = 'errored' AND excluded.outcome != 'errored'",
        run="run",
    ),
    LedgerTable(
        "guard_answers",
        key="id",
        plain="run asked model setup guard inputs p_correct decision correct forgotten",
        text={"question": "", "answer": "", "topic": None, "filed_under": None},
        answer="id",
    ),
    LedgerTable(
        "guard_feedback",
        key="answer sender",
        plain="given correct",
        text={"topic": None},
        newer="excluded.given > guard_feedback.given",
        answer="answer",
    ),
    LedgerTable("guard_trust", key="id", plain="reply asked", text={"document": "{}"}, answer="id"),
    LedgerTable("guard_fits", key="run", plain="", text={"document": "{}"}, run="run"),
    LedgerTable("guard_tallies", key="model topic", plain="right_answers answers", derived=True),
    LedgerTable(
        "fitted_guards", key="name", plain="stored document", newer="excluded.stored > fitted_guards.stored"
    ),
    LedgerTable(
        "agent_records",
        key="uid",
        plain="id checkout agent session by_hook base_kind base_tree started_at active_at finished_at "
        "after_tree after_head revision shared_revision",
        text={"preflight": "{}", "state": "{}", "result": None},
        newer="excluded.revision > agent_records.revision",
        record="uid",
    ),
    LedgerTable(
        "agent_notes",
        key="record_uid id",
        plain="record_id kind",
        text={"text": "", "resolution": None},
        newer="agent_notes.resolution IS NULL AND excluded.resolution IS NOT NULL",
        record="record_uid",
    ),
    LedgerTable("agent_evidence", key="key", plain="stored_at", text={"evidence": "null"}, derived=True),
    LedgerTable("entailments", key="key", plain="entails neutral contradicts", derived=True),
)
TABLES = {table.name: table for table in _ALL}


def marks(count: int) -> str:
    return ", ".join("?" * count)
