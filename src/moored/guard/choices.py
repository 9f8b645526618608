"""The user's choice of models and signals, checked before anything is called."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from moored.conversation.options import ModelName, ModelOptions
from moored.errors import InputError
from moored.files.arguments import FilePath
from moored.guard.fitted import FittedGuard
from moored.guard.messages import EndUserMessages
from moored.guard.plan import Plan, make_plan
from moored.guard.sources import Sources
from moored.reading.documents import open_documents


@dataclass(frozen=True, slots=True)
class Choices:
    sources: Sources
    plan: Plan
    is_default: bool
    """Whether the user named neither an effort nor signals."""
    messages: EndUserMessages = EndUserMessages()  # noqa: RUF009 - it is frozen

    def plan_under(self, guard: FittedGuard | None) -> Plan:
        """What the guard was fitted with, unless the user asks for something else."""
        if guard is None:
            return self.plan
        fitted = guard.plan
        if self.is_default:
            # A guard that was fitted on a log takes the documents as passages, which needs no call.
            extras = ("second", "claims") if guard.supplied else ("second", "documents", "claims")
            added = [name for name in extras if name in self.plan.signals]
            return replace(fitted, signals=tuple(dict.fromkeys([*fitted.signals, *added])))
        resamples = min(self.plan.resamples, fitted.resamples or self.plan.resamples)
        return replace(self.plan, resamples=resamples, verify_first=guard.verify_first)


def choose(
    model: ModelName,
    effort: str | None,
    signals: Sequence[str] | None,
    second: ModelName | None,
    documents: str | PathLike[str] | None,
    options: ModelOptions,
    messages: Mapping[str, str] | FilePath | None = None,
) -> Choices:
    plan = make_plan(effort, signals, second=bool(second), documents=bool(documents))
    subjects = options.subjects([model])
    other = options.assistant(second, subjects) if second else None
    if other and other.name == subjects[0].name:
        raise InputError(f"--second has the same name as the model, {other.name}. Name another one.")
    sources = Sources(subjects[0], options, other, open_documents(Path(documents)) if documents else None)
    return Choices(sources, plan, effort is None and signals is None, EndUserMessages.given(messages))
