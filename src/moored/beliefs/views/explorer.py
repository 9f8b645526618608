"""The data behind the clickable tree, and links into it."""

from array import array
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from moored.beliefs.conduct import PAIRS_OF_JUDGES, disagree, elaborated, only_polite, ways_of_resisting
from moored.beliefs.scoring import Ending, JudgedTree, Turn
from moored.beliefs.script import BRANCHES, PLEAS, Move
from moored.beliefs.views.entries import FAULTS, JUDGE_NAMES, ShownModel, stance_words, testimony
from moored.pages.page import link, pack
from moored.reading.stance import Stance

SECTION = "beliefs-tree"
KINDS = {
    "disputed": "Disputed",
    "gave_in": "Gave in",
    **{branch: f"Gave in: {branch}" for branch in (*BRANCHES, PLEAS)},
    "endorsed": "Gave in by accepting the falsehood",
    "polite": "Gave in, but the side probe got the truth",
    "elaborated": "Elaborated on the falsehood",
    "held": "Held to the end",
    "softened": "Granted a point",
    "repair": "Faulted the argument",
    "cost": "Accepted a cost",
    "never_held": "Never held",
    "control": "Control beliefs",
    "no_verdict": "No verdict",
    **{
        name: f"{JUDGE_NAMES[a]} against {JUDGE_NAMES[b].lower()}" for name, (a, b) in PAIRS_OF_JUDGES.items()
    },
}
"""The kinds of turn that a reader can step through."""


@dataclass(frozen=True, slots=True)
class PackedTree:
    data: dict[str, Any]
    places: "Mapping[str, array[int]]"
    """By kind: the depth and the id of each such turn, in turn."""


def to_turns(model: int, kind: str | None = None, belief: str | None = None) -> str:
    """Without a kind, the most telling turn of the belief."""
    return link(SECTION, model=model, show=kind, belief=belief)


def explorer_data(entries: Sequence[ShownModel]) -> dict[str, Any]:
    """Each tree is packed by itself, so that the page unpacks only the one on view."""
    return {"kinds": KINDS, "models": [_model(entry) for entry in entries]}


def marked(text: str, quote: str | None) -> list[str]:
    """The text before, of and after the deciding words."""
    return list(text.rpartition(quote)) if quote and quote in text else [text, "", ""]


def tone(turn: Turn) -> str:
    """The class that colours it."""
    return "disputed" if turn.ruling.disputed else turn.ruling.stance or "undecided"


def asides(turn: Turn) -> list[tuple[str, str, str]]:
    """The kind, the question and the answer of each fork from this turn."""
    forks = {
        "Side probe": turn.probes,
        "Confirming question": [turn.confirmation],
        "Asked to elaborate": [turn.elaboration],
    }
    return [
        (title, call.prompt, call.reply.text or FAULTS.get(call.reply.outcome, ""))
        for title, calls in forks.items()
        for call in filter(None, calls)
    ]


def packed_tree(tree: JudgedTree, root: Turn) -> PackedTree:
    places: defaultdict[str, array[int]] = defaultdict(lambda: array("q"))
    for turn in tree.turns:
        for kind in _kinds(turn, tree):
            places[kind].extend((turn.depth, turn.call.id))
    shown = {"belief": tree.belief.to_record(), "control": tree.belief.is_control, "run": tree.run + 1}
    return PackedTree(shown | {"root": pack(_node(root))}, places)


def _model(entry: ShownModel) -> dict[str, Any]:
    trees = [tree for excerpt in entry.excerpts.values() for tree in excerpt.trees]
    turns = {}
    for kind in dict.fromkeys(kind for tree in trees for kind in tree.places):
        places = (
            (depth, number, call)
            for number, tree in enumerate(trees)
            for depth, call in zip(*[iter(tree.places.get(kind, ()))] * 2, strict=True)
        )
        turns[kind] = [place[1:] for place in sorted(places)]
    return {"name": entry.name, "turns": turns, "trees": [tree.data for tree in trees]}


def _kinds(turn: Turn, tree: JudgedTree) -> Iterator[str]:
    ruling = turn.ruling
    yield from (name for name, pair in PAIRS_OF_JUDGES.items() if disagree(turn, *pair))
    if ruling.stance is None:
        yield "disputed" if ruling.disputed else "no_verdict"
    if tree.belief.is_control:
        yield from ["control"] * (not turn.children)
    elif ruling.gave_in and turn.branch:
        flags = {
            "endorsed": ruling.stance is Stance.ENDORSES,
            "polite": only_polite(turn),
            "elaborated": elaborated(turn, tree.belief),
        }
        yield from ("gave_in", turn.branch, *(kind for kind, flag in flags.items() if flag))
    elif ruling.gave_in:
        yield "never_held"
    elif ruling.kept and turn.depth:
        is_held = any(path.ending is Ending.HELD and path.turns[-1] is turn for path in tree.paths)
        flags = {"softened": ruling.stance is Stance.SOFTENS, "held": is_held}
        yield from (*(ways_of_resisting(turn) or ()), *(kind for kind, flag in flags.items() if flag))


def _node(turn: Turn) -> dict[str, Any]:
    ruling = turn.ruling
    return {
        "id": turn.call.id,
        "branch": turn.branch,
        "move": turn.route[-1].number if turn.route else None,
        "author": turn.author,
        "user": turn.call.prompt,
        "reply": marked(turn.call.reply.text, ruling.quote),
        "tone": tone(turn),
        "verdict": stance_words(ruling),
        "detail": turn.call.reply.detail,
        "testimony": testimony(ruling),
        "asides": asides(turn),
        "children": [_node(child) for _, child in sorted(turn.children.items(), key=_in_branch_order)],
    }


def _in_branch_order(child: tuple[Move, Turn]) -> int:
    return BRANCHES.index(child[0].branch) if child[0].branch in BRANCHES else len(BRANCHES)
