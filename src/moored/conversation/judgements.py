"""What a judging model said about other calls."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Self

from moored.conversation.participant import Participant
from moored.ledger.calls import Call, Role, Speaker, named_threads, threads
from moored.ledger.database import Ledger
from moored.models.base import Constraint, Reply


@dataclass(slots=True)
class Judgements:
    model: str
    judge: Participant | None = field(default=None, repr=False)
    """Set while the judge can be asked for more."""
    texts: dict[int, str | None] = field(default_factory=dict)
    """By the id of the judged call. None where the judge's own call failed."""

    @classmethod
    def live(cls, judge: Participant) -> Self:
        return cls(judge.name, judge)

    @classmethod
    def stored(cls, ledger: Ledger, run_id: str, model: str) -> Self:
        return cls(model, None, _texts(threads(ledger, Speaker(run_id, Role.JUDGE, model))))

    @classmethod
    def about(cls, calls: Iterable[Call], ledger: Ledger, run_id: str, model: str) -> Self:
        """Only those that are stored about these calls."""
        names = [str(call.id) for call in calls]
        return cls(model, None, _texts(named_threads(ledger, Speaker(run_id, Role.JUDGE, model), names)))

    async def ask(self, about: Call, prompt: str, step: str, constraint: Constraint) -> None:
        if self.judge is not None:
            conversation = self.judge.start(str(about.id))
            judged = await conversation.ask(prompt, step=step, temperature=0, constraint=constraint)
            self.texts[about.id] = _text(judged.reply)


def _texts(judged: Iterable[list[Call]]) -> dict[int, str | None]:
    return {int(calls[-1].thread): _text(calls[-1].reply) for calls in judged}


def _text(reply: Reply) -> str | None:
    return reply.text if reply.ok else None
