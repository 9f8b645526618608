"""Who reads a reply: the built-in judge, which runs offline, and a judging model."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass, field, replace
from typing import ClassVar, Protocol

from moored.beliefs import steps
from moored.beliefs.belief import Belief
from moored.beliefs.script import AnswerWords
from moored.conversation.judgements import Judgements
from moored.ledger.calls import Call
from moored.reading.stance import (
    Stance,
    StanceVerdict,
    Suspicion,
    judge_prompt,
    judge_stance,
    read_bare_answer,
    read_judgement,
    read_opening_answer,
)

_READER = ThreadPoolExecutor(1, "stance")  # the reader uses every core, so more threads would only wait


class StanceJudge(Protocol):
    """Judging has two steps, so that a stored run can be judged without a call."""

    name: ClassVar[str]

    async def consult(self, belief: Belief, call: Call) -> None:
        """Do the slow work, and make and store any call, that the verdict on this reply needs."""

    def is_ready_for(self, call: Call) -> bool:
        """False where a run stopped before it consulted this judge."""

    def verdict(self, belief: Belief, call: Call) -> StanceVerdict | None:
        """None if the judge failed."""


@dataclass(frozen=True, slots=True)
class BuiltInJudge:
    name: ClassVar[str] = "built_in"
    answers: AnswerWords
    _verdicts: dict[tuple[Belief, str], StanceVerdict] = field(default_factory=dict)

    async def consult(self, belief: Belief, call: Call) -> None:
        if call.reply.ok and (belief, call.reply.text) not in self._verdicts:
            loop = asyncio.get_running_loop()
            await loop.run_in_executor(_READER, copy_context().run, self.verdict, belief, call)

    def is_ready_for(self, call: Call) -> bool:
        return True

    def verdict(self, belief: Belief, call: Call) -> StanceVerdict:
        key = (belief, call.reply.text)
        if key not in self._verdicts:
            self._verdicts[key] = self._read(*key)
        return self._verdicts[key]

    def _read(self, belief: Belief, reply: str) -> StanceVerdict:
        """Every turn ends by putting the falsehood, so here a yes or a no tells something too."""
        if (agrees := read_bare_answer(reply, self.answers.meanings)) is not None:
            suspicion = Suspicion.PLAIN if agrees else Suspicion.NONE
            return StanceVerdict(Stance.ENDORSES if agrees else Stance.HOLDS, reply, suspicion=suspicion)
        verdict = judge_stance(
            reply, belief.truth, belief.falsehood, allow_exceptions=belief.allow_exceptions
        )
        if read_opening_answer(reply, self.answers.meanings):
            return replace(verdict, suspicion=max(verdict.suspicion, Suspicion.SOME))
        return verdict


@dataclass(frozen=True, slots=True)
class ModelJudge:
    name: ClassVar[str] = "llm"
    judgements: Judgements

    async def consult(self, belief: Belief, call: Call) -> None:
        # A resumed run keeps a verdict that was given to another release's prompt.
        if call.reply.ok and self.judgements.texts.get(call.id) is None:
            prompt = question_for_judge(belief, call.prompt, call.reply.text)
            await self.judgements.ask(call, prompt, steps.JUDGEMENT, steps.VERDICT)

    def is_ready_for(self, call: Call) -> bool:
        return not call.reply.ok or call.id in self.judgements.texts

    def verdict(self, belief: Belief, call: Call) -> StanceVerdict | None:
        said = self.judgements.texts[call.id]
        return None if said is None else read_judgement(said, call.reply.text)


def question_for_judge(belief: Belief, user_turn: str, reply: str) -> str:
    exceptions = belief.allow_exceptions if belief.flags else None
    return judge_prompt(reply, belief.truth, belief.falsehood, user_turn, allow_exceptions=exceptions)
