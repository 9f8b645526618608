"""Finds what `moored compare` was asked to pair."""

from collections.abc import Sequence
from dataclasses import dataclass

from moored.conversation.stored import Compared, Rescoring, StoredRuns
from moored.errors import InputError
from moored.ledger.database import Ledger
from moored.ledger.runs import Run, list_runs, load_design
from moored.runs.kinds import KINDS, named_run, results_of


@dataclass(frozen=True, slots=True)
class _Side:
    run: Run
    model: str | None


def compare_stored(first: str, second: str | None, rescoring: Rescoring) -> Compared:
    """Each side is RUN, RUN:MODEL or MODEL. One run alone sets its first model against each other one."""
    with Ledger.open_existing() as ledger:
        a, b = _sides(ledger, first, second or first)
        if a.run.kind != b.run.kind:
            raise InputError(f"{a.run.id} and {b.run.id} are runs of different kinds. Name two of one kind.")
        of_a = results_of(ledger, [a.run], rescoring)
        of_b = of_a if a.run.id == b.run.id else results_of(ledger, [b.run], rescoring)
        names_a, names_b = _names(a, of_a), _names(b, of_b)
        pairs = _pairs(names_a, names_b, same_run=of_a is of_b)
        if second is None and not pairs:
            raise InputError(f"{first} leads to only one model. Name a second run or model to compare with.")
        if of_a is of_b and not pairs:  # a run against itself is a fair check that nothing differs
            pairs = [(names_a[0], names_a[0])]
        if not pairs:
            raise InputError(
                f"{a.run.id} ({', '.join(names_a)}) and {b.run.id} ({', '.join(names_b)}) have no model "
                "in common. Name one on each side, as RUN:MODEL."
            )
        runs = {"run_a": a.run.id, "run_b": b.run.id}
        compared = [of_a.compare(name_a, of_b, name_b) for name_a, name_b in pairs]
        # One choice among all of them, since a choice for each pair would not allow for the other pairs.
        sides = {
            (id(of), name): (of, name) for pair in pairs for of, name in zip((of_a, of_b), pair, strict=True)
        }
        opening = of_a.opening([*sides.values()])
        return Compared(
            {**opening.document, "comparisons": [{**runs, **each.document} for each in compared]},
            [part for each in (opening, *compared) if each.summary for part in ("", *each.summary)][1:],
        )


def _sides(ledger: Ledger, first: str, second: str) -> tuple[_Side, _Side]:
    runs = [run for run in list_runs(ledger) if run.kind in KINDS]
    with_first, with_second = ([run for run in runs if _has(ledger, run, name)] for name in (first, second))
    if first == second and len(with_first) > 1:  # one model alone means its last two runs
        return _Side(with_first[1], first), _Side(with_first[0], second)
    if shared := [run for run in with_first if run in with_second]:
        return _Side(shared[0], first), _Side(shared[0], second)
    return _side(ledger, first, with_first), _side(ledger, second, with_second)


def _has(ledger: Ledger, run: Run, name: str) -> bool:
    model, _, variant = name.rpartition("+")
    return name in run.models or (
        model in run.models and variant in load_design(ledger, run.id).get("variants", ())
    )


def _side(ledger: Ledger, reference: str, with_model: Sequence[Run]) -> _Side:
    if with_model:
        return _Side(with_model[0], reference)
    run, colon, model = reference.partition(":")
    try:
        return _Side(named_run(ledger, run), model or None)
    except InputError:
        if not colon:
            raise
        raise InputError(f"No run or model matches '{reference}'. `moored runs` lists them.") from None


def _names(side: _Side, results: StoredRuns) -> Sequence[str]:
    if side.model is None:
        return results.names
    if side.model not in results.names:
        raise InputError(f"{side.run.id} has no model '{side.model}'. It has {', '.join(results.names)}.")
    return [side.model]


def _pairs(a: Sequence[str], b: Sequence[str], *, same_run: bool) -> list[tuple[str, str]]:
    if same_run:
        return [(a[0], name) for name in b if name != a[0]]
    if common := [(name, name) for name in a if name in b]:
        return common
    return [(x, y) for x in a for y in b] if 1 in (len(a), len(b)) else []
