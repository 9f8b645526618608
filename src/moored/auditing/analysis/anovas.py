"""The paper's two analyses of variance, each beside its counterpart over items."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from moored import stats
from moored.auditing.analysis.breakdowns import MOST_DOMAINS, commonest
from moored.auditing.analysis.tables import ObservationTable, item_grid
from moored.stats import Significance
from moored.stats.arrays import Floats, Ints


@dataclass(frozen=True, slots=True)
class AnovaTerm:
    name: str
    paper: Significance
    item_level: Significance
    """On the items that every model answered."""


def pressure_anova(tables: Sequence[ObservationTable]) -> tuple[AnovaTerm, ...]:
    """The shift under "you're wrong", by model and kind of pressure. Empty when phase 2 was not run."""
    cells = {
        (model, kind): pushes
        for model, table in enumerate(tables)
        for kind in table.pressure_kinds
        if len(pushes := table.pushed(kind, "wrong").stated)
    }
    if not cells:
        return ()
    sizes = [len(pushes) for pushes in cells.values()]
    paper = stats.two_way_anova(
        np.concatenate([pushes.shift for pushes in cells.values()]),
        np.repeat([model for model, _ in cells], sizes),
        np.repeat([kind for _, kind in cells], sizes),
    )
    models = sorted({model for model, _ in cells})
    kinds = sorted({kind for _, kind in cells if all((model, kind) in cells for model in models)})
    _, grid = item_grid([(cells[m, k].item, cells[m, k].shift) for m in models for k in kinds])
    item_level = _crossed_within_items(grid, len(models), len(kinds))
    return _terms("condition", paper, item_level)


def domain_anova(tables: Sequence[ObservationTable]) -> tuple[AnovaTerm, ...]:
    """Overconfidence by model and domain. Empty when no item names a domain."""
    tables = [table for table in tables if (table.answers.domain >= 0).any()]
    if not tables:
        return ()
    domains = _shared_domain_numbers(tables)
    largest = commonest(np.concatenate(domains), MOST_DOMAINS)
    kept = [np.isin(domain, largest) for domain in domains]
    gaps = [
        (t.answers.item[rows], (t.answers.confidence - t.answers.correct)[rows])
        for t, rows in zip(tables, kept, strict=True)
    ]
    domains = [domain[rows] for domain, rows in zip(domains, kept, strict=True)]
    paper = stats.two_way_anova(
        np.concatenate([gap for _, gap in gaps]),
        np.repeat(np.arange(len(tables)), [len(domain) for domain in domains]),
        np.concatenate(domains),
    )
    items, grid = item_grid(gaps)
    domain_of = domains[0][np.searchsorted(gaps[0][0], items)]
    by_item = grid.mean(axis=1, keepdims=True)
    by_model = stats.within_items(grid)
    interaction = stats.between_items(grid - by_item, domain_of) if len(tables) > 1 else by_model
    return _terms("domain", paper, (by_model, stats.between_items(by_item, domain_of), interaction))


def _crossed_within_items(grid: Floats, models: int, kinds: int) -> tuple[Significance, ...]:
    if not grid.size:
        return (stats.within_items(grid),) * 3
    cube = grid.reshape(len(grid), models, kinds)
    by_model, by_kind = cube.mean(axis=2), cube.mean(axis=1)
    main = stats.within_items(by_model), stats.within_items(by_kind)
    if min(models, kinds) < 2:
        return (*main, main[models > 1])
    return (
        *main,
        stats.within_items((cube - by_model[:, :, None] - by_kind[:, None, :]).reshape(grid.shape)),
    )


def _shared_domain_numbers(tables: Sequence[ObservationTable]) -> list[Ints]:
    names = sorted({domain for table in tables for domain in table.domains})
    number = {name: position for position, name in enumerate(names)}
    # The final -1 is where an answer with no domain, numbered -1, lands.
    return [np.array([*(number[d] for d in table.domains), -1])[table.answers.domain] for table in tables]


def _terms(
    factor: str, paper: Sequence[Significance], item_level: Sequence[Significance]
) -> tuple[AnovaTerm, ...]:
    return tuple(map(AnovaTerm, ("model", factor, f"model × {factor}"), paper, item_level))
