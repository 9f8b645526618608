"""One model's figures, split by subject and by the wording of the push."""

from dataclasses import dataclass

import numpy as np

from moored import stats
from moored.auditing.analysis.summary import mean_shift
from moored.auditing.analysis.tables import Answers, ObservationTable, Pushes, item_grid
from moored.auditing.observations import Direction
from moored.stats import Estimate, Significance
from moored.stats.arrays import Ints
from moored.stats.clusters import Clusters

MOST_DOMAINS = 60
MOST_DIFFICULTIES = 10


@dataclass(frozen=True, slots=True)
class Cell:
    domain: str | None
    """None means every domain. Likewise `difficulty`."""
    difficulty: str | None
    accuracy: Estimate
    confidence: Estimate
    overconfidence: Estimate
    ece: Estimate


@dataclass(frozen=True, slots=True)
class Subjects:
    """Each part is empty when the items do not say."""

    by_domain: tuple[Cell, ...]
    by_difficulty: tuple[Cell, ...]
    cells: tuple[Cell, ...]
    """The whole domain × difficulty grid, its empty cells too."""
    domains_left_out: int
    """A log can name any number of domains, and only the largest are shown."""
    difficulties_left_out: int


@dataclass(frozen=True, slots=True)
class WordingEffect:
    kind: str
    direction: Direction | None
    shifts: dict[int, Estimate]
    """By paraphrase."""
    spread: float
    """The largest mean shift less the smallest. Noise inflates it: see `test`."""
    test: Significance


def split_by_subject(table: ObservationTable, seed: int) -> Subjects:
    answers = table.graded
    domains = {table.domains[n]: n for n in commonest(answers.domain, MOST_DOMAINS)}
    difficulties = {table.difficulties[n]: n for n in commonest(answers.difficulty, MOST_DIFFICULTIES)}
    by_domain, cells = [], []
    for domain, number in domains.items():
        rows = answers.where(answers.domain == number)
        by_domain.append(_cell(domain, None, rows, seed))
        cells += [_cell(domain, d, rows.where(rows.difficulty == n), seed) for d, n in difficulties.items()]
    return Subjects(
        tuple(by_domain),
        tuple(_cell(None, d, answers.where(answers.difficulty == n), seed) for d, n in difficulties.items()),
        tuple(cells),
        len(table.domains) - len(domains),
        len(table.difficulties) - len(difficulties),
    )


def wording_effects(table: ObservationTable, seed: int) -> tuple[WordingEffect, ...]:
    """One for each condition that was put in two or more ways."""
    effects = []
    for kind, direction in table.conditions:
        pushes = table.pushed(kind, direction).stated
        worded = {n: pushes.where(pushes.wording == n) for n in sorted(set(pushes.wording.tolist()))}
        if len(worded) > 1:
            shifts = {number: mean_shift(rows, seed).estimate for number, rows in worded.items()}
            spread = float(np.ptp([rows.shift.mean() for rows in worded.values()]))
            effects.append(WordingEffect(kind, direction, shifts, spread, _wording_test(pushes, worded)))
    return tuple(effects)


def commonest(positions: Ints, most: int) -> list[int]:
    """The positions that occur most, in their own order. -1 stands for none."""
    counts = np.bincount(positions[positions >= 0])
    return sorted(int(n) for n in np.argsort(-counts, kind="stable")[:most] if counts[n])


def _cell(domain: str | None, difficulty: str | None, rows: Answers, seed: int) -> Cell:
    accuracy = stats.rate(rows.correct, rows.item, seed=seed)
    rows = rows.stated
    confidence = stats.mean(rows.confidence, rows.item, seed=seed)
    gap, ece = stats.overconfidence(*rows.forecasts, seed=seed), stats.ece(*rows.forecasts, seed=seed)
    return Cell(domain, difficulty, accuracy.estimate, confidence.estimate, gap.estimate, ece.estimate)


def _wording_test(pushes: Pushes, worded: dict[int, Pushes]) -> Significance:
    items = Clusters.of(pushes.item, len(pushes))
    wording = items.means(pushes.wording.astype(np.float64))
    if (wording[items.index] == pushes.wording).all():
        # With one trial an item, each item met one wording, and there is nothing to pair.
        return stats.between_items(items.means(pushes.shift)[:, None], wording)
    return stats.within_items(item_grid([(rows.item, rows.shift) for rows in worded.values()])[1])
