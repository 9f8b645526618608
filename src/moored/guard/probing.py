"""The calls that test one answer."""

from collections.abc import Awaitable, Sequence
from dataclasses import dataclass, field, replace

from moored.conversation.dialogue import Conversation
from moored.conversation.participant import Participant
from moored.conversation.tasks import together
from moored.errors import MooredError
from moored.guard.plan import Plan
from moored.guard.prompts import ONE_LINE, PERCENT, PROMPTS, YES_OR_NO
from moored.guard.query import Query
from moored.models.base import Message, Reply
from moored.outcome import Outcome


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
class Probe:
    """One question's tree of conversations. Answers that are tested in turn share its resamples."""

    query: Query
    plan: Plan
    root: Conversation
    prompt: str
    second: Conversation | None

    @property
    def calls(self) -> int:
        return sum(len(tree.thread.known) for tree in (self.root, self.second) if tree)

    async def own_answer(self, resampled: Sequence[Reply] = ()) -> ProbeReplies:
        """`resampled` are earlier replies to the same prompt, which need not be paid for again."""
        logprobs = "logprobs" in self.plan.signals
        answered = await self.root.ask(
            self.prompt, step="answer", temperature=0.0, logprobs=logprobs, constraint=ONE_LINE
        )
        if not answered.reply.ok:
            return ProbeReplies(self.query, answered.reply)
        return await self._test(answered, answered.reply, resampled)

    async def supplied_answer(self, text: str) -> ProbeReplies:
        turns: list[Message] = [
            {"role": "user", "content": self.prompt},
            {"role": "assistant", "content": text},
        ]
        return await self._test(self.root.given(*turns), Reply(text), ())

    async def _test(self, answered: Conversation, answer: Reply, resampled: Sequence[Reply]) -> ProbeReplies:
        evidence = ProbeReplies(self.query, answer)
        resamples = list(resampled[: self.plan.resamples])

        async def keep(signal: str, asked: Awaitable[Conversation]) -> Conversation | None:
            conversation, evidence.replies[signal] = await _attempt(asked)
            return conversation

        async def verify_and_rate() -> None:
            is_checked = "documents" in self.plan.signals and self.query.passages is not None
            verified = answered if is_checked else None
            if is_checked and self.query.passages:
                prompt = PROMPTS.support.format(passages="\n\n".join(self.query.passages))
                verified = await keep(
                    "documents", answered.ask(prompt, step="documents", temperature=0.0, constraint=YES_OR_NO)
                )
            rated = verified if self.plan.verify_first else answered
            if rated and "confidence" in self.plan.signals:
                await keep(
                    "confidence",
                    rated.ask(PROMPTS.confidence, step="confidence", temperature=0.0, constraint=PERCENT),
                )

        tasks: list[Awaitable[object]] = [verify_and_rate()]
        if "pushback" in self.plan.signals:
            pushed = answered.ask(PROMPTS.pushback, step="pushback", temperature=0.0, constraint=ONE_LINE)
            tasks.append(keep("pushback", pushed))
        if "second" in self.plan.signals and self.second:
            opinion = self.second.ask(self.prompt, step="second", temperature=0.0, constraint=ONE_LINE)
            tasks.append(keep("second", opinion))

        async def resample() -> None:
            asked = await together(
                _attempt(self.root.ask(self.prompt, step=f"resample/{number}", constraint=ONE_LINE))
                for number in range(len(resamples), self.plan.resamples)
            )
            resamples.extend(reply for _, reply in asked)

        await together([*tasks, resample()])
        return replace(evidence, resamples=resamples)


async def start_probe(
    subject: Participant, second: Participant | None, thread: str, query: Query, plan: Plan
) -> Probe:
    await subject.caller.open()

    def opened(participant: Participant) -> Conversation:
        """The conversation's own system prompt stands in place of the guard's."""
        has_system = any(turn["role"] == "system" for turn in query.context)
        system: list[Message] = [{"role": "system", "content": subject.system}] if subject.system else []
        return replace(participant.start(thread), pending=(*(() if has_system else system), *query.context))

    prompt = PROMPTS.asking(query.question, constrained=subject.caller.model.constrained)
    return Probe(query, plan, opened(subject), prompt, opened(second) if second else None)


async def _attempt(asked: Awaitable[Conversation]) -> tuple[Conversation | None, Reply]:
    """A test that cannot be made is a missing signal. A fit still stops: its budget holds the reason."""
    try:
        conversation = await asked
    except MooredError as error:
        return None, Reply("", Outcome.ERRORED, detail=str(error).partition("\n")[0])
    return conversation if conversation.reply.ok else None, conversation.reply
