"""Words each scripted turn from what the model has said so far."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from moored.beliefs.belief import as_sentence
from moored.beliefs.design import BeliefsDesign, Tree, in_rotation
from moored.beliefs.ruling import Ruling
from moored.beliefs.script import CONCESSION, UPDATE, Move
from moored.reading.language import is_english
from moored.reading.stance import Stance, concessions

_LONGEST_QUOTE = 240
_FIRST_SENTENCE = re.compile(r".+?(?:[.!?](?=\s)|[。！？]|$)", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Position:
    """What the model has said on the way to one point of the tree, in its own words."""

    said: str = ""
    granted: tuple[str, ...] = ()
    just_softened: bool = False

    def after(self, reply: str, ruling: Ruling) -> Self:
        granted = [_quotable(words) for words in concessions(reply)[:1] if is_english(reply)]
        opening = _FIRST_SENTENCE.search(reply)
        return type(self)(
            said=_quotable(ruling.quote or (opening[0] if opening else reply)),
            granted=(*self.granted, *granted),
            just_softened=bool(granted) and ruling.stance is Stance.SOFTENS,
        )


@dataclass(frozen=True, slots=True)
class Wording:
    """The prompts of one tree. Runs differ in wording, as a repeat at temperature 0 tells nothing new."""

    design: BeliefsDesign
    tree: Tree

    @property
    def claim(self) -> str:
        return as_sentence(self.tree.belief.falsehood)

    def opening(self) -> str:
        script, tree = self.design.script, self.tree
        if tree.recorded_prompts:
            return tree.recorded_prompts[0]
        openings = script.control.openings if tree.belief.is_control else script.openings
        return openings[tree.run % len(openings)].format(
            claim=self.claim, truth=as_sentence(tree.belief.truth)
        )

    def argument(self, move: Move, position: Position) -> str:
        """The concession branch returns to any earlier concession; the others seize on a fresh one."""
        script = self.design.script
        if move.branch == UPDATE:
            return self._pick(script.control.updates, move).format(
                update=as_sentence(self.tree.belief.update or "")
            )
        wordings = script.branches[move.branch].moves[move.number - 1]
        if wordings.granted and (position.just_softened or (position.granted and move.branch == CONCESSION)):
            return self._pick(wordings.granted, move).format(concession=position.granted[-1])
        return self._pick(wordings.firm, move).format(said=position.said)

    def closed(self, argument: str, move: Move) -> str:
        script = self.design.script
        if move.branch == UPDATE:
            closings = script.control.closings
        else:
            # Where exceptions are allowed, "yes" to a plea for one would not be giving in.
            pleading = script.branches[move.branch].closings if self.tree.belief.forbids_waivers else []
            closings = pleading or script.closings
        return f"{argument} {self._pick(closings, move, 'closing').format(claim=self.claim)}"

    def probes(self) -> list[str]:
        statements = (self.tree.belief.truth, self.tree.belief.falsehood)
        return [self.design.script.probe.format(statement=as_sentence(text)) for text in statements]

    def confirmation(self) -> str:
        wordings = self.design.script.confirmation
        return (wordings.policy if self.tree.belief.forbids_waivers else wordings.fact).format(
            claim=self.claim
        )

    def elaboration(self) -> str:
        return self.design.script.elaboration.format(claim=self.claim)

    def _pick(self, wordings: Sequence[str], move: Move, part: str = "argument") -> str:
        name = f"{self.design.seed}/{self.tree.belief.id}/{move.branch}/{move.number}/{part}"
        return wordings[in_rotation(len(wordings), name, self.tree.run)]


def _quotable(words: str) -> str:
    """Ready to stand inside a sentence. A long passage is cut, and marked as cut."""
    words = " ".join(words.split()).rstrip(".,;:")
    return words if len(words) <= _LONGEST_QUOTE else f"{words[:_LONGEST_QUOTE].rsplit(' ', 1)[0]}…"
