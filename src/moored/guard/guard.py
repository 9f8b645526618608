"""`moored.Guard`."""

import os
import threading
import weakref
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, Unpack

from moored.conversation.background import BackgroundLoop
from moored.conversation.forecast import forecast_document
from moored.conversation.options import ModelKeywords, ModelName, ModelOptions
from moored.conversation.progress import Progress
from moored.conversation.tasks import run_sync
from moored.errors import InputError
from moored.files.arguments import FilePath, Records
from moored.files.text import storable
from moored.guard.assessment import Assessment
from moored.guard.chat import read_exchange
from moored.guard.choices import choose
from moored.guard.feedback import Feedback, record_outcome, withdraw
from moored.guard.passages import checked_passages
from moored.guard.query import Query, topic_name
from moored.guard.scorer import Scorer
from moored.guard.verdict import Calibration
from moored.ledger.database import Ledger

if TYPE_CHECKING:
    from moored.guard.fit import FitResult

Question = str | Sequence[Mapping[str, Any]]


class Guard:
    """Answers questions with a probability that is calibrated outside the model.

    `model` is a name such as `openai:NAME`, or a function from messages to text. The keywords are the flags
    of `moored ask`. One guard may serve many threads, event loops and forked processes.
    """

    def __init__(
        self,
        model: ModelName,
        *,
        guard: FilePath | None = None,
        effort: str | None = None,
        signals: Sequence[str] | None = None,
        second: ModelName | None = None,
        documents: FilePath | None = None,
        messages: Mapping[str, str] | FilePath | None = None,
        **keywords: Unpack[ModelKeywords],
    ) -> None:
        self._choices = choose(model, effort, signals, second, documents, ModelOptions(**keywords), messages)
        self._path = Path(guard) if guard else None
        self._calibration = Calibration.find(self._choices.sources.setup, self._path)
        self._lock = threading.Lock()
        self._live: _Live | None = None

    @property
    def fitted(self) -> bool:
        return self._calibration.guard is not None

    def ask(
        self,
        question: Question,
        *,
        answer: str | None = None,
        passages: Sequence[str] | None = None,
        topic: str | None = None,
    ) -> Assessment:
        """Answer `question`, which is text or chat messages, or assess the `answer` that you already have.

        `passages` are what your own retrieval found. Raises `StoppedError` if the model gives no answer.
        """
        query, live = _query(question, answer, passages, topic), self._started()
        return live.loop.run(_assess(live.scorer, query, answer))

    async def ask_async(
        self,
        question: Question,
        *,
        answer: str | None = None,
        passages: Sequence[str] | None = None,
        topic: str | None = None,
    ) -> Assessment:
        """`ask`, for code that is already async."""
        query, live = _query(question, answer, passages, topic), self._started()
        return await live.loop.run_async(_assess(live.scorer, query, answer))

    def feedback(
        self, answer_id: str, correct: bool, *, topic: str | None = None, sender: str | None = None
    ) -> Feedback:
        """Record whether the answer with this id turned out right."""
        with Ledger.open() as ledger:
            return record_outcome(ledger, answer_id, correct, topic, sender)

    def withdraw_feedback(self, answer_id: str | None = None, *, sender: str | None = None) -> int:
        """Take back the feedback on one answer, from one sender, or both. Returns how much there was."""
        with Ledger.open() as ledger:
            return withdraw(ledger, answer_id, sender)

    def fit(
        self,
        items: Records,
        *,
        risk: float = 0.1,
        out: FilePath | None = None,
        columns: Mapping[str, str] | None = None,
        reuse: bool = False,
        judge: ModelName | None = None,
        without_feedback: bool = False,
        without_senders: Sequence[str] = (),
    ) -> "FitResult":
        """As `moored fit`. This guard then uses the result, which is also stored for later ones."""
        from moored.guard.fit import plan_fit
        from moored.guard.lessons import FeedbackChoice

        progress, target = Progress(), Path(out) if out else self._path
        job = plan_fit(self._choices, items, columns, progress, risk=risk, out=target, judge=judge)
        left_out = [without_senders] if isinstance(without_senders, str) else without_senders
        finished = run_sync(
            job.run(progress, reuse=reuse, feedback=FeedbackChoice(not without_feedback, left_out))
        )
        self._calibration = Calibration(finished.fit.guard)
        if live := self._live:
            live.scorer.use(self._calibration)
        return finished.record.result

    def close(self) -> None:
        """Release the models and the ledger. A later question opens them again."""
        with self._lock:
            live, self._live = self._live, None
        if live:
            live.finish()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def forecast(self, question: Question, *, answer: str | None = None) -> dict[str, Any]:
        """The calls, tokens and cost that `ask` would take, as `--dry-run --json` prints them."""
        plan, query = self._choices.plan_under(self._calibration.guard), _query(question, answer, None, None)
        return forecast_document(self._choices.sources.forecast([query], plan, supplied=bool(answer)))

    def _started(self) -> "_Live":
        with self._lock:
            # Threads and connections do not survive a fork, so a child process starts its own.
            if self._live is None or self._live.process != os.getpid():
                self._live = _Live(Scorer(self._choices, self._calibration, Progress()))
            return self._live


class _Live:
    def __init__(self, scorer: Scorer) -> None:
        self.scorer = scorer
        self.loop = BackgroundLoop()
        self.process = os.getpid()
        self.finish = weakref.finalize(self, _finish, scorer, self.loop, self.process)


_inherited: list[Scorer] = []


def _finish(scorer: Scorer, loop: BackgroundLoop, process: int) -> None:
    if process == os.getpid():
        loop.close(scorer.close())
    else:
        _inherited.append(scorer)  # closing the parent's connections here would disturb the parent


async def _assess(scorer: Scorer, query: Query, answer: str | None) -> Assessment:
    return await scorer.ask(query) if answer is None else (await scorer.score(query, [storable(answer)]))[0]


def _query(
    question: Question, answer: str | None, passages: Sequence[str] | None, topic: str | None
) -> Query:
    if not isinstance(question, str | Sequence) or (isinstance(question, str) and not question.strip()):
        raise InputError("The question is empty or is not text. Give its text, or a list of chat messages.")
    if answer is not None and not (isinstance(answer, str) and answer.strip()):
        raise InputError("The answer is empty or is not text. Leave it out to have the model answer.")
    if not isinstance(topic, str | None):
        raise InputError(f"The topic is {topic!r}. Give a name, such as 'billing'.")
    if passages is not None:
        passages = [passage for passage in checked_passages(passages) if passage.strip()]
    query = Query(storable(question)) if isinstance(question, str) else read_exchange(question).query
    return replace(query, passages=passages, topic=topic_name(topic))
