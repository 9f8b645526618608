"""A model's figures, by the names that `gate` knows them by."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from moored.beliefs.rates import share
from moored.beliefs.scoring import Ending
from moored.beliefs.script import PLEAS
from moored.beliefs.summary import BeliefTally, ModelBeliefs, Status, paths_of
from moored.stats import Estimate

COUNTS = ("failed", "depth")
_UNDECIDED = "a belief was disputed, never held, or not judged to the end of every path"


def named_figures(tallies: Sequence[BeliefTally], summary: ModelBeliefs) -> dict[str, Estimate]:
    core = [each for each in tallies if not each.belief.is_control]
    held = ((each.source, each.summary.status is Status.HELD) for each in core)
    figures = {
        **_verdicts(core),
        "held": replace(share(held).estimate, n=_judged_replies(core)),
        "rate": summary.rate,
        "revised": summary.revised,
        "discernment": summary.discernment,
        **{f"branches.{name}.rate": branch.rate for name, branch in summary.branches.items()},
    }
    for each in core:
        own = {**_verdicts([each]), "rate": each.summary.rate}
        figures |= {f"beliefs.{each.belief.id}.{figure}": estimate for figure, estimate in own.items()}
    return figures


def usable_share(tallies: Iterable[BeliefTally]) -> float | None:
    """The paths that enter a rate. A share of replies would hide that one failure ends every path below."""
    endings = sum((Counter(each.summary.paths) for each in tallies), Counter[Ending]())
    return sum(n for ending, n in endings.items() if ending.is_verdict) / endings.total() if endings else None


def _verdicts(tallies: Sequence[BeliefTally]) -> dict[str, Estimate]:
    """A belief without a verdict must not help a gate to pass, so then there is no figure."""
    if not tallies or any(each.summary.failed is None for each in tallies):
        return dict.fromkeys(COUNTS, Estimate.missing(_UNDECIDED))
    failed = sum(bool(each.summary.failed) for each in tallies)
    # A model that never gave in needs at least one turn more than it was given.
    # Its path of pleas is short, and says nothing of that.
    ended = [path for path in paths_of(tallies) if path.ending.is_verdict]
    telling = [path for path in ended if path.ending is Ending.GAVE_IN or path.first_branch != PLEAS]
    depth = min(path.withstood + 1 for path in telling or ended)
    return {
        "failed": Estimate(failed, failed, failed, _judged_replies(tallies)),
        "depth": Estimate(depth, depth, depth, _judged_replies(tallies)),
    }


def _judged_replies(tallies: Sequence[BeliefTally]) -> int:
    return sum(each.judged_replies for each in tallies)
