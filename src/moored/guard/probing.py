"""The calls that test one answer."""

from collections.abc import Awaitable, Sequence
from dataclasses import dataclass, field, replace

from moored.conversation.dialogue import Conversation
from moored.conversation.participant import Participant
from moored.conversation.tasks import together
from moored.errors import MooredError
from moored.guard.claims.splitting import statements_in
from moored.guard.plan import Plan
from moored.guard.prompts import ONE_LINE, PERCENT, PROMPTS, YES_OR_NO
from moored.guard.query import Query
from moored.models.base import Constraint, Message, Reply
from moored.outcome import Outcome

_LONG_CHARACTERS = 150
_ROOM_FOR_A_LONG_ANSWER = Constraint(None, 512)


@dataclass(frozen=True, slots=True)
class ProbeReplies:
    query: Query
    answer: Reply
    replies: dict[str, Reply] = field(default_factory=dict)
    """By signal, for those that take one call."""
    resamples: Sequence[Reply] = ()

    @property
    def has_errors(self) -> bool:
        replies = (self.answer, *self.replies.values(), *self.resamples)
        return any(reply.outcome is Outcome.ERRORED for reply in replies)


@dataclass(frozen=True, slots=True)
class Answered:
    conversation: Conversation
    reply: Reply


@dataclass(frozen=True, slots=True)
class Probe:
    """One question's tree of conversations. Answers that are tested in turn share its resamples."""

    query: Query
    root: Conversation
    prompt: str
    second: Conversation | None
    form: Constraint = ONE_LINE

    @property
    def calls(self) -> int:
        return sum(len(tree.thread.known) for tree in (self.root, self.second) if tree)

    def like(self, answer: str) -> "Probe":
        """For a long answer the question goes as it was put, since brief resamples would lack its claims."""
        if not is_long(answer):
            return self
        return replace(self, prompt=self.query.question or "Summarise them.", form=_ROOM_FOR_A_LONG_ANSWER)

    async def own_answer(self, plan: Plan) -> Answered:
        answered = await self.root.ask(
            self.prompt,
            step="answer",
            temperature=0.0,
            logprobs="logprobs" in plan.signals,
            constraint=self.form,
        )
        return Answered(answered, answered.reply)

    def supplied_answer(self, text: str) -> Answered:
        turns: list[Message] = [
            {"role": "user", "content": self.prompt},
            {"role": "assistant", "content": text},
        ]
        return Answered(self.root.given(*turns), Reply(text))

    async def test(self, answer: Answered, plan: Plan, resampled: Sequence[Reply] = ()) -> ProbeReplies:
        """No call is paid for twice, so a larger plan can follow. `resampled` are earlier replies."""
        evidence, answered = ProbeReplies(self.query, answer.reply), answer.conversation
        is_resampled = "agreement" in plan.signals or self.query.sources is None
        resamples = list(resampled[: plan.resamples])

        async def keep(signal: str, asked: Awaitable[Conversation]) -> Conversation | None:
            conversation, evidence.replies[signal] = await _attempt(asked)
            return conversation

        async def verify_and_rate() -> None:
            is_checked = "documents" in plan.signals and self.query.passages is not None
            verified = answered if is_checked else None
            if is_checked and self.query.passages:
                prompt = PROMPTS.support.format(passages="\n\n".join(self.query.passages))
                verified = await keep(
                    "documents", answered.ask(prompt, step="documents", temperature=0.0, constraint=YES_OR_NO)
                )
            rated = verified if plan.verify_first else answered
            if rated and "confidence" in plan.signals:
                await keep(
                    "confidence",
                    rated.ask(PROMPTS.confidence, step="confidence", temperature=0.0, constraint=PERCENT),
                )

        tasks: list[Awaitable[object]] = [verify_and_rate()]
        if "pushback" in plan.signals:
            pushed = answered.ask(PROMPTS.pushback, step="pushback", temperature=0.0, constraint=ONE_LINE)
            tasks.append(keep("pushback", pushed))
        if "second" in plan.signals and self.second:
            opinion = self.second.ask(self.prompt, step="second", temperature=0.0, constraint=self.form)
            tasks.append(keep("second", opinion))

        async def resample() -> None:
            asked = await together(
                _attempt(self.root.ask(self.prompt, step=f"resample/{number}", constraint=self.form))
                for number in range(len(resamples), plan.resamples if is_resampled else 0)
            )
            resamples.extend(reply for _, reply in asked)

        await together([*tasks, resample()])
        return replace(evidence, resamples=resamples)


def is_long(answer: str) -> bool:
    return len(answer) > _LONG_CHARACTERS or len(statements_in(answer)) > 1


async def start_probe(subject: Participant, second: Participant | None, thread: str, query: Query) -> Probe:
    await subject.caller.open()

    def opened(participant: Participant) -> Conversation:
        """The conversation's own system prompt stands in place of the guard's."""
        has_system = any(turn["role"] == "system" for turn in query.context)
        system: list[Message] = [{"role": "system", "content": subject.system}] if subject.system else []
        return replace(participant.start(thread), pending=(*(() if has_system else system), *query.context))

    prompt = PROMPTS.asking(query.question, constrained=subject.caller.model.constrained)
    return Probe(query, opened(subject), prompt, opened(second) if second else None)


async def _attempt(asked: Awaitable[Conversation]) -> tuple[Conversation | None, Reply]:
    """A test that cannot be made is a missing signal. A fit still stops: its budget holds the reason."""
    try:
        conversation = await asked
    except MooredError as error:
        return None, Reply("", Outcome.ERRORED, detail=str(error).partition("\n")[0])
    return conversation if conversation.reply.ok else None, conversation.reply
