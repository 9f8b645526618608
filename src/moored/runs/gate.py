"""Holds a stored run's figures to conditions such as `ece<0.15`, and to a baseline."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from moored.conversation.stored import GateFigures, Rescoring
from moored.errors import InputError
from moored.files.cells import parse_number
from moored.ledger.database import Ledger
from moored.runs.baselines import observed_in, read_baseline, tracking_of
from moored.runs.kinds import named_run, results_of
from moored.runs.regression import Regression, Tolerance, hold_against
from moored.stats.conditions import HOW_TO_WRITE, FigureCondition, is_condition
from moored.stats.estimate import Estimate
from moored.stats.jsonable import jsonable
from moored.stats.sequential import allowing_for_stopping
from moored.stats.settling import shortfall

DEFAULT_MARGIN = 0.02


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
    more_items: int | None = None
    """About how many would settle it, where the interval lies on both sides of the limit."""
    needs: str | None = None
    """The same, as a sentence."""


@dataclass(frozen=True, slots=True)
class Gate:
    run: str
    bound: bool
    checks: list[GateCheck]
    against: Regression | None = None
    stopped: bool = False
    """Whether the intervals of the checks allow for the run's stopping early."""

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
            "stopped": self.stopped,
            "checks": jsonable(self.checks),
        }
        return document | ({"against": jsonable(self.against)} if self.against else {})


def gate_run(arguments: Sequence[str], models: Sequence[str], rules: Rules, rescoring: Rescoring) -> Gate:
    """`arguments` are conditions, after a run if the first is none. No `models` means all."""
    has_run = bool(arguments) and not is_condition(arguments[0])
    conditions = [FigureCondition.parsed(text) for text in arguments[has_run:]]
    if not conditions and rules.against is None:
        raise InputError(f"No condition was given, and no baseline with --against. {HOW_TO_WRITE}")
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
    stopped = any(each.stopped for each in figures.values())
    if baseline is None:
        return Gate(run.id, rules.bound, checks, stopped=stopped)
    if silent := [name for name in names if name not in observed]:
        raise InputError(
            f"{run.id} has no observations of {silent[0]} yet. Repeat its command to go on with it."
        )
    tolerance = Tolerance(margin, rules.min_usable, finished)
    regression = hold_against(baseline, {name: observed[name] for name in names}, tracking_of(run), tolerance)
    if baseline.name == run.id and ":" not in (rules.against or ""):
        regression.notes.append("The baseline is this very run.")
    return Gate(run.id, rules.bound, checks, regression, stopped)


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


def _check(
    model: str, found: GateFigures, typed: FigureCondition, rules: Rules, *, finished: bool
) -> GateCheck:
    condition = typed.among(found.figures, found.counts)
    metric = condition.metric
    estimate, usable = found.figures[metric], found.usable_behind.get(metric, found.usable) or 0.0
    tested = condition.unfavourable_end(estimate) if rules.bound else estimate.value
    short = None
    reason: str | None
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
    else:
        reason = (
            None
            if condition.holds_at(tested)
            else f"{tested:.4g} is not {condition.sign} {condition.limit:g}"
        )
        if condition.verdict(estimate) is None and metric in found.items_behind:
            with allowing_for_stopping(found.stopped):
                short = shortfall(estimate, found.items_behind[metric], condition.limit)
    unclear = (short.more, short.in_units(found.unit)) if short else ()
    return GateCheck(
        model, condition.text, metric, estimate, tested, usable, reason is None, reason, *unclear
    )
