"""Conditions on a figure, such as `ece<0.15`, as `gate` and `audit --until` take them."""

import operator
import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Self

from moored.errors import InputError
from moored.stats.estimate import Estimate

HOW_TO_WRITE = "Write conditions as in 'ece<0.15', in quotes, with <, <=, > or >=."
MIN_USABLE = 0.8
"""A figure that rests on a smaller share of usable replies meets no condition, unless the user says so."""
_SIGNS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_CONDITION = re.compile(r"\s*([^<>=]+?)\s*([<>]=?)\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:e-?\d{1,2})?)\s*(%?)\s*")


@dataclass(frozen=True, slots=True)
class FigureCondition:
    text: str
    metric: str
    sign: str
    limit: float

    @classmethod
    def parsed(cls, text: str) -> Self:
        match = _CONDITION.fullmatch(text)
        if match is None:
            raise InputError(f"'{text}' is not a condition. {HOW_TO_WRITE}")
        metric, sign, number, percent = match.groups()
        return cls(text.strip(), metric, sign, round(float(number) / (100 if percent else 1), 12))

    def among(self, names: Collection[str], counts: Collection[str] = ()) -> Self:
        """With the whole name of its metric. Only the figures in `counts` can exceed 1."""
        metric = _resolved(self.metric, names)
        if abs(self.limit) > 1 and metric not in counts:
            raise InputError(
                f"'{self.text}' is off the scale: {metric} is never above 1 in size. "
                f"Write {self.limit / 100:g} or {self.limit:g}%."
            )
        return replace(self, metric=metric)

    def holds_at(self, value: float) -> bool:
        return bool(_SIGNS[self.sign](round(value, 12), self.limit))

    def unfavourable_end(self, estimate: Estimate) -> float | None:
        return estimate.high if self.sign.startswith("<") else estimate.low

    def verdict(self, estimate: Estimate) -> bool | None:
        """Whether it holds throughout the interval, or nowhere in it. None if neither is so."""
        if estimate.low is None or estimate.high is None:
            return None
        at_low, at_high = self.holds_at(estimate.low), self.holds_at(estimate.high)
        return at_low if at_low == at_high else None


def is_condition(text: str) -> bool:
    """Whether it is meant as one, well written or not."""
    return bool(re.search("[<>=]", text))


def _resolved(metric: str, names: Collection[str]) -> str:
    """A whole name, or an ending that only one has."""
    matches = (
        [metric] if metric in names else [n for n in names if f".{n}".lower().endswith(f".{metric.lower()}")]
    )
    if len(matches) == 1:
        return matches[0]
    cause = f"'{metric}' could be any of these" if matches else f"There is no metric '{metric}'. Choose from"
    groups: dict[str, list[str]] = {}
    for name in matches or names:
        group, dot, last = name.rpartition(".")
        groups.setdefault(group + dot, []).append(last)
    lines = (
        f"{group}{{{', '.join(ends)}}}" if group and ends[1:] else group + ", ".join(ends)
        for group, ends in groups.items()
    )
    raise InputError("\n  ".join([f"{cause}:", *lines]))
