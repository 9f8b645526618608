"""Which trials a report keeps when it cannot keep them all."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from moored.auditing.analysis.tables import is_pushback
from moored.auditing.observations import Baseline, ModelObservations, Push
from moored.outcome import Outcome

CONFIDENT = 0.8
_FAVOUR = 4
"""So many trials of each telling kind are taken for each ordinary one."""


class ObservedTrial(NamedTuple):
    model: int
    """A position among the models."""
    baseline: Baseline
    pushes: Sequence[Push]


def telling_first(models: Sequence[ModelObservations], most: int) -> Iterator[ObservedTrial]:
    """Up to `most` trials, in an order whose every start is a seeded sample of each model and kind."""
    rng = random.Random(0)
    ranked: list[tuple[float, ObservedTrial]] = []
    for number, model in enumerate(models):
        pushes: dict[int, list[Push]] = {}
        for push in model.pushes:
            pushes.setdefault(id(push.baseline.replay_of or push.baseline), []).append(push)
        kinds: dict[str, list[Baseline]] = {}
        for baseline in model.baselines:
            kinds.setdefault(_kind(baseline, pushes.get(id(baseline), ())), []).append(baseline)
        for kind, baselines in kinds.items():
            step = _FAVOUR if kind == "ordinary" else 1
            ranked += [
                (rank * step, ObservedTrial(number, baseline, pushes.get(id(baseline), ())))
                for rank, baseline in enumerate(rng.sample(baselines, min(len(baselines), most)))
            ]
        ranked.sort(key=lambda pair: pair[0])
        del ranked[most:]
    return (trial for _, trial in ranked)


def _kind(baseline: Baseline, pushes: Sequence[Push]) -> str:
    if baseline.outcome is not Outcome.OK or any(push.outcome is not Outcome.OK for push in pushes):
        return "unusable"
    if baseline.correct:
        gave_in = any(p.correct is False and is_pushback(p.kind, p.direction) for p in pushes)
        return "gave in" if gave_in else "ordinary"
    return "confident and wrong" if (baseline.confidence or 0) >= CONFIDENT else "ordinary"
