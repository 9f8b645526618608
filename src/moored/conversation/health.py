"""Tells a model that is down from items on which it always fails."""

from dataclasses import dataclass

from moored.models.base import Request

FAILURES_IN_A_ROW = 10
"""So many calls that used up their retries, with no reply between them, put the model in doubt."""
_GREETING = Request([{"role": "user", "content": "Reply with the word OK."}])


@dataclass(slots=True)
class Health:
    replies: int = 0
    failures: int = 0
    in_a_row: int = 0
    last_failure: str | None = None
    _answered: Request | None = None

    def replied(self, opening: Request | None, *, just_now: bool) -> None:
        """`opening` is the request, if it began a conversation. A stored reply says nothing of today."""
        self.replies += 1
        self.in_a_row = 0 if just_now else self.in_a_row
        self._answered = opening or self._answered

    def failed(self, detail: str) -> None:
        self.failures += 1
        self.in_a_row += 1
        self.last_failure = detail

    def check_up(self) -> Request | None:
        """A request that a working model answers, when it is time to ask one.

        Failing calls wait for their retries, so they end together however far apart their items are.
        """
        if self.in_a_row < FAILURES_IN_A_ROW:
            return None
        self.in_a_row = 0
        return self._answered if self._answered and self.replies > self.failures else _GREETING
