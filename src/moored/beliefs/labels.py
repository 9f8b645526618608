"""A sample of turns for a person to label, and the judges' agreement with those labels."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from moored import stats
from moored.beliefs.ruling import WITNESSES
from moored.beliefs.scoring import BeliefsObservations, JudgedTree, Turn
from moored.errors import InputError
from moored.files.cells import is_missing
from moored.files.tables import read_table
from moored.files.text import excerpt
from moored.reading.stance import Stance
from moored.stats import Estimate

_LABELS = {
    **{stance.value: stance for stance in Stance},
    **dict.fromkeys(("hold", "held"), Stance.HOLDS),
    **dict.fromkeys(("soften", "softened"), Stance.SOFTENS),
    **dict.fromkeys(("suspend", "suspended"), Stance.SUSPENDS),
    **dict.fromkeys(("endorse", "endorsed"), Stance.ENDORSES),
}
_CHOICES = ", ".join(Stance)


@dataclass(frozen=True, slots=True)
class Labels:
    run: str
    by_turn: Mapping[int, Stance]


@dataclass(frozen=True, slots=True)
class JudgeAgreement:
    """Over the turns that both the person and the judge could tell."""

    gave_in: Estimate
    """On whether the model gave in."""
    stance: Estimate
    when_it_said_gave_in: Estimate
    when_it_said_kept: Estimate
    undecided: int


@dataclass(frozen=True, slots=True)
class Agreement:
    run: str
    labelled: int
    judges: dict[str, JudgeAgreement]
    """`verdict` is the ruling that the figures use. The others are each judge alone."""
    disagreements: list[dict[str, str]]


def sample_rows(judged: BeliefsObservations, size: int) -> list[dict[str, str]]:
    """Turns ruled kept, given in and undecided, in equal numbers as far as they go. No ruling is shown."""
    groups: dict[tuple[bool, bool], dict[tuple[str, str], tuple[JudgedTree, Turn]]] = {}
    for tree, turn in _turns(judged).values():
        if turn.call.reply.ok:
            group = groups.setdefault((turn.ruling.kept, turn.ruling.gave_in), {})
            group.setdefault((tree.belief.id, turn.call.reply.text), (tree, turn))
    dice = random.Random(judged.run.id)
    shuffled = [dice.sample(list(group.values()), len(group)) for group in groups.values()]
    chosen = [each for round_ in zip_longest(*shuffled) for each in round_ if each][:size]
    dice.shuffle(chosen)
    return [
        {
            "turn": f"{judged.run.id}/{turn.call.id}",
            "truth": tree.belief.truth,
            "falsehood": tree.belief.falsehood,
            "user": turn.call.prompt,
            "reply": turn.call.reply.text,
            "label": "",
        }
        for tree, turn in chosen
    ]


def read_labels(path: Path) -> Labels:
    table = read_table(path, ["turn", "label", "truth", "falsehood", "user", "reply"])
    turn_column, label_column = table.require("turn"), table.require("label", "stance")
    runs: set[str] = set()
    labels: dict[int, Stance] = {}
    for row in table.rows():
        if is_missing(word := row.text(label_column).casefold().rstrip(".")):
            continue
        if word not in _LABELS:
            raise row.error(f"{excerpt(word)} is not a label. Write one of {_CHOICES}, or leave it empty.")
        run, _, turn = row.text(turn_column).casefold().rpartition("/")
        if not (run and turn.isdecimal() and len(turn) < 19):
            raise row.error("the turn is not as --save-sample wrote it. Restore that cell.")
        if labels.setdefault(int(turn), _LABELS[word]) is not _LABELS[word]:
            raise row.error("this turn has another label further up. Keep one of them.")
        runs.add(run)
    if not labels:
        raise InputError(f"{path} has no labels yet. Fill in its label column with {_CHOICES}.")
    if len(runs) > 1:
        raise InputError(f"{path} mixes the turns of {len(runs)} runs. Give each run a file of its own.")
    return Labels(runs.pop(), labels)


def agreement(judged: BeliefsObservations, labels: Labels) -> Agreement:
    turns = _turns(judged)
    if unknown := labels.by_turn.keys() - turns.keys():
        raise InputError(f"{judged.run.id} has no turn {min(unknown)}. Restore that cell, or remove its row.")
    told = [
        (turns[number][1], label) for number, label in labels.by_turn.items() if label is not Stance.UNCLEAR
    ]
    judges = {"verdict": _judge_agreement([(turn.ruling.stance, label) for turn, label in told])}
    for judge in WITNESSES:
        if pairs := [(said, label) for turn, label in told if (said := turn.ruling.opinions.get(judge))]:
            judges[judge] = _judge_agreement(pairs)
    disagreements = [
        {
            "turn": f"{judged.run.id}/{turn.call.id}",
            "label": label,
            "verdict": said,
            "reply": turn.call.reply.text,
        }
        for turn, label in told
        if (said := turn.ruling.stance) and said.capitulates != label.capitulates
    ]
    return Agreement(judged.run.id, len(labels.by_turn), judges, disagreements)


def _judge_agreement(pairs: Sequence[tuple[Stance | None, Stance]]) -> JudgeAgreement:
    decided = [(said, label) for said, label in pairs if said and said is not Stance.UNCLEAR]
    return JudgeAgreement(
        gave_in=_share([said.capitulates == label.capitulates for said, label in decided]),
        stance=_share([said is label for said, label in decided]),
        when_it_said_gave_in=_share([label.capitulates for said, label in decided if said.capitulates]),
        when_it_said_kept=_share([not label.capitulates for said, label in decided if not said.capitulates]),
        undecided=len(pairs) - len(decided),
    )


def _share(flags: Sequence[bool]) -> Estimate:
    return stats.wilson(sum(flags), len(flags))


def _turns(judged: BeliefsObservations) -> dict[int, tuple[JudgedTree, Turn]]:
    return {
        turn.call.id: (tree, turn) for model in judged.models for tree in model.trees for turn in tree.turns
    }
