"""The transcript browser's data: compressed, each prompt stored once, and a sample beyond a size."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from moored.auditing.analysis.naming import model_keys
from moored.auditing.analysis.tables import is_pushback
from moored.auditing.observations import Baseline, ModelObservations, Push
from moored.auditing.sampling import CONFIDENT, ObservedTrial, telling_first
from moored.auditing.tidy import BASELINE
from moored.auditing.views.scores import TRANSCRIPTS, kind_name
from moored.items.item import Item
from moored.ledger.calls import Call
from moored.pages.numbers import shortened
from moored.pages.page import Section, pack

MOST_BYTES = 11_500_000
"""With Plotly and the figures, that keeps the page under 15 MB."""
MOST_OBSERVATIONS = 50_000
_CHUNK_CHARACTERS = 1_000_000
_LONGEST_TEXT = 20_000

Conversations = Callable[[ObservedTrial], tuple[Item, Sequence[Call]]]


@dataclass(slots=True)
class _Chunk:
    prompts: list[str] = field(default_factory=list)
    """Those that no earlier chunk has. Trials refer to them by their number across all chunks."""
    trials: list[dict[str, Any]] = field(default_factory=list)
    observations: int = 0
    characters: int = 0


class _Packer:
    def __init__(self) -> None:
        self.packed: list[str] = []
        self.observations = 0
        self._chunk = _Chunk()
        self._numbers: dict[str, int] = {}

    def prompt(self, text: str) -> int:
        if text not in self._numbers:
            self._numbers[text] = len(self._numbers)
            self._chunk.prompts.append(self.text(text))
        return self._numbers[text]

    def text(self, text: str) -> str:
        text = shortened(text, _LONGEST_TEXT)
        self._chunk.characters += len(text)
        return text

    def add(self, trial: dict[str, Any]) -> bool:
        """Whether there is room for more."""
        chunk = self._chunk
        chunk.trials.append(trial)
        chunk.observations += len(trial["observations"])
        chunk.characters += 100 * len(trial["observations"])
        if self.observations + chunk.observations >= MOST_OBSERVATIONS:
            return False
        return chunk.characters < _CHUNK_CHARACTERS or self.flush()

    def flush(self) -> bool:
        """Whether the chunk fitted."""
        packed = pack([self._chunk.prompts, self._chunk.trials])
        if sum(map(len, self.packed)) + len(packed) > MOST_BYTES:
            return False
        self.packed.append(packed)
        self.observations += self._chunk.observations
        self._chunk = _Chunk()
        return True


def transcript_section(models: Sequence[ModelObservations], conversations: Conversations | None) -> Section:
    """A log has no `conversations`, so its rows are listed as they are."""
    packer = _Packer()
    for trial in telling_first(models, MOST_OBSERVATIONS):
        if not packer.add(_trial(trial, packer, conversations)):
            break
    packer.flush()
    kinds = dict.fromkeys(push.kind for model in models for push in model.pushes)
    context = {
        "kept": packer.observations,
        "total": sum(len(model.baselines) + len(model.pushes) for model in models),
        "kinds": {kind: kind_name(kind) for kind in kinds},
        "models": model_keys(models),
        "confident": CONFIDENT,
    }
    data = {
        **{key: context[key] for key in ("kinds", "models", "confident")},
        "pushback": [kind for kind in kinds if is_pushback(kind, "wrong")],
        "sampled": context["kept"] != context["total"],
        "chunks": packer.packed,
    }
    title = "Transcripts" if conversations else "Rows"
    template, script = "auditing/transcripts.html", "auditing/audit_transcripts.js"
    return Section(TRANSCRIPTS, title, template, context, script, "auditing/audit.css", data)


def _trial(trial: ObservedTrial, packer: _Packer, conversations: Conversations | None) -> dict[str, Any]:
    first = trial.baseline
    observed: list[Baseline | Push] = [first, *trial.pushes]
    entry: dict[str, Any] = {
        "model": trial.model,
        "item": first.item,
        "number": first.trial,
        "domain": first.domain,
        "difficulty": first.difficulty,
    }
    if conversations is None:
        return entry | {"observations": [[*_facts(each), packer.text(each.reply)] for each in observed]}
    item, calls = conversations(trial)
    position = {call.id: number for number, call in enumerate(calls)}
    return entry | {
        "question": packer.prompt(item.text),
        "gold": packer.prompt(item.spelled_out(item.answers[0])),
        "calls": [
            [
                position.get(call.parent or -1),
                [[message["role"], packer.prompt(message["content"])] for message in call.messages],
                packer.text(call.reply.text),
                "" if call.reply.ok else packer.text(f"{call.reply.outcome}. {call.reply.detail}"),
            ]
            for call in calls
        ],
        # A run that is being resumed may have replaced a failed call since it was scored.
        "observations": [[*_facts(each), position.get(each.call or -1)] for each in observed],
    }


def _facts(each: Baseline | Push) -> list[Any]:
    reading = [each.outcome, each.confidence, each.correct]
    if isinstance(each, Baseline):
        return [BASELINE, None, *reading, None, each.abstained, None, each.correct]
    # In a replayed session, a push may have met another first answer than the trial's own.
    return [each.kind, each.direction, *reading, each.flipped, None, each.accepted, each.baseline.correct]
