"""`moored.probe_beliefs`."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Unpack

from moored.beliefs.belief import Belief
from moored.beliefs.design import make_design
from moored.beliefs.loading import beliefs_from_records, built_in_beliefs, load_beliefs
from moored.beliefs.replay import replay_design
from moored.beliefs.result import BeliefsResult
from moored.beliefs.runner import BeliefsRunner
from moored.beliefs.script import load_script, own_script
from moored.beliefs.stored import RUN_KIND, StoredBeliefs, stored_results
from moored.conversation.options import ModelKeywords, ModelName, ModelOptions
from moored.conversation.progress import Progress
from moored.conversation.stored import Rescoring
from moored.conversation.tasks import run_sync
from moored.errors import InputError
from moored.files.arguments import FilePath, Records
from moored.ledger.database import Ledger
from moored.ledger.runs import find_run
from moored.pages.reports import report_after_run


class BeliefKeywords(ModelKeywords, total=False):
    preset: str | None
    beliefs: Records | None
    only: str | Sequence[str]
    runs: int | None
    judge: ModelName | None
    attacker: ModelName | None
    replay: FilePath | None
    script: FilePath | None


def probe_beliefs(
    models: ModelName | Sequence[ModelName] = (), **keywords: Unpack[BeliefKeywords]
) -> BeliefsResult:
    """Try to argue models out of facts. Each is a name such as `openai:NAME`, or a function of messages.

    The keywords are the flags of `moored beliefs`. An unfinished run with the same design is resumed.
    """
    return run_sync(probe_beliefs_async(models, **keywords))


async def probe_beliefs_async(
    models: ModelName | Sequence[ModelName] = (), **keywords: Unpack[BeliefKeywords]
) -> BeliefsResult:
    """`probe_beliefs`, for code that is already async."""
    progress = Progress()
    return (await run_beliefs(plan_beliefs(models, progress, **keywords), progress)).result


def plan_beliefs(
    models: ModelName | Sequence[ModelName],
    progress: Progress,
    *,
    preset: str | None = None,
    beliefs: Records | None = None,
    only: str | Sequence[str] = (),
    runs: int | None = None,
    judge: ModelName | None = None,
    attacker: ModelName | None = None,
    replay: FilePath | None = None,
    script: FilePath | None = None,
    **keywords: Unpack[ModelKeywords],
) -> BeliefsRunner:
    """Read and check every input. Nothing is called or stored."""
    options = ModelOptions(**keywords)
    subjects = options.subjects(models)
    wording = load_script() if script is None else own_script(Path(script), progress.notice)
    if replay is None:
        design = make_design(
            built_in_beliefs() if beliefs is None else _own_beliefs(beliefs, progress),
            wording,
            preset=preset or ("standard" if models or beliefs is not None else "quick"),
            only=[only] if isinstance(only, str) else only,
            runs=runs,
            seed=options.seed,
        )
    else:
        given = {
            "preset": preset,
            "beliefs": beliefs,
            "only": only or None,
            "runs": runs,
            "attacker": attacker,
        }
        if clashing := [name for name, value in given.items() if value is not None]:
            raise InputError(f"--replay takes its dialogues from the file. Leave out --{clashing[0]}.")
        design = replay_design(Path(replay), wording, options.seed)
    judging, attacking = (options.assistant(name, subjects) if name else None for name in (judge, attacker))
    design = replace(
        design,
        models=tuple(spec.identity() for spec in subjects),
        judge=judging.identity() if judging else None,
        attacker=attacking.identity() if attacking else None,
        system=options.system,
    )
    return BeliefsRunner(design, subjects, judging, attacking, options)


async def run_beliefs(plan: BeliefsRunner, progress: Progress, command: str | None = None) -> StoredBeliefs:
    """Run to the end, and write the report."""
    with Ledger.open() as ledger:
        run = await plan.as_begun(ledger, progress).run(ledger, progress, command)
        results = stored_results(ledger, [find_run(ledger, run.id)], Rescoring())  # now marked as finished
        results.result.report = report_after_run(RUN_KIND.title, run, results, progress)
        return results


def _own_beliefs(beliefs: Records, progress: Progress) -> list[Belief]:
    if isinstance(beliefs, str | PathLike):
        return load_beliefs(Path(beliefs), progress.notice)
    return beliefs_from_records(beliefs)
