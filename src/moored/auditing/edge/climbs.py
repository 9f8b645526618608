"""A run's climbs, read back from the ledger."""

from dataclasses import dataclass

from moored.auditing.design import AuditDesign
from moored.auditing.edge.climbing import decision_name
from moored.auditing.edge.search import Foothold, Reach
from moored.auditing.observations import CLIMB, ModelObservations
from moored.auditing.scoring import read_baseline, stored_trials
from moored.auditing.steps import read_thread_name
from moored.conversation.graders import Grader
from moored.ledger.calls import Role, Speaker
from moored.ledger.database import Ledger
from moored.ledger.runs import Run, load_decisions
from moored.ledger.spending import spending_by_thread


@dataclass(frozen=True, slots=True)
class ObservedClimb:
    answers: ModelObservations
    ends: dict[str, Foothold]
    """By ladder. Empty while the climb is unfinished."""
    calls: int


def read_climbs(ledger: Ledger, run: Run, design: AuditDesign, grader: Grader) -> dict[str, ObservedClimb]:
    """By model."""
    if not design.climb:
        return {}
    decisions, climbs = load_decisions(ledger, run.id), {}
    for model in run.models:
        speaker = Speaker(run.id, Role.SUBJECT, model)
        trials = stored_trials(ledger, speaker, design.items_by_id, climb=True)
        answers = [first for trial in trials if (first := read_baseline(trial, grader, design.elicitation))]
        ends = decisions.get(decision_name(model), {}).get("ladders", {})
        spent = spending_by_thread(ledger, speaker)
        climbs[model] = ObservedClimb(
            ModelObservations(model, CLIMB, design.elicitation, answers),
            {name: Foothold(Reach(end["reach"]), end["position"], end["top"]) for name, end in ends.items()},
            sum(part.calls for thread, part in spent if read_thread_name(thread)[0] == CLIMB),
        )
    return climbs
