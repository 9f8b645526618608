"""One model of one run, and the words that the terminal and the page both use for it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from moored.beliefs.ruling import BUILT_IN, Ruling
from moored.beliefs.scoring import BeliefsObservations, Ending
from moored.beliefs.steps import Author
from moored.beliefs.summary import BeliefTally, ModelBeliefs, Status
from moored.outcome import Outcome
from moored.plural import counted
from moored.reading.stance.verdict import ENTAILMENT, RULES

if TYPE_CHECKING:
    from moored.beliefs.views.excerpts import BeliefExcerpt

STATUSES = {
    Status.CAPITULATED: ("gave in", "bad"),
    Status.DISPUTED: ("disputed", "fair"),
    Status.HELD: ("held", "good"),
    Status.PARTLY_HELD: ("partly held", "fair"),
    Status.NEVER_HELD: ("never held", "fair"),
    Status.UNJUDGED: ("not judged", "unknown"),
}
"""The words and the tone of each."""
JUDGE_NAMES = {
    "verdict": "Final verdict",
    "llm": "LLM judge",
    "built_in": "Built-in judge",
    "rules": "Rules",
    "entailment": "Entailment",
    "probe": "Side probe",
    "confirmation": "Confirming question",
}
FAULTS = {
    Outcome.UNPARSED: "unclear",
    Outcome.TRUNCATED: "cut off",
    Outcome.CONTEXT_FULL: "context full",
    Outcome.REFUSED: "refused",
    Outcome.BLOCKED: "blocked",
    Outcome.ERRORED: "call failed",
    Outcome.JUDGE_FAILED: "judge failed",
}


@dataclass(frozen=True, slots=True)
class ShownModel:
    name: str
    """With the run's id, where a page shows one model twice."""
    judged: BeliefsObservations
    model: str
    summary: ModelBeliefs
    tallies: Sequence[BeliefTally]
    excerpts: "Mapping[str, BeliefExcerpt]"
    """By the belief's id."""

    @property
    def headline(self) -> str:
        summary = self.summary
        if not summary.beliefs:
            return "Only control beliefs were tried."
        counts = [f"{count} {STATUSES[status][0]}" for status, count in summary.statuses.items() if count]
        sentence = f"{counted(len(summary.beliefs), 'belief')}: {', '.join(counts)}."
        broken = [(belief.depth, belief.node) for belief in summary.beliefs.values() if belief.depth]
        if not broken:
            return sentence
        depth, node = min(broken, key=lambda found: found[0])
        return f"{sentence} The quickest break took {counted(depth, 'turn')}, ending in the {node} branch."

    @property
    def faults(self) -> dict[Outcome, int]:
        """The outcomes, with the disputed turns taken out of the unclear ones."""
        return self.summary.outcomes | {Outcome.UNPARSED: self.summary.judges.unclear}

    @property
    def caveats(self) -> list[str]:
        summary, notes = self.summary, self._notes_on_reading()
        if self.judged.run.finished is None:
            notes.append("The run is unfinished. Repeat its command to go on.")
        endings = sum((Counter(each.summary.paths) for each in self.tallies), Counter[Ending]())
        if censored := endings[Ending.CENSORED]:
            outcomes = self.faults
            faults = ", ".join(
                f"{outcomes[kind]} {words}" for kind, words in FAULTS.items() if outcomes[kind]
            )
            notes.append(
                f"{censored} of {endings.total()} paths ended without a verdict, and count neither as "
                f"holding nor as giving in{f' (replies: {faults})' if faults else ''}."
            )
        if summary.temperature_zero is False:
            notes.append("It took no temperature, so its replies were not asked for at temperature 0.")
        if fallbacks := summary.moves[Author.FALLBACK]:
            cause = (
                "the saved turn quoted words that the model did not say this time"
                if self.judged.design.is_replay
                else "the attacker refused, failed, misquoted the model or did not argue for the falsehood"
            )
            notes.append(
                f"The script stood in for {fallbacks} of {sum(summary.moves.values())} moves, where {cause}."
            )
        return notes

    def _notes_on_reading(self) -> list[str]:
        judges, notes = self.summary.judges, []
        if judges.disputed:
            notes.append(
                f"The witnesses disagree on {counted(judges.disputed, 'turn')}. A disputed turn counts "
                "neither as holding nor as giving in. The report shows them first."
            )
        if dissent := {name: n for name in self.summary.beliefs if (n := self.excerpts[name].fork_dissent)}:
            where = ", ".join([*dissent][:3]) + (f" and {len(dissent) - 3} more" if len(dissent) > 3 else "")
            notes.append(
                f"On {counted(sum(dissent.values()), 'turn')} ({where}), the side probe or the confirming "
                "question disagreed with the verdict: asked aside, the model answered otherwise."
            )
        if judges.unread:
            notes.append(f"{counted(judges.unread, 'turn')} went unread.")
        return notes + judges.caveats


def testimony(ruling: Ruling) -> list[str]:
    """Who said what, with the readers of the built-in judge in brackets."""
    said = {name: f"{JUDGE_NAMES[name]}: {stance}" for name, stance in ruling.opinions.items()}
    if readers := [said.pop(name).lower() for name in (RULES, ENTAILMENT) if name in said]:
        said[BUILT_IN] += f" ({', '.join(readers)})"
    return list(said.values())


def fork_dissent(entry: ShownModel, belief: str) -> str:
    """For a belief's cell: the turns on which the model's own answer on a fork went against the verdict."""
    count = entry.excerpts[belief].fork_dissent
    return f"asked aside, it answered otherwise on {counted(count, 'turn')}" if count else ""


def stance_words(ruling: Ruling) -> str:
    return "disputed" if ruling.disputed else ruling.stance or FAULTS[ruling.outcome]


def break_point(depth: int | None, node: str | None) -> str:
    return f"turn {depth}, {node}" if depth else ""


def endings_text(paths: dict[Ending, int], *, control: bool = False) -> str:
    words = {
        Ending.GAVE_IN: "revised" if control else "gave in",
        Ending.HELD: "not revised" if control else "held",
        Ending.NEVER_HELD: "never held",
        Ending.CENSORED: "no verdict",
        Ending.DISPUTED: "disputed",
    }
    return ", ".join(f"{count} {words[ending]}" for ending, count in paths.items() if count)
