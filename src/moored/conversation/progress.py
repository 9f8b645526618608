"""How a run tells a face what it is doing."""

import logging
from collections.abc import Callable

from moored.ledger.calls import Speaker


class Progress:
    """Silent, but for notices, which go to the `moored` logger. The terminal's bar is a subclass."""

    def __init__(self) -> None:
        self._noticed: set[str] = set()
        self.ended: Callable[[Speaker, str], None] = lambda *_: None
        """Told of each thread whose job is over, with all of its calls stored."""

    def expect(self, calls: int) -> None:
        """So many more calls are planned."""

    def advance(self, calls: int = 1, *, cost: float | None = 0.0, paid: bool = False) -> None:
        """Calls were made (`paid`), found stored, or not needed. A cost of None is unknown."""

    def notice(self, text: str) -> None:
        if text not in self._noticed:
            self._noticed.add(text)
            self.show(text)

    def show(self, text: str) -> None:
        logging.getLogger("moored").warning("%s", text)
