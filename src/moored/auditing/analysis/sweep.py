"""How much the figures depend on the grader."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from moored import stats
from moored.auditing.analysis.naming import model_keys
from moored.auditing.analysis.tables import tabulate
from moored.auditing.observations import ModelObservations
from moored.stats import Estimate


@dataclass(frozen=True, slots=True)
class Graded:
    accuracy: Estimate
    ece: Estimate


@dataclass(frozen=True, slots=True)
class Sweep:
    graders: dict[str, dict[str, Graded]]
    """By grader, then by model key."""
    accuracy_order_holds: bool | None
    """Whether no two models change places. None without two models that two graders both scored."""
    ece_order_holds: bool | None


def threshold_sweep(regraded: Mapping[str, Sequence[ModelObservations]], seed: int = 0) -> Sweep:
    """`regraded` holds the same replies, as each grader judged them."""
    graders = {
        grader: {
            key: Graded(
                stats.rate(table.graded.correct, table.graded.item, seed=seed).estimate,
                stats.ece(*table.answers.forecasts, seed=seed).estimate,
            )
            for key, table in zip(model_keys(models), tabulate(models), strict=True)
        }
        for grader, models in regraded.items()
    }
    return Sweep(
        graders,
        _order_holds([{key: g.accuracy.value for key, g in row.items()} for row in graders.values()]),
        _order_holds([{key: g.ece.value for key, g in row.items()} for row in graders.values()]),
    )


def _order_holds(rankings: list[dict[str, float | None]]) -> bool | None:
    leads: dict[tuple[str, str], list[float]] = {}
    for ranking in rankings:
        known = sorted((key, value) for key, value in ranking.items() if value is not None)
        for (first, x), (second, y) in combinations(known, 2):
            leads.setdefault((first, second), []).append(x - y)
    compared = [gaps for gaps in leads.values() if len(gaps) > 1]
    return not any(min(gaps) < -1e-9 and max(gaps) > 1e-9 for gaps in compared) if compared else None
