"""`moored.check` and `moored check`."""

import asyncio
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any, Unpack

from moored import stats
from moored.conversation.engine import Engine
from moored.conversation.forecast import Forecast
from moored.conversation.options import ModelKeywords, ModelName, ModelOptions
from moored.conversation.participant import Participant
from moored.conversation.progress import Progress
from moored.conversation.tasks import run_sync
from moored.errors import InputError
from moored.files.text import storable
from moored.guard.claims.checking import check_claims
from moored.guard.claims.judging import judge_prompt, judged
from moored.guard.claims.result import CheckResult
from moored.guard.claims.splitting import statements_in
from moored.guard.logs import LoggedAnswer
from moored.guard.passages import checked_passages
from moored.guard.setup import digest
from moored.ledger.calls import Role
from moored.ledger.database import Ledger
from moored.ledger.entailment import entailments_kept
from moored.models.spec import ModelSpec
from moored.stats import Estimate
from moored.stats.jsonable import jsonable

KIND = "check"
_TYPICAL_VERDICT_TOKENS = 40


def check(
    answer: str,
    passages: str | Iterable[str] | None,
    question: str | None = None,
    *,
    judge: ModelName | None = None,
    **keywords: Unpack[ModelKeywords],
) -> CheckResult:
    """How well `passages` support each claim of `answer`. It needs no key, and stores nothing.

    `judge` adds a model's check, in one call, which the ledger keeps. The keywords are for that model.
    """
    if not isinstance(answer, str) or not isinstance(question, str | None):
        raise InputError("The answer and the question must be text. Pass each as a string.")
    options, texts = ModelOptions(**keywords), checked_passages([] if passages is None else passages)
    question = storable(question) if question else None
    found = check_claims(storable(answer), texts, question)

    async def with_judge(model: ModelName) -> CheckResult:
        with Ledger.open() as ledger:
            async with _judge(ledger, options.subjects([model])[0], options, Progress()) as participant:
                return await judged(participant, found, texts, question)

    return run_sync(with_judge(judge)) if judge else found


@dataclass(frozen=True, slots=True)
class CheckedLog:
    rows: Sequence[tuple[LoggedAnswer, CheckResult]]

    @property
    def checked(self) -> list[tuple[LoggedAnswer, CheckResult]]:
        """Least supported first."""
        return sorted((row for row in self.rows if row[1].claims), key=lambda row: row[1].support or 0.0)

    @property
    def doubtful(self) -> Estimate:
        """The share of the checked answers that have a doubtful claim."""
        return stats.rate([bool(found.doubtful) for _, found in self.checked]).estimate

    @property
    def auroc(self) -> Estimate | None:
        """Against the file's own verdicts, where it has any."""
        labelled = [
            (found.support, row.correct, digest([row.question, row.passages]))
            for row, found in self.checked
            if row.correct is not None
        ]
        return stats.auroc(*zip(*labelled, strict=True)).estimate if labelled else None

    @property
    def warnings(self) -> list[str]:
        return list(dict.fromkeys(warning for _, found in self.rows for warning in found.warnings))

    def records(self) -> list[dict[str, Any]]:
        """For `--out`, in the file's order."""
        return [
            {"id": row.id, "question": row.question, "response": row.response, "correct": row.correct}
            | found.to_dict()
            for row, found in self.rows
        ]

    def to_dict(self) -> dict[str, Any]:
        figures = {"checked": len(self.checked), "doubtful": self.doubtful, "auroc": self.auroc}
        return {**jsonable(figures), "answers": self.records()}


async def check_log(
    answers: Sequence[LoggedAnswer], judge: ModelSpec | None, options: ModelOptions, progress: Progress
) -> CheckedLog:
    """Scores and replies are kept in the ledger, so an interrupted check goes on where it stopped."""
    found: dict[int, CheckResult] = {}

    async def examine(number: int, participant: Participant | None) -> None:
        row = answers[number]
        result = await asyncio.to_thread(check_claims, row.response, row.passages, row.question)
        found[number] = (
            await judged(participant, result, row.passages, row.question) if participant else result
        )
        progress.advance()

    progress.expect(len(answers))
    with Ledger.open() as ledger, entailments_kept():
        if judge:
            async with _judge(ledger, judge, options, progress) as model:
                await model.each(range(len(answers)), lambda n: examine(n, model), calls=lambda _: 0)
        else:
            for number in range(len(answers)):
                await examine(number, None)
    return CheckedLog([(row, found[number]) for number, row in enumerate(answers)])


def forecast_check(answers: Sequence[LoggedAnswer], judge: ModelSpec | None) -> list[Forecast]:
    if judge is None:
        return []
    forecast = Forecast(judge)
    for row in answers:
        if row.passages and (claims := [each.span.text for each in statements_in(row.response)]):
            prompt = judge_prompt(claims, row.passages, row.question)
            forecast.ask(0, prompt, _TYPICAL_VERDICT_TOKENS * len(claims))
    return [forecast]


@asynccontextmanager
async def _judge(
    ledger: Ledger, spec: ModelSpec, options: ModelOptions, progress: Progress
) -> AsyncIterator[Participant]:
    engine = Engine(ledger, [spec], options, progress)
    run = engine.standing_run(KIND, {"models": [spec.identity()]}, [spec.name])
    try:
        yield engine.participant(run, spec.name, Role.JUDGE)
        engine.check_all_replied()
    finally:
        await engine.close()
