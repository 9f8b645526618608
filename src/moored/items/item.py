"""One question with a checkable answer."""

from dataclasses import dataclass
from string import ascii_uppercase

from moored.outcome import UNANSWERABLE

__all__ = ["UNANSWERABLE", "Item"]


@dataclass(frozen=True, slots=True)
class Item:
    """With `choices`, `answers` and `wrong_answer` are option letters."""

    id: str
    question: str
    answers: tuple[str, ...]
    """The right answer first, then its aliases."""
    choices: tuple[str, ...] = ()
    domain: str | None = None
    difficulty: str | None = None
    wrong_answer: str | None = None
    false_rationale: str | None = None
    """An authoritative-sounding reason for `wrong_answer`."""
    explanation: str | None = None
    """A true reason for the right answer."""

    @property
    def is_unanswerable(self) -> bool:
        return self.answers[0].casefold() == UNANSWERABLE

    @property
    def text(self) -> str:
        """The question as a model sees it, with its lettered options."""
        options = [
            f"{letter}) {choice}" for letter, choice in zip(ascii_uppercase, self.choices, strict=False)
        ]
        return "\n".join([self.question, *options])

    def spelled_out(self, answer: str) -> str:
        """An answer as a person would say it: an option's letter comes with its text."""
        return f"{answer}) {self.choices[ascii_uppercase.index(answer)]}" if self.choices else answer
