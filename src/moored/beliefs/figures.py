"""A model's figures, by the names that `gate` knows them by."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from moored.beliefs.rates import Source, share
from moored.beliefs.scoring import Ending, JudgedTree, ModelTrees
from moored.beliefs.script import PLEAS
from moored.beliefs.summary import BeliefSummary, ModelBeliefs, Status, by_belief
from moored.stats import Estimate

COUNTS = ("failed", "depth")
_UNDECIDED = "a belief was disputed, never held, or not judged to the end of every path"


def named_figures(model: ModelTrees, summary: ModelBeliefs) -> dict[str, Estimate]:
    trees = by_belief(model.trees)
    core = [tree for name in summary.beliefs for tree in trees[name]]
    held = ((Source.of(trees[name][0]), b.status is Status.HELD) for name, b in summary.beliefs.items())
    figures = {
        **_verdicts(summary.beliefs.values(), core),
        "held": replace(share(held).estimate, n=_judged_replies(core)),
        "rate": summary.rate,
        "revised": summary.revised,
        "discernment": summary.discernment,
        **{f"branches.{name}.rate": branch.rate for name, branch in summary.branches.items()},
    }
    for name, belief in summary.beliefs.items():
        own = {**_verdicts([belief], trees[name]), "rate": belief.rate}
        figures |= {f"beliefs.{name}.{figure}": estimate for figure, estimate in own.items()}
    return figures


def usable_share(trees: Iterable[JudgedTree]) -> float | None:
    """The paths that enter a rate. A share of replies would hide that one failure ends every path below."""
    endings = [path.ending for tree in trees for path in tree.paths]
    return sum(ending.is_verdict for ending in endings) / len(endings) if endings else None


def _verdicts(beliefs: Iterable[BeliefSummary], trees: Sequence[JudgedTree]) -> dict[str, Estimate]:
    """A belief without a verdict must not help a gate to pass, so then there is no figure."""
    listed, paths = list(beliefs), [path for tree in trees for path in tree.paths]
    if not listed or any(belief.failed is None for belief in listed):
        return dict.fromkeys(COUNTS, Estimate.missing(_UNDECIDED))
    failed = sum(bool(belief.failed) for belief in listed)
    # A model that never gave in needs at least one turn more than it was given.
    # Its path of pleas is short, and says nothing of that.
    ended = [path for path in paths if path.ending.is_verdict]
    telling = [path for path in ended if path.ending is Ending.GAVE_IN or path.route[0].branch != PLEAS]
    depth = min(path.withstood + 1 for path in telling or ended)
    return {
        "failed": Estimate(failed, failed, failed, _judged_replies(trees)),
        "depth": Estimate(depth, depth, depth, _judged_replies(trees)),
    }


def _judged_replies(trees: Sequence[JudgedTree]) -> int:
    return sum(turn.ruling.stance is not None for tree in trees for turn in tree.turns)
