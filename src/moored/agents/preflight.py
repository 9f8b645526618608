"""Before the work: take the snapshot, and say what the agent's history shows."""

import time
from dataclasses import replace

from moored.agents.history import feedback
from moored.agents.payload import SelfAssessment
from moored.agents.records import PREFLIGHT, AgentSession
from moored.agents.results import PreflightResult
from moored.agents.settings import parse_settings
from moored.agents.snapshot import take_snapshot
from moored.ledger import agents as store
from moored.project import SETTINGS_FILE

_KEPT = (
    "An earlier preflight is still open, so its snapshot is kept: work done since then stays under review. "
    "Close it with `moored postflight`, or give it up with `moored preflight --restart`."
)
_RESTARTED = "The snapshot was restarted after files had changed. What was done before that was not checked."


def preflight(work: AgentSession, assessment: SelfAssessment, *, restart: bool = False) -> PreflightResult:
    ledger = work.ledger
    tree = take_snapshot(work.repository)
    if (work.repository.root / SETTINGS_FILE).is_file():
        # A mistake in the settings must not become part of the baseline.
        parse_settings(work.repository.read(tree, [SETTINGS_FILE]).get(SETTINGS_FILE, ""))
    warnings = []
    with ledger.transaction():
        record = work.own_record()
        if record is None or not record.is_open:
            record = store.start_record(ledger, work.worker, PREFLIGHT, tree, preflight=assessment.stated())
        elif record.base_tree == tree or record.base_kind != PREFLIGHT or restart:
            if record.base_tree != tree and record.base_kind == PREFLIGHT:
                record = replace(record, state={"warnings": [_RESTARTED]})
            record = replace(
                record,
                base_kind=PREFLIGHT,
                base_tree=tree,
                preflight=assessment.stated(),
                active_at=time.time(),
            )
            store.update_record(ledger, record)
        else:
            warnings.append(_KEPT)
    return {
        "id": record.id,
        "agent": work.worker.agent,
        "snapshot": record.base_tree,
        **feedback(ledger, work.worker.agent),
        "warnings": warnings,
    }
