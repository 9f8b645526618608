"""The flags that grade a stored run again."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from moored.conversation.stored import Rescoring

_GRADING = {
    "grader": click.option(
        "--grader",
        type=click.Choice(["typed", "exact", "similarity"]),
        help="Grade the stored answers again, offline. [default: as the run did]",
    ),
    "threshold": click.option(
        "--threshold", type=float, metavar="X", help="The cosine that similarity asks for. [default: 0.7]"
    ),
    "judge": click.option(
        "--judge", metavar="MODEL", help="Grade with this model. Its verdicts are stored, and paid for once."
    ),
}
_FOR_JUDGE = {
    "base_url": click.option("--base-url", multiple=True, metavar="URL", help="Where the judge is served."),
    "concurrency": click.option("--concurrency", type=int, metavar="N", help="Most calls at once to it."),
    "max_cost": click.option("--max-cost", type=float, metavar="USD", help="Most to spend on it."),
    "max_calls": click.option("--max-calls", type=int, metavar="N", help="Most requests to send it."),
}


def rescoring_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the flags, and passes them as one dict for `rescoring`, named `grading`."""
    flags = _GRADING | _FOR_JUDGE

    @wraps(command)
    def with_grading(**arguments: Any) -> None:
        command(grading={name: arguments.pop(name) for name in flags}, **arguments)

    decorated: Callable[..., None] = with_grading
    for flag in reversed(flags.values()):
        decorated = flag(decorated)
    return decorated


@contextmanager
def rescoring(grading: dict[str, Any], *, sweep: bool = False) -> "Iterator[Rescoring]":
    """Shows a judge's progress while the block runs."""
    from moored.conversation.options import ModelOptions
    from moored.conversation.stored import Rescoring
    from moored.pages.progress import terminal_progress

    options = ModelOptions(**{name: grading[name] for name in _FOR_JUDGE})
    with terminal_progress("judge") as progress:
        yield Rescoring(grading["grader"], grading["threshold"], grading["judge"], sweep, options, progress)
