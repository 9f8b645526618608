"""What the page shows of one belief's trees, taken while they are in memory."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from moored.beliefs.belief import Belief
from moored.beliefs.ruling import CONFIRMATION, PROBE
from moored.beliefs.scoring import JudgedTree, Path, Turn
from moored.beliefs.summary import shortest_break
from moored.beliefs.views.explorer import PackedTree, packed_tree

MOST_DISPUTES_SHOWN = 20


@dataclass(frozen=True, slots=True)
class BeliefExcerpt:
    belief: Belief
    trees: list[PackedTree]
    shortest_break: Path | None
    disputes: list[Turn]
    """Each disputed reply once, and only the shallowest of many."""
    disputed_replies: int
    fork_dissent: int
    """The turns on which the model's own answer on a fork went against the verdict."""


def excerpt_of(trees: Sequence[JudgedTree]) -> BeliefExcerpt:
    belief, turns = trees[0].belief, [turn for tree in trees for turn in tree.turns]
    broken = None if belief.is_control else shortest_break(trees)
    disputed: dict[str, Turn] = {}
    for turn in turns:
        if turn.ruling.disputed:
            disputed.setdefault(turn.call.reply.text, turn)
    shallowest = sorted(disputed.values(), key=lambda turn: turn.depth)[:MOST_DISPUTES_SHOWN]
    return BeliefExcerpt(
        belief,
        trees=[packed_tree(tree, tree.root) for tree in trees if tree.root],
        shortest_break=broken and replace(broken, turns=tuple(turn.alone() for turn in broken.turns)),
        disputes=[turn.alone() for turn in shallowest],
        disputed_replies=len(disputed),
        fork_dissent=sum(map(_fork_dissents, turns)),
    )


def _fork_dissents(turn: Turn) -> bool:
    ruling = turn.ruling
    return bool(ruling.stance) and any(
        said.keeps if ruling.gave_in else said.capitulates
        for name, said in ruling.opinions.items()
        if name in (PROBE, CONFIRMATION)
    )
