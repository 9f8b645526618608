"""What the guard is asked about."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

from moored.errors import InputError
from moored.files.text import storable
from moored.items.identity import fingerprint
from moored.models.base import Message

_LONGEST_TOPIC = 200


@dataclass(frozen=True, slots=True)
class Query:
    question: str
    """As the model sees it, with any lettered options."""
    context: tuple[Message, ...] = ()
    """The turns before the question."""
    passages: Sequence[str] | None = None
    """None when there are no documents, and empty when a search of them found nothing."""
    topic: str | None = None
    given_to_read: Sequence[str] = ()
    """What in the conversation could be a source: system prompts, tools' results and pasted text."""

    @property
    def sources(self) -> Sequence[str] | None:
        """What its claims are checked against."""
        return self.passages if self.passages is not None else self.given_to_read or None

    def as_logged(self) -> Self:
        """A log keeps passages, not the messages that held them, so a live question is put the same way."""
        if not self.passages:
            return self
        shown = "\n\n".join(("Answer from these passages.", *self.passages))
        return replace(
            self, context=({"role": "user", "content": shown}, {"role": "assistant", "content": "OK."})
        )


@lru_cache(maxsize=2**14)  # a fit asks for each key once for each calibrator
def question_key(question: str) -> str:
    """The same for a question that is repeated in another case or with other closing punctuation."""
    return fingerprint(question.casefold().rstrip("?.! \t\n"))


def topic_name(topic: str | None) -> str | None:
    if topic and len(topic) > _LONGEST_TOPIC:
        raise InputError(
            f"The topic is over {_LONGEST_TOPIC} characters. Give a short name, such as 'billing'."
        )
    return " ".join(storable(topic or "").casefold().split()) or None
