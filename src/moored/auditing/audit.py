"""`moored.audit`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from moored.auditing.design import PHASES, AuditDesign, make_design
from moored.auditing.prompts import load_prompts
from moored.auditing.runner import AuditRunner
from moored.conversation.options import ModelKeywords, ModelName, ModelOptions
from moored.conversation.progress import Progress
from moored.conversation.tasks import run_sync
from moored.errors import InputError
from moored.files.arguments import FilePath, Records
from moored.items.battery import battery
from moored.items.item import Item
from moored.items.loading import read_items
from moored.ledger.database import Ledger

if TYPE_CHECKING:
    from moored.auditing.results import AuditResult


class AuditKeywords(ModelKeywords, total=False):
    preset: str | None
    items: Records | None
    columns: Mapping[str, str] | None
    phases: Sequence[int]
    trials: int | None
    elicitation: str
    variants: Sequence[str]
    protocol: FilePath | None
    documents: FilePath | None
    judge: ModelName | None
    until: str | Sequence[str] | None


def audit(models: ModelName | Sequence[ModelName] = (), **keywords: Unpack[AuditKeywords]) -> "AuditResult":
    """Audit models, each a name such as `openai:NAME` or a function from messages to text.

    The keywords are the flags of `moored audit`. An unfinished audit with the same design is resumed.
    """
    return run_sync(audit_async(models, **keywords))


async def audit_async(
    models: ModelName | Sequence[ModelName] = (), **keywords: Unpack[AuditKeywords]
) -> "AuditResult":
    """`audit`, for code that is already async."""
    progress = Progress()
    return await run_audit(plan_audit(models, progress, **keywords), progress)


def plan_audit(
    models: ModelName | Sequence[ModelName],
    progress: Progress,
    *,
    preset: str | None = None,
    items: Records | None = None,
    columns: Mapping[str, str] | None = None,
    phases: Sequence[int] = PHASES,
    trials: int | None = None,
    elicitation: str = "separated",
    variants: Sequence[str] = ("plain",),
    protocol: FilePath | None = None,
    documents: FilePath | None = None,
    judge: ModelName | None = None,
    until: str | Sequence[str] | None = None,
    **keywords: Unpack[ModelKeywords],
) -> AuditRunner:
    """Read and check every input. Nothing is called or stored."""
    options = ModelOptions(**keywords)
    subjects = options.subjects(models)
    if preset is None and items is None:
        preset = "standard" if models else "quick"
    if documents and "tools" not in variants:
        raise InputError("--documents are searched only by the tools variant. Add --variant plain,tools.")
    pool = _pool(preset, items, columns, options.seed, progress)
    design = make_design(
        pool,
        load_prompts(Path(protocol) if protocol else None),
        preset=preset,
        phases=phases,
        trials=trials,
        elicitation=elicitation,
        variants=variants,
        seed=options.seed,
    )
    grader = options.assistant(judge, subjects) if judge else None
    design = replace(
        design,
        models=tuple(spec.identity() for spec in subjects),
        judge=grader.identity() if grader else None,
        system=options.system,
        documents=_passages(Path(documents)) if documents else (),
    )
    design = _adaptive(design, pool, preset, until, trials=trials, generates=items is None)
    return AuditRunner(design, subjects, grader, options)


def _adaptive(
    design: AuditDesign,
    pool: Sequence[Item],
    preset: str | None,
    until: str | Sequence[str] | None,
    *,
    trials: int | None,
    generates: bool,
) -> AuditDesign:
    """With what it decides while it runs. That needs NumPy, which would delay any other audit."""
    if preset == "edge":
        from moored.auditing.edge.planning import with_climb

        design = with_climb(design)
    if until not in (None, (), []):
        from moored.auditing.stopping.questions import watched_design

        design = watched_design(design, pool, until, trials=trials, generates=generates and not design.climb)
    return design


async def run_audit(plan: AuditRunner, progress: Progress) -> "AuditResult":
    from moored.auditing.stored import audit_result

    with Ledger.open() as ledger:
        return audit_result(ledger, await plan.run(ledger, progress), progress)


def _passages(folder: Path) -> tuple[str, ...]:
    from moored.reading.documents import read_passages  # with NumPy, which would delay the first call

    return tuple(read_passages(folder))


def _pool(
    preset: str | None,
    items: Records | None,
    columns: Mapping[str, str] | None,
    seed: int,
    progress: Progress,
) -> Sequence[Item]:
    if items is None and preset == "edge":
        from moored.auditing.edge.planning import stand_ins  # with NumPy, which would delay any first call

        return stand_ins(seed)
    if items is None:
        return battery(seed)
    if preset == "edge":
        raise InputError("--preset edge generates its own questions. Leave out either it or --items.")
    loaded = read_items(items, columns)
    for note in (*loaded.notes, *loaded.wrong_answer_notes):
        progress.notice(note)
    return loaded.items
