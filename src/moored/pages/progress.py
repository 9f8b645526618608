"""The progress bar, on stderr."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, TextColumn
from rich.progress import Progress as Bar

from moored.conversation.progress import Progress
from moored.pages.numbers import dollars
from moored.pages.plain import printable

_SECONDS_BETWEEN_LINES = 30.0
_SECONDS_BETWEEN_REDRAWS = 0.2
_REPLIES_TO_FORECAST_FROM = 10


class TerminalProgress(Progress):
    """A bar in a terminal; in a log, a line now and then."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self._console = Console(file=sys.stderr, markup=False, highlight=False, emoji=False)
        self._bar = Bar(
            TextColumn(title),
            BarColumn(),
            TextColumn("{task.description}"),
            console=self._console,
            transient=True,
        )
        self._task = self._bar.add_task("starting", total=None)
        self._interval = _SECONDS_BETWEEN_REDRAWS if self._console.is_terminal else _SECONDS_BETWEEN_LINES
        self._planned = self._done = self._paid = 0
        self._cost: float | None = 0.0
        self._started = self._shown = time.monotonic()

    def expect(self, calls: int) -> None:
        if not self._planned:  # not before, so that a download can draw its own bar
            self._started = self._shown = time.monotonic()
            if self._console.is_terminal:
                self._bar.start()
        self._planned += calls

    def advance(self, calls: int = 1, *, cost: float | None = 0.0, paid: bool = False) -> None:
        self._done += calls
        self._paid += calls if paid else 0
        self._cost = None if cost is None or self._cost is None else self._cost + cost
        if time.monotonic() - self._shown >= self._interval:
            self._shown = time.monotonic()
            if self._console.is_terminal:
                self._bar.update(
                    self._task, total=self._planned, completed=self._done, description=self._status()
                )
            else:
                self.show(self._status())

    def show(self, text: str) -> None:
        self._console.print(printable(text), soft_wrap=True)

    def close(self) -> None:
        if self._bar.live.is_started:
            self._bar.stop()

    def _status(self) -> str:
        status = f"{self._done:,} of {self._planned:,} calls"
        if self._paid >= _REPLIES_TO_FORECAST_FROM:  # the first ones also wait for things to load
            seconds = (time.monotonic() - self._started) / self._paid * (self._planned - self._done)
            status += f", {timedelta(seconds=round(seconds))} left"
        status += f", cost {dollars(self._cost)}"
        if self._cost and self._paid >= _REPLIES_TO_FORECAST_FROM:  # real replies show how much it reasons
            status += f" of about {dollars(self._cost * (1 + (self._planned - self._done) / self._paid))}"
        return status


@contextmanager
def terminal_progress(title: str) -> Iterator[Progress]:
    progress = TerminalProgress(title)
    # What the user's own function prints must not end up in the JSON.
    with redirect_stdout(sys.stderr):
        try:
            yield progress
        finally:
            progress.close()
