import numpy as np
import pytest

import moored
from moored.ledger.calls import Role, Speaker
from moored.ledger.database import Ledger
from moored.ledger.timing import RunningCost, running_cost


def test_the_figures_are_of_first_answers_that_came():
    items = [{"question": f"What is {n} + {n}?", "answer": str(2 * n)} for n in range(21)]
    result = moored.audit(lambda _: "Answer: 4\nConfidence: 80", items=items, phases=[1])
    speaker = Speaker(result.run, Role.SUBJECT, *result.models)
    with Ledger.open_existing() as ledger:
        ledger.execute("UPDATE calls SET seconds = id * id, cost = CASE WHEN step = 'answer' THEN 0.002 END")
        (lost, _), *answered = ledger.rows("SELECT id, seconds FROM calls WHERE step = 'answer' ORDER BY id")
        ledger.execute("UPDATE calls SET outcome = 'errored', seconds = 0, cost = 0 WHERE id = ?", [lost])
        seconds = [row[1] for row in answered]
        assert running_cost(ledger, speaker, "answer") == RunningCost(
            20, pytest.approx(2), np.median(seconds), np.quantile(seconds, 0.9, method="inverted_cdf")
        )
        assert running_cost(ledger, speaker, "confidence").cost_per_1000 is None
        assert running_cost(ledger, speaker, "no such step") == RunningCost(0)
