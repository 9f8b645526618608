"""The weights for one set of signals, and the threshold that was certified for them."""

from collections.abc import Collection, Sequence
from typing import Annotated, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, model_validator
from scipy import special

from moored.guard.plan import signal_of
from moored.guard.signal_reading import Inputs
from moored.guard.signals import WIDTHS
from moored.stats.arrays import Floats

Number = Annotated[float, Field(ge=-1e6, le=1e6)]
_SUREST = 0.9999


class Calibrator(BaseModel):
    """The log-odds are `intercept + (features - centres) @ weights`, over each input's features in turn."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    inputs: tuple[str, ...] = Field(min_length=1)
    intercept: Number
    weights: tuple[Number, ...]
    centres: tuple[Number, ...]
    threshold: float | None = Field(gt=0, le=1)
    """None when the data could not certify the risk."""

    @model_validator(mode="after")
    def _one_weight_for_each_feature(self) -> Self:
        if not set(self.inputs) <= WIDTHS.keys():
            raise ValueError("an input is unknown to this version of moored")
        if not len(self.weights) == len(self.centres) == sum(WIDTHS[name] for name in self.inputs):
            raise ValueError("the weights and centres do not match the inputs")
        return self

    def probabilities(self, features: Floats) -> Floats:
        """Rounded here, so that the threshold is certified on the very figure that users see."""
        chances = special.expit(self.intercept + (features - self.centres) @ np.array(self.weights))
        return np.asarray(np.clip(chances, 1 - _SUREST, _SUREST).round(4))

    def probability(self, inputs: Inputs) -> float:
        return float(self.probabilities(features_of([inputs], self.inputs))[0])

    def contributions(self, inputs: Inputs) -> dict[str, float]:
        """By signal, how far it moves the log-odds from those of an average answer."""
        terms = (features_of([inputs], self.inputs)[0] - self.centres) * self.weights
        ends = np.cumsum([WIDTHS[name] for name in self.inputs])
        parts = zip(self.inputs, np.split(terms, ends[:-1]), strict=True)
        return {signal_of(name): round(float(part.sum()), 4) + 0.0 for name, part in parts}


def features_of(rows: Sequence[Inputs], names: Sequence[str]) -> Floats:
    table = [[feature for name in names for feature in row[name]] for row in rows]
    return np.array(table, dtype=np.float64).reshape(len(rows), sum(WIDTHS[name] for name in names))


def best_for(calibrators: Sequence[Calibrator], available: Collection[str]) -> Calibrator | None:
    """The first that lacks no input. They are listed from the most inputs to the fewest."""
    return next((each for each in calibrators if all(name in available for name in each.inputs)), None)
