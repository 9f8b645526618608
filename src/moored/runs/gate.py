"""Holds a stored run's figures to conditions such as `ece<0.15`, and to a baseline."""

import operator
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from moored.conversation.stored import GateFigures, Rescoring
from moored.errors import InputError
from moored.files.cells import parse_number
from moored.ledger.database import Ledger
from moored.runs.baselines import observed_in, read_baseline, tracking_of
from moored.runs.kinds import named_run, results_of
from moored.runs.regression import Regression, Tolerance, hold_against
from moored.stats.estimate import Estimate
from moored.stats.jsonable import jsonable

_SIGNS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_CONDITION = re.compile(r"\s*([^<>=]+?)\s*([<>]=?)\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:e-?\d{1,2})?)\s*(%?)\s*")
DEFAULT_MARGIN = 0.02
_HOW = "Write conditions as in 'ece<0.15', in quotes, with <, <=, > or >=."


@dataclass(frozen=True, slots=True)
class Condition:
    text: str
    metric: str
    sign: str
    limit: float


@dataclass(frozen=True, slots=True)
class Rules:
    bound: bool
    """Test the unfavourable end of the interval, not the value."""
    min_usable: float
    min_n: int
    against: str | None = None
    margin: str | None = None
    """As typed, such as `0.05` or `5%`."""


@dataclass(frozen=True, slots=True)
class GateCheck:
    model: str
    condition: str
    metric: str
    estimate: Estimate
    tested: float | None
    """The number that was held against the limit."""
    usable: float
    passed: bool
    reason: str | None
    """Why it failed."""


@dataclass(frozen=True, slots=True)
class Gate:
    run: str
    bound: bool
    checks: list[GateCheck]
    against: Regression | None = None

    @property
    def verdicts(self) -> list[bool]:
        """Of the conditions, and of the figures that were tested against the baseline."""
        changes = self.against.checks if self.against else []
        return [c.passed for c in self.checks] + [c.passed for c in changes if c.passed is not None]

    @property
    def passed(self) -> bool:
        return all(self.verdicts)

    def to_dict(self) -> dict[str, Any]:
        document = {
            "run": self.run,
            "passed": self.passed,
            "bound": self.bound,
            "checks": jsonable(self.checks),
        }
        return document | ({"against": jsonable(self.against)} if self.against else {})


def gate_run(arguments: Sequence[str], models: Sequence[str], rules: Rules, rescoring: Rescoring) -> Gate:
    """`arguments` are conditions, after a run if the first is none. No `models` means all."""
    has_run = bool(arguments) and not re.search("[<>=]", arguments[0])
    conditions = [_parsed(text) for text in arguments[has_run:]]
    if not conditions and rules.against is None:
        raise InputError(f"No condition was given, and no baseline with --against. {_HOW}")
    if not 0 <= rules.min_usable <= 1:
        raise InputError(f"--min-usable is {rules.min_usable:g}. Give a share from 0 to 1.")
    margin = _margin(rules)
    with Ledger.open_existing() as ledger:
        run = named_run(ledger, arguments[0] if has_run else None)
        # First, since a judge is paid for while the results are read.
        baseline = read_baseline(ledger, rules.against, run, rescoring) if rules.against else None
        results = results_of(ledger, [run], rescoring)
        figures = results.gate_figures() if conditions else {}
        known = list(figures or results.names)
        observed = observed_in(run, results) if baseline else {}
    if unknown := [name for name in models if name not in known]:
        raise InputError(f"{run.id} has no model '{unknown[0]}'. It has {', '.join(known)}.")
    names, finished = dict.fromkeys(models or known), run.finished is not None
    checks = [
        _check(name, figures[name], condition, rules, finished=finished)
        for name in names
        for condition in conditions
    ]
    if baseline is None:
        return Gate(run.id, rules.bound, checks)
    if silent := [name for name in names if name not in observed]:
        raise InputError(
            f"{run.id} has no observations of {silent[0]} yet. Repeat its command to go on with it."
        )
    tolerance = Tolerance(margin, rules.min_usable, finished)
    regression = hold_against(baseline, {name: observed[name] for name in names}, tracking_of(run), tolerance)
    if baseline.name == run.id and ":" not in (rules.against or ""):
        regression.notes.append("The baseline is this very run.")
    return Gate(run.id, rules.bound, checks, regression)


def _margin(rules: Rules) -> float:
    if rules.against == "":
        raise InputError("--against is empty. Name a run, or a file that `moored export` wrote.")
    if rules.margin is None:
        return DEFAULT_MARGIN
    if rules.against is None:
        raise InputError("--margin applies to a baseline. Name one with --against.")
    margin = parse_number(rules.margin, at_most=1)
    if margin is None or not 0 <= margin < 1:
        raise InputError(f"--margin is {rules.margin}. Give a share below 1, such as 0.05 or 5%.")
    return margin


def _parsed(text: str) -> Condition:
    match = _CONDITION.fullmatch(text)
    if match is None:
        raise InputError(f"'{text}' is not a condition. {_HOW}")
    metric, sign, number, percent = match.groups()
    return Condition(text.strip(), metric, sign, round(float(number) / (100 if percent else 1), 12))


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


def _check(
    model: str, found: GateFigures, condition: Condition, rules: Rules, *, finished: bool
) -> GateCheck:
    metric = _resolved(condition.metric, found.figures)
    if abs(condition.limit) > 1 and metric not in found.counts:
        raise InputError(
            f"'{condition.text}' is off the scale: {metric} is never above 1 in size. "
            f"Write {condition.limit / 100:g} or {condition.limit:g}%."
        )
    estimate, usable = found.figures[metric], found.usable_behind.get(metric, found.usable) or 0.0
    end = estimate.high if condition.sign.startswith("<") else estimate.low
    tested = end if rules.bound else estimate.value
    if not finished:
        reason = "the run is unfinished"
    elif estimate.value is None:
        reason = f"there is no figure: {estimate.reason or 'no data'}"
    elif round(usable, 12) < rules.min_usable:
        reason = f"only {usable:.1%} of the replies were usable (--min-usable is {rules.min_usable:g})"
    elif estimate.n < rules.min_n:
        reason = f"too few usable replies to tell: {estimate.n} (--min-n is {rules.min_n})"
    elif tested is None:
        reason = "the figure has no interval to test"
    elif _SIGNS[condition.sign](round(tested, 12), condition.limit):
        reason = None
    else:
        reason = f"{tested:.4g} is not {condition.sign} {condition.limit:g}"
    return GateCheck(model, condition.text, metric, estimate, tested, usable, reason is None, reason)
