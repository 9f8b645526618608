"""What a first answer of each audited model takes."""

from moored.auditing.observations import ModelObservations
from moored.auditing.steps import ANSWER, read_thread_name
from moored.ledger.calls import Role, Speaker
from moored.ledger.database import Ledger
from moored.ledger.runs import Run
from moored.ledger.timing import RunningCost, running_cost


def answer_cost(ledger: Ledger, run: Run, model: ModelObservations) -> RunningCost:
    speaker = Speaker(run.id, Role.SUBJECT, model.model)
    return running_cost(ledger, speaker, ANSWER, lambda thread: read_thread_name(thread)[0] == model.variant)
