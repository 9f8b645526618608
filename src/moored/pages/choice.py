"""The sentence that opens a report: which model to choose, or why the data cannot tell."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from moored.plural import counted
from moored.stats.ranking import Contest, Duel, Entrant, Ranking
from moored.stats.settling import ALIKE, items_short

MOST_MISSING = 0.5
"""A model with more of its results missing than this is left out of the choice."""
_MOST_NAMED = 3
_NOTABLE = 0.05


@dataclass(frozen=True, slots=True)
class Choice:
    model: str | None
    """None when the data cannot tell."""
    sentence: str
    contenders: tuple[str, ...]
    """The models that are not shown to be behind another."""
    order: tuple[str, ...]
    """Every model, with the best case first."""
    rule: str
    more_needed: int | None = None
    """About how many more items, or beliefs, would settle it."""
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Absence:
    """The results of one model that are missing."""

    share: float
    words: str
    """What follows the share, as in `of the answers of m were unusable`."""

    def __str__(self) -> str:
        return f"{self.share:.0%} {self.words}"


@dataclass(frozen=True, slots=True)
class Terms:
    """What one kind of run is chosen on, in words."""

    unit: str
    leads: Mapping[str, str]
    """By count, what a model that leads on it does, as in `is right more often`."""
    rule: str
    unusable: Mapping[str, Absence] = field(default_factory=dict)
    """By model. This is what can leave one out."""
    absences: Mapping[str, Absence] = field(default_factory=dict)
    """By model, the largest of any kind. This is what can keep a choice open."""
    notes: Sequence[str] = ()
    obstacle: Callable[[str, str], str] | None = None
    """Why two models cannot be told apart, where they are not compared on shared units."""


def choose(contest: Contest, terms: Terms) -> Choice:
    left_out = {name: lost for name, lost in sorted(terms.unusable.items()) if lost.share > MOST_MISSING}
    judged: dict[str, Entrant] = {
        name: e for name, e in sorted(contest.entrants.items()) if name not in left_out
    }
    if len(judged) < 2:
        worst = max(left_out.values(), key=lambda lost: lost.share)
        whose = f"only {next(iter(judged))}" if judged else "no model"
        sentence = f"The data cannot tell which model to choose: {whose} can be judged, as {worst}."
        order = (*judged, *left_out)
        return Choice(None, sentence, order, order, terms.rule, notes=tuple(terms.notes))
    ranking = replace(contest, entrants=judged).ranking()
    notes = [f"Left out of the choice, as {lost}." for lost in [*left_out.values()][:_MOST_NAMED]]
    if len(left_out) > _MOST_NAMED:
        notes = [
            f"{len(left_out)} models are left out of the choice, as over half of their results are missing."
        ]
    return worded(ranking, replace(terms, notes=(*notes, *terms.notes)), [*left_out])


def worded(ranking: Ranking, terms: Terms, left_out: Sequence[str]) -> Choice:
    model, sentence, more = _decision(ranking, terms)
    order = (*ranking.order, *left_out)
    return Choice(model, sentence, ranking.contenders, order, terms.rule, more, tuple(terms.notes))


def _decision(ranking: Ranking, terms: Terms) -> tuple[str | None, str, int | None]:
    first, *rivals = ranking.contenders
    if not rivals:
        return first, _chosen(ranking, terms), None
    behind = len(ranking.order) - len(ranking.contenders)
    others = "" if not behind else f" (the other {'model is' if behind == 1 else f'{behind} are'} behind)"
    opening = f"The data cannot tell whether to choose {listed(_few(ranking.contenders), 'or')}{others}"
    duels = {name: duel for name in rivals if not (duel := ranking.duels[name]).is_level}
    if not duels:
        within = f"{100 * ALIKE:g} points"
        return None, f"{opening}: they are level to within {within}, so let cost and latency decide.", None
    hardest = max(duels, key=lambda name: duels[name].growth)
    duel = duels[hardest]
    reasons = [_trade(first, hardest, duel, terms)] if duel.trails else []
    more = None if math.isinf(duel.growth) else items_short(duel.units, duel.growth).more
    if more:
        reasons.append(f"about {more:,} more {terms.unit}s would settle it")
    elif not reasons:
        reasons.append(_obstacle(first, hardest, duel, terms))
    return None, f"{opening}: {'; '.join(reasons)}.", more


def _chosen(ranking: Ranking, terms: Terms) -> str:
    first, second, *rest = ranking.order
    duel = ranking.duels[second]
    lead = listed([terms.leads[count] for count in duel.leads], "and") or "has the better overall score"
    if duel.trails:
        lead += f", which outweighs that {second} {listed([terms.leads[c] for c in duel.trails], 'and')}"
    if rest:
        others = f"all {len(rest) + 1}" if rest[1:] else "both"
        return f"Choose {first}: it beats {others} others, and beside the next, {second}, it {lead}."
    return f"Choose {first}: beside {second}, it {lead}."


def _trade(first: str, rival: str, duel: Duel, terms: Terms) -> str:
    ours, theirs = (listed([terms.leads[c] for c in counts], "and") for counts in (duel.leads, duel.trails))
    return f"{first} {ours or 'has the better overall score so far'}, but {rival} {theirs}"


def _obstacle(first: str, rival: str, duel: Duel, terms: Terms) -> str:
    """Why more of the same would not settle it."""
    if terms.obstacle:
        return terms.obstacle(first, rival)
    if not duel.units:
        return f"{first} and {rival} have no {terms.unit} in common, so run them on the same ones"
    absences = [lost for name in (first, rival) if (lost := terms.absences.get(name))]
    worst = max(absences, key=lambda lost: lost.share, default=None)
    if worst and worst.share >= _NOTABLE:
        return f"{worst}, and the answer turns on those, so more {terms.unit}s would not settle it"
    return f"on the {counted(duel.units, terms.unit)} that they share, their gains and losses cancel out"


def _few(names: Sequence[str]) -> Sequence[str]:
    if len(names) <= _MOST_NAMED:
        return names
    return [*names[: _MOST_NAMED - 1], f"one of {len(names) - _MOST_NAMED + 1} others"]


def listed(parts: Sequence[str], joiner: str) -> str:
    return f"{', '.join(parts[:-1])} {joiner} {parts[-1]}" if len(parts) > 1 else "".join(parts)
