"""Gathering signals in stages, and stopping once the rest are unlikely to change the decision.

The stages are learned beside the weights, so the threshold is certified for the whole procedure.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from pydantic import BaseModel, ConfigDict, Field
from scipy import special

from moored.guard.calibrator import Calibrator, best_for, features_of
from moored.guard.plan import RESAMPLE_COUNTS, Plan
from moored.guard.signal_reading import Inputs
from moored.stats.arrays import Floats

MOST_STAGES = 6
"""Each is a round of calls that the user waits for."""
_AUROC_TO_SPEND = 0.0125
_DECISIONS_TO_CHANGE = 0.02
"""Both against the full probability, so they also count the noise in its weights as a loss."""
_QUANTILES = np.linspace(0, 1, 11)[1:-1]
_PRICES = np.geomspace(0.05, 10, 9)
"""What using up one of the two allowances above is worth, in calls a question."""

Band = tuple[float, float]
_ALWAYS: Band = (0.0, 1.0)


class Stage(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    inputs: tuple[str, ...] = Field(min_length=1)
    """With those of the stages before."""
    low: float = Field(ge=0, le=1)
    high: float = Field(ge=0, le=1)
    """The next stage is gathered only for a probability between these."""

    def calibrator(self, calibrators: Sequence[Calibrator], inputs: Inputs) -> Calibrator | None:
        return best_for(calibrators, inputs.keys() & self.inputs)

    def settles(self, calibrators: Sequence[Calibrator], inputs: Inputs) -> bool:
        calibrator = self.calibrator(calibrators, inputs)
        return calibrator is not None and not self.low < calibrator.probability(inputs) < self.high


class StoppingRule(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    stages: tuple[Stage, ...] = Field(min_length=1)
    """An answer that none of them settles gets every signal."""
    threshold: float | None = Field(gt=0, le=1)

    def outcome(self, calibrators: Sequence[Calibrator], inputs: Inputs) -> "Stop":
        stage = next((each for each in self.stages if each.settles(calibrators, inputs)), None)
        if stage is None:
            return Stop(best_for(calibrators, inputs), calibrators[0].inputs)
        return Stop(stage.calibrator(calibrators, inputs), stage.inputs)


@dataclass(frozen=True, slots=True)
class Stop:
    calibrator: Calibrator | None
    asked: tuple[str, ...]
    """The inputs that were asked for by then."""

    @property
    def is_complete(self) -> bool:
        return self.calibrator is not None and set(self.calibrator.inputs) == set(self.asked)


def learn_stages(
    calibrators: Sequence[Calibrator], rows: Sequence[Inputs], risk: float, *, verify_first: bool
) -> tuple[Stage, ...]:
    """The cheapest stages that rank and decide nearly as every signal together does.

    The full probabilities stand in for the outcomes, which would be too noisy for so small a difference.
    """
    known = {name for each in calibrators for name in each.inputs}
    complete = [row for row in rows if known <= row.keys()]
    if not complete:
        return ()
    steps = list(_steps(calibrators, complete, verify_first))
    if len(steps) < 2:
        return ()
    search = _BandSearch(np.array([s.chances for s in steps]), np.array([s.plan.tests for s in steps]), risk)
    return tuple(
        Stage(inputs=step.inputs, low=band[0], high=band[1])
        for step, band in zip(steps, search.cheapest(), strict=False)
        if band != _ALWAYS
    )


@dataclass(frozen=True, slots=True)
class _Step:
    plan: Plan
    inputs: tuple[str, ...]
    chances: Floats


def _steps(calibrators: Sequence[Calibrator], rows: Sequence[Inputs], verify_first: bool) -> Iterator[_Step]:
    """The free signals, then each time whatever comes closest to the full probability for its calls."""
    known = {name for each in calibrators for name in each.inputs}
    whole = Plan.for_inputs(known, verify_first)

    def step(plan: Plan) -> _Step:
        found = best_for(calibrators, plan.among(known))
        if found is None:
            return _Step(plan, (), np.full(len(rows), full.mean()))
        return _Step(plan, found.inputs, found.probabilities(features_of(rows, found.inputs)))

    def distance(chances: Floats) -> float:
        return float(np.mean(special.rel_entr(full, chances) + special.rel_entr(1 - full, 1 - chances)))

    def gain(larger: _Step) -> float:
        return (distance(last.chances) - distance(larger.chances)) / (larger.plan.tests - last.plan.tests)

    full = calibrators[0].probabilities(features_of(rows, calibrators[0].inputs))
    last = step(whole.free)
    for _ in range(MOST_STAGES - 1):
        if last.plan.tests == whole.tests:
            break
        if last.inputs:
            yield last
        best = max(map(step, _larger(last.plan, whole)), key=gain).plan
        # Resamples are judged by how far they lead, but taken count by count, as each is a chance to stop.
        fewest = min(count for count in (*RESAMPLE_COUNTS, np.inf) if count > last.plan.resamples)
        last = step(replace(best, resamples=int(min(best.resamples, fewest))))
    yield _Step(whole, calibrators[0].inputs, full)


def _larger(plan: Plan, whole: Plan) -> Iterator[Plan]:
    for count in RESAMPLE_COUNTS:
        if plan.resamples < count <= whole.resamples:
            yield replace(plan, signals=(*plan.signals, "agreement"), resamples=count)
    for signal in whole.signals:
        if signal not in (*plan.signals, "agreement"):
            first = ["documents"] if signal == "confidence" and whole.verify_first else []
            yield replace(plan, signals=(*plan.signals, *first, signal))


class _BandSearch:
    def __init__(self, chances: Floats, calls: Floats, risk: float) -> None:
        self._chances, self._calls, self._full = chances, calls, chances[-1]
        self._best_auroc = self._auroc(self._full)
        # The threshold is not known yet. It will lie near these: one answer at the risk, and the average.
        ranked = np.sort(self._full)[::-1]
        within = ranked[np.cumsum(1 - ranked) <= risk * np.arange(1, len(ranked) + 1)]
        self._lines = np.array([[1 - risk], [within[-1] if len(within) else 1 - risk]])

    def cheapest(self) -> list[Band]:
        found = [[_ALWAYS] * (len(self._chances) - 1), *map(self._descend, _PRICES)]
        return min((bands for bands in found if self._judge(bands)[1] <= 1), key=lambda b: self._judge(b)[0])

    def _descend(self, price: float) -> list[Band]:
        """Last stage first, so that each has a sensible band even if few answers come to reach it."""
        stages = range(len(self._chances) - 1)
        bands = [_ALWAYS for _ in stages]
        for stage in (*reversed(stages), *stages):
            edges = sorted({0.0, *np.quantile(self._chances[stage], _QUANTILES).round(4).tolist(), 1.0})
            choices = [bands[stage], *combinations(edges, 2), (1.0, 1.0)]
            judged = (self._judge([*bands[:stage], band, *bands[stage + 1 :]]) for band in choices)
            bands[stage] = choices[int(np.argmin([calls + price * spent for calls, spent in judged]))]
        return bands

    def _judge(self, bands: Sequence[Band]) -> tuple[float, float]:
        """The mean calls, and the share that is spent of the scarcer allowance."""
        scores, calls = self._full, np.full(len(self._full), self._calls[-1])
        for stage in reversed(range(len(bands))):
            chances, (low, high) = self._chances[stage], bands[stage]
            stops = (chances <= low) | (chances >= high)
            scores, calls = np.where(stops, chances, scores), np.where(stops, self._calls[stage], calls)
        changed = np.mean((scores >= self._lines) != (self._full >= self._lines))
        lost = self._best_auroc - self._auroc(scores)
        return float(calls.mean()), float(max(lost / _AUROC_TO_SPEND, changed / _DECISIONS_TO_CHANGE))

    def _auroc(self, scores: Floats) -> float:
        level = np.unique(scores, return_inverse=True)[1]
        right, wrong = np.bincount(level, self._full), np.bincount(level, 1 - self._full)
        return float(right @ (np.cumsum(wrong) - wrong / 2) / (right.sum() * wrong.sum()))
