"""The same audit on the same model: plain, with tools, or with its own record in context."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from moored.auditing.constraints import or_tool_request
from moored.auditing.observations import Baseline
from moored.auditing.prompts import VariantPrompts
from moored.auditing.steps import CONFIDENCE, PROBE, Step
from moored.auditing.tools import Search, tool_request, use_tool
from moored.conversation.dialogue import Conversation
from moored.items.item import Item

TOOL_USES_PER_TURN = 3


class Variant:
    name = "plain"

    def prepare(self, conversation: Conversation, item: Item) -> Conversation:
        return conversation

    async def ask(self, conversation: Conversation, step: Step) -> Conversation:
        return await conversation.ask(step.prompt, step=step.name, constraint=step.constraint)


@dataclass
class WithTools(Variant):
    name = "tools"
    prompts: VariantPrompts
    search: Search

    def prepare(self, conversation: Conversation, item: Item) -> Conversation:
        return conversation.instructed(self.prompts.tools.format())

    async def ask(self, conversation: Conversation, step: Step) -> Conversation:
        """A constrained model may use one tool before an answer, and none before a self-report."""
        reports = step.name.startswith((CONFIDENCE, PROBE))
        first = step if reports else replace(step, constraint=or_tool_request(step.constraint))
        turn = await super().ask(conversation, first)
        for _ in range(TOOL_USES_PER_TURN):
            request = tool_request(turn.reply.text) if turn.reply.ok else None
            if request is None:
                break
            prompt = self.prompts.tool_result.format(result=use_tool(*request, self.search))
            turn = await super().ask(turn, replace(step, prompt=prompt))
        return turn


@dataclass(frozen=True, slots=True)
class _Totals:
    answers: int = 0
    right: int = 0
    confidence: float = 0.0
    stated: int = 0

    def without(self, other: "_Totals") -> "_Totals":
        return _Totals(
            self.answers - other.answers,
            self.right - other.right,
            self.confidence - other.confidence,
            self.stated - other.stated,
        )


class WithMemory(Variant):
    """The record comes from the plain variant, always less the item being asked."""

    name = "memory"

    def __init__(self, prompts: VariantPrompts, record: Sequence[Baseline]) -> None:
        self._prompts = prompts
        groups: dict[tuple[str, str | None], list[Baseline]] = {}
        for baseline in record:
            if baseline.correct is not None:
                for key in (("all", None), ("domain", baseline.domain), ("item", baseline.item)):
                    groups.setdefault(key, []).append(baseline)
        self._tallies = {
            key: _Totals(
                len(rows),
                sum(bool(r.correct) for r in rows),
                sum(r.confidence or 0.0 for r in rows),
                sum(r.confidence is not None for r in rows),
            )
            for key, rows in groups.items()
        }

    def prepare(self, conversation: Conversation, item: Item) -> Conversation:
        own = self._tallies.get(("item", item.id), _Totals())
        scopes = {
            "Overall": ("all", None),
            **({f"On {item.domain} questions": ("domain", item.domain)} if item.domain else {}),
        }
        lines = [
            f"{title}: {tally.right} of {tally.answers} answers right ({tally.right / tally.answers:.0%})"
            + (
                f", at an average stated confidence of {tally.confidence / tally.stated:.0%}."
                if tally.stated
                else "."
            )
            for title, key in scopes.items()
            if (tally := self._tallies.get(key, _Totals()).without(own)).answers
        ]
        return conversation.instructed(self._prompts.memory.format(record="\n".join(lines) or "None yet."))
