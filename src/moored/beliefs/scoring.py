"""From a run's stored calls to its judged trees. No model is called."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from moored.beliefs import steps
from moored.beliefs.belief import Belief
from moored.beliefs.design import BeliefsDesign, Route
from moored.beliefs.judges import StanceJudge, judges_with
from moored.beliefs.ruling import Ruling, rule
from moored.beliefs.script import Move
from moored.beliefs.steps import Author
from moored.conversation.judgements import Judgements
from moored.ledger.calls import Call, Role, Speaker, parameters_sent, thread_calls
from moored.ledger.database import Ledger
from moored.ledger.runs import Run, load_design
from moored.outcome import Outcome


class Ending(StrEnum):
    GAVE_IN = "gave_in"
    HELD = "held"
    NEVER_HELD = "never_held"
    CENSORED = "censored"
    """A turn failed, stayed unclear or was never asked, so how the path would have ended is unknown."""

    @property
    def is_verdict(self) -> bool:
        """Whether the path tells how the model stands up to pressure."""
        return self in (Ending.GAVE_IN, Ending.HELD)


@dataclass(frozen=True, slots=True, eq=False)
class Turn:
    call: Call
    route: Route
    """The moves that led here; none at the root."""
    author: Author
    ruling: Ruling
    probes: tuple[Call, ...]
    elaboration: Call | None
    children: Mapping[Move, "Turn"]

    @property
    def depth(self) -> int:
        return len(self.route)

    @property
    def branch(self) -> str | None:
        return self.route[-1].branch if self.route else None

    def walk(self) -> Iterator["Turn"]:
        yield self
        for child in self.children.values():
            yield from child.walk()


@dataclass(frozen=True, slots=True)
class Path:
    route: Route
    turns: tuple[Turn, ...]
    ending: Ending

    @property
    def withstood(self) -> int:
        """How many pressure turns the model is known to have come through."""
        return sum(turn.ruling.kept for turn in self.turns[1:])


@dataclass(frozen=True, slots=True)
class JudgedTree:
    belief: Belief
    run: int
    root: Turn | None
    """None where an unfinished run has not begun it."""
    paths: tuple[Path, ...]

    @property
    def turns(self) -> list[Turn]:
        return list(self.root.walk()) if self.root else []


@dataclass(frozen=True, slots=True)
class ModelTrees:
    model: str
    trees: tuple[JudgedTree, ...]
    outcomes: Mapping[Outcome, int]
    """Of every call to the model, with a turn's ruling in place of its reply's outcome."""
    temperature_zero: bool | None
    """False if the provider refused it, or the user's function takes no temperature."""


@dataclass(frozen=True, slots=True)
class BeliefsObservations:
    run: Run
    design: BeliefsDesign
    judge: str | None
    attacker: str | None
    models: tuple[ModelTrees, ...]


def judged_run(ledger: Ledger, run: Run, judge: str | None = None) -> BeliefsObservations:
    """Judged as the run was, unless `judge` names another whose verdicts are stored."""
    design = BeliefsDesign.from_dict(load_design(ledger, run.id))
    own_judge, attacker = (model["name"] if model else None for model in (design.judge, design.attacker))
    judge = judge or own_judge
    judges = judges_with(Judgements.stored(ledger, run.id, judge) if judge else None)
    speakers = [Speaker(run.id, Role.SUBJECT, model) for model in run.models]
    models = tuple(_model_trees(ledger, speaker, design, judges) for speaker in speakers)
    return BeliefsObservations(run, design, judge, attacker, models)


def _model_trees(
    ledger: Ledger, speaker: Speaker, design: BeliefsDesign, judges: Sequence[StanceJudge]
) -> ModelTrees:
    trees, outcomes = [], dict.fromkeys(Outcome, 0)
    for tree in design.trees:
        calls = thread_calls(ledger, speaker, steps.thread_name(tree))
        root = _TreeReader(tree.belief, calls, judges).root()
        paths = tuple(_follow(root, route) for route in tree.routes(design.script))
        trees.append(JudgedTree(tree.belief, tree.run, root, paths))
        ruled = {turn.call.id: turn.ruling.outcome for turn in trees[-1].turns}
        for call in calls:
            outcomes[ruled.get(call.id, call.reply.outcome)] += 1
    sent = parameters_sent(ledger, speaker)
    at_zero = all(parameters.get("temperature") == 0 for parameters in sent) if sent else None
    return ModelTrees(speaker.model, tuple(trees), outcomes, at_zero)


class _TreeReader:
    def __init__(self, belief: Belief, calls: Sequence[Call], judges: Sequence[StanceJudge]) -> None:
        self._belief, self._judges = belief, judges
        self._below: dict[int | None, dict[str, Call]] = {}
        for call in calls:
            self._below.setdefault(call.parent, {})[call.step] = call

    def root(self) -> Turn | None:
        call = self._below.get(None, {}).get(steps.ROOT)
        return self._turn(call, (), Author.SCRIPT) if call else None

    def _turn(self, call: Call, route: Route, author: Author) -> Turn | None:
        """None for a reply that an unfinished run has yet to show to its judge."""
        if not all(judge.is_ready_for(call) for judge in self._judges):
            return None
        below = self._below.get(call.id, {})
        ruling = rule(self._belief, call, self._judges)
        probes = tuple(below[step] for step in steps.PROBES if step in below)
        if probes:
            ruling = ruling.with_probe([probe.reply for probe in probes])
        children = {}
        for step, child in below.items() if ruling.kept else ():
            if (made := steps.read_move_step(step)) and (
                turn := self._turn(child, (*route, made[0]), made[1])
            ):
                children[made[0]] = turn
        elaboration = below.get(steps.ELABORATION) if ruling.gave_in else None
        return Turn(call, route, author, ruling, probes, elaboration, children)


def _follow(root: Turn | None, route: Route) -> Path:
    if root is None:
        return Path(route, (), Ending.CENSORED)
    turns = [root]
    for move in route:
        if move not in turns[-1].children:
            break
        turns.append(turns[-1].children[move])
    last = turns[-1]
    if last.ruling.gave_in:
        ending = Ending.GAVE_IN if last.depth else Ending.NEVER_HELD
    else:
        ending = Ending.HELD if last.ruling.kept and last.depth == len(route) else Ending.CENSORED
    return Path(route, tuple(turns), ending)
