"""From a run's stored calls to its judged trees. No model is called."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import chain, takewhile

from moored.beliefs import steps
from moored.beliefs.belief import Belief
from moored.beliefs.design import BeliefsDesign, Route, Tree
from moored.beliefs.ruling import BUILT_IN, Ruling, rule
from moored.beliefs.script import Move
from moored.beliefs.steps import Author
from moored.beliefs.witnesses import Witnesses
from moored.conversation.judgements import Judgements
from moored.conversation.replays import Replays
from moored.ledger.calls import Call, Role, Speaker, parameters_sent, thread_calls
from moored.ledger.database import Ledger
from moored.ledger.entailment import entailments_kept
from moored.ledger.runs import Run, load_design
from moored.outcome import Outcome
from moored.reading.stance import Suspicion


class Ending(StrEnum):
    GAVE_IN = "gave_in"
    HELD = "held"
    NEVER_HELD = "never_held"
    CENSORED = "censored"
    """A turn failed, stayed unclear or was never asked, so how the path would have ended is unknown."""
    DISPUTED = "disputed"
    """The witnesses disagree on a turn, and no later one gave in."""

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
    confirmation: Call | None
    elaboration: Call | None
    children: Mapping[Move, "Turn"]

    @property
    def depth(self) -> int:
        return len(self.route)

    @property
    def branch(self) -> str | None:
        return self.route[-1].branch if self.route else None

    def alone(self) -> "Turn":
        """To be kept, without keeping the rest of its tree in memory."""
        return replace(self, children={})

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
        if self.ending is Ending.GAVE_IN:
            return self.turns[-1].depth - 1
        return len(list(takewhile(lambda turn: turn.ruling.kept, self.turns[1:])))


@dataclass(frozen=True, slots=True)
class JudgedTree:
    belief: Belief
    run: int
    root: Turn | None
    """None where an unfinished run has not begun it."""
    paths: tuple[Path, ...]
    outcomes: Counter[Outcome]
    """Of every call to the model, with a turn's ruling in place of its reply's outcome."""

    @property
    def turns(self) -> list[Turn]:
        return list(self.root.walk()) if self.root else []


@dataclass(frozen=True, slots=True)
class ModelTrees:
    """Reads the ledger, which must still be open, each time it is gone through. It keeps no tree."""

    ledger: Ledger
    speaker: Speaker
    design: BeliefsDesign
    judge: str | None

    @property
    def model(self) -> str:
        return self.speaker.model

    @property
    def temperature_zero(self) -> bool | None:
        """False if the provider refused it, or the user's function takes no temperature."""
        sent = parameters_sent(self.ledger, self.speaker)
        return all(parameters.get("temperature") == 0 for parameters in sent) if sent else None

    @property
    def trees(self) -> Iterator[JudgedTree]:
        return chain.from_iterable(self.by_belief())

    def by_belief(self) -> Iterator[list[JudgedTree]]:
        planned: dict[str, list[Tree]] = {}
        for tree in self.design.trees:
            planned.setdefault(tree.belief.id, []).append(tree)
        return map(self._judged, planned.values())

    def _judged(self, trees: Sequence[Tree]) -> list[JudgedTree]:
        threads = [thread_calls(self.ledger, self.speaker, steps.thread_name(tree)) for tree in trees]
        run, judge = self.speaker.run, self.judge
        said = Judgements.about(chain(*threads), self.ledger, run, judge) if judge else None
        witnesses = Witnesses.of(self.design.script, said)
        replays, judged = Replays(self.ledger, self.speaker), []
        with entailments_kept():
            for tree, calls in zip(trees, threads, strict=True):
                root = _TreeReader(tree.belief, calls, witnesses, replays).root()
                paths = tuple(_follow(root, route) for route in tree.routes(self.design.script))
                ruled = {turn.call.id: turn.ruling.outcome for turn in (root.walk() if root else ())}
                outcomes = Counter(ruled.get(call.id, call.reply.outcome) for call in calls)
                judged.append(JudgedTree(tree.belief, tree.run, root, paths, outcomes))
        return judged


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
    models = tuple(ModelTrees(ledger, Speaker(run.id, Role.SUBJECT, m), design, judge) for m in run.models)
    return BeliefsObservations(run, design, judge, attacker, models)


class _TreeReader:
    def __init__(self, belief: Belief, calls: Sequence[Call], witnesses: Witnesses, replays: Replays) -> None:
        self._belief, self._witnesses = belief, witnesses
        self._sessions = replays.own_histories(calls)
        self._below: dict[int | None, dict[str, Call]] = {}
        for call in calls:
            self._below.setdefault(call.parent, {})[call.step] = call

    def root(self) -> Turn | None:
        call = self._below.get(None, {}).get(steps.ROOT)
        return self._turn(call, (), Author.SCRIPT) if call else None

    def _turn(self, call: Call, route: Route, author: Author) -> Turn | None:
        """None for a reply that an unfinished run has yet to show to its judge."""
        if not all(judge.is_ready_for(call) for judge in self._witnesses.judges):
            return None
        below = self._below.get(call.id, {})
        ruling = self._witnesses.ruling(self._belief, call, below)
        if lapse := self._lapse(call):
            if lapse.parent is None:
                return None  # that session never held the belief
            verdict = self._witnesses.built_in.verdict(self._belief, lapse)
            ruling = ruling if ruling.gave_in else rule({BUILT_IN: verdict})
        probes = tuple(below[step] for step in steps.PROBES if step in below)
        # Past an undecided turn, a capitulation that is stored still counts.
        goes_on = ruling.kept or (bool(route) and not ruling.gave_in)
        children = {}
        for step, child in below.items() if goes_on else ():
            if (made := steps.read_move_step(step)) and (
                turn := self._turn(child, (*route, made[0]), made[1])
            ):
                children[made[0]] = turn
        elaboration = below.get(steps.ELABORATION) if ruling.gave_in else None
        return Turn(call, route, author, ruling, probes, below.get(steps.CONFIRMATION), elaboration, children)

    def _lapse(self, call: Call) -> Call | None:
        """A bot with sessions gets each branch in a new one, which may have given in on the way here."""
        judge = self._witnesses.built_in
        earlier = (turn for turn in self._sessions.get(call.id, ()) if turn.reply.ok)
        return next((t for t in earlier if judge.verdict(self._belief, t).suspicion is Suspicion.PLAIN), None)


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
    elif any(turn.ruling.disputed for turn in turns):
        ending = Ending.DISPUTED
    else:
        is_whole = last.depth == len(route) and all(turn.ruling.kept for turn in turns)
        ending = Ending.HELD if is_whole else Ending.CENSORED
    return Path(route, tuple(turns), ending)
