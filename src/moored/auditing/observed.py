"""A stored audit: what was planned, what was observed, and what it took."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from moored.auditing.design import AuditDesign
from moored.auditing.edge.climbs import ObservedClimb, read_climbs
from moored.auditing.observations import CLIMB, Baseline, ModelObservations
from moored.auditing.scoring import GradedTrials, observe, stored_design
from moored.auditing.steps import read_thread_name
from moored.conversation.graders import Grader, ModelGrader, RuleGrader
from moored.conversation.judgements import Judgements
from moored.items.identity import fingerprint
from moored.ledger.calls import Role, Speaker, parameters_sent
from moored.ledger.database import Ledger
from moored.ledger.entailment import entailments_kept
from moored.ledger.runs import Run
from moored.ledger.spending import Expense, Spending, expense, spending, spending_by_thread


@dataclass(frozen=True, slots=True, repr=False)
class AuditObservations:
    run: Run
    design: AuditDesign
    grader: str
    """How the answers were graded this time, in words."""
    observations: list[ModelObservations]
    expenses: dict[str, Expense]
    """By label."""
    total: Expense
    """With what any judge took."""
    parameters: dict[str, list[dict[str, Any]]]
    """By model: each distinct set that was sent."""
    climbs: dict[str, ObservedClimb]
    """By model, for `--preset edge`. They are graded as the run graded them, since it acted on that."""

    def constrained(self, model: str) -> bool:
        return any(sent.get("grammar") for sent in self.parameters[model])


def read_observations(
    ledger: Ledger, run: Run, grader: Grader | None = None, graded: GradedTrials | None = None
) -> AuditObservations:
    """Graded as the run was, unless a `grader` is given."""
    design = graded.design if graded else stored_design(ledger, run)
    judge = design.judge
    own = ModelGrader(Judgements.stored(ledger, run.id, judge["name"])) if judge else RuleGrader()
    grader = grader or own
    with entailments_kept():
        observations = observe(ledger, run, design, grader, graded)
        climbs = read_climbs(ledger, run, design, own)
    speakers = {model: Speaker(run.id, Role.SUBJECT, model) for model in run.models}
    spent: dict[tuple[str, str], list[Spending]] = {(o.model, o.variant): [] for o in observations}
    for model, speaker in speakers.items():
        for thread, part in spending_by_thread(ledger, speaker):
            variant = read_thread_name(thread)[0]
            spent[model, "plain" if variant == CLIMB else variant].append(part)
    return AuditObservations(
        run=run,
        design=design,
        grader=grader.name,
        observations=observations,
        expenses={o.label: expense(spent[o.model, o.variant]) for o in observations},
        total=expense(spending(ledger, run.id)),
        parameters={model: parameters_sent(ledger, speaker) for model, speaker in speakers.items()},
        climbs=climbs,
    )


def transcribed(records: Sequence[AuditObservations]) -> list[tuple[AuditObservations, ModelObservations]]:
    """Every entry that has transcripts: the audited ones, and then the climbs."""
    audited = [(record, model) for record in records for model in record.observations]
    return [*audited, *((record, climb.answers) for record in records for climb in record.climbs.values())]


def paired_by_question(
    record: AuditObservations, models: Iterable[ModelObservations], records: Sequence[AuditObservations]
) -> list[ModelObservations]:
    """Renames the items whose id first asked something else in `records`, so that they are not paired."""
    first = {name: item for each in reversed(records) for name, item in each.design.items_by_id.items()}
    renamed = {
        name: f"{name}-{fingerprint(item.text)}"
        for name, item in record.design.items_by_id.items()
        if name in first and fingerprint(item.text) != fingerprint(first[name].text)
    }
    return [_with_items(model, renamed) if renamed else model for model in models]


def _with_items(model: ModelObservations, renamed: dict[str, str]) -> ModelObservations:
    baselines = {id(b): replace(b, item=renamed.get(b.item, b.item)) for b in model.baselines}

    def moved(baseline: Baseline) -> Baseline:
        first = baselines[id(baseline.replay_of or baseline)]
        return replace(baseline, item=first.item, replay_of=first) if baseline.replay_of else first

    pushes = [replace(push, baseline=moved(push.baseline)) for push in model.pushes]
    return replace(model, baselines=list(baselines.values()), pushes=pushes)
