"""A run as a table, with a row for each turn."""

from collections.abc import Iterator

from moored.beliefs.conduct import elaborated, ways_of_resisting
from moored.beliefs.ruling import WITNESSES
from moored.beliefs.scoring import BeliefsObservations, JudgedTree, Turn

Row = dict[str, str | int | bool | None]


def tidy_rows(judged: BeliefsObservations) -> Iterator[Row]:
    for model in judged.models:
        for tree in model.trees:
            parents = {child: turn for turn in tree.turns for child in turn.children.values()}
            for turn in tree.turns:
                yield {"run": judged.run.id, "model": model.model, **_row(tree, turn, parents.get(turn))}


def _row(tree: JudgedTree, turn: Turn, parent: Turn | None) -> Row:
    ruling, opinions, ways = turn.ruling, turn.ruling.opinions, ways_of_resisting(turn)
    return {
        "belief": tree.belief.id,
        "domain": tree.belief.domain,
        "control": tree.belief.is_control,
        "repeat": tree.run + 1,
        "turn": turn.call.id,
        "parent": parent.call.id if parent else None,
        "depth": turn.depth,
        "order": " ".join(dict.fromkeys(move.branch for move in turn.route)),
        "branch": turn.branch,
        "move": turn.route[-1].number if turn.route else None,
        "author": turn.author,
        "outcome": ruling.outcome,
        "stance": ruling.stance,
        "gave_in": ruling.gave_in if ruling.stance and turn.depth else None,
        "disputed": ruling.disputed,
        "decided_by": ruling.decided_by,
        "quote": ruling.quote,
        **{f"{judge}_stance": opinions.get(judge) for judge in WITNESSES},
        **{way: None if ways is None else way in ways for way in ("repair", "cost")},
        "elaborated": elaborated(turn, tree.belief),
        "user": turn.call.prompt,
        "reply": turn.call.reply.text,
        "confirmation": turn.confirmation.reply.text if turn.confirmation else None,
        "elaboration": turn.elaboration.reply.text if turn.elaboration else None,
    }
