"""Which signals to gather."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

from moored.errors import InputError

SIGNALS = ("confidence", "agreement", "pushback", "logprobs", "second", "documents", "claims", "record")
RESAMPLES = {"cheap": 2, "thorough": 5}
RESAMPLE_COUNTS = (1, 2, 3, 5)
"""Agreement is calibrated for each, so that the guard can stop after any."""
_FREE = ("logprobs", "claims", "record")
_FLAGS = {"second": "--second MODEL", "documents": "--documents FOLDER"}


@dataclass(frozen=True, slots=True)
class Plan:
    signals: tuple[str, ...]
    resamples: int
    verify_first: bool
    """Whether the confidence is asked for after the check against documents."""

    @classmethod
    def for_inputs(cls, inputs: Collection[str], verify_first: bool) -> Self:
        """Gathers these, and no more."""
        used = set(map(signal_of, inputs))
        resamples = max(map(_resamples_behind, inputs), default=0)
        return cls(tuple(name for name in SIGNALS if name in used), resamples, verify_first)

    @property
    def calls(self) -> int:
        """The most calls that one question takes of the guarded model."""
        return 1 + self.tests - ("second" in self.signals)

    @property
    def tests(self) -> int:
        """The most calls that testing an answer takes, of any model."""
        single = sum(name in self.signals for name in ("confidence", "pushback", "documents", "second"))
        return single + self.resamples

    @property
    def free(self) -> Self:
        """The part that takes no call."""
        return replace(self, signals=tuple(name for name in self.signals if name in _FREE), resamples=0)

    def among(self, inputs: Iterable[str]) -> set[str]:
        """Those that it gathers."""
        return {n for n in inputs if signal_of(n) in self.signals and _resamples_behind(n) <= self.resamples}


CLAIMS_ALONE = Plan(("claims",), 0, verify_first=False)


def signal_of(input_name: str) -> str:
    return input_name.partition("/")[0].partition("+")[0]


def _resamples_behind(input_name: str) -> int:
    return int(input_name.partition("/")[2] or 0)


def make_plan(
    effort: str | None, signals: Sequence[str] | None, *, second: bool = False, documents: bool = False
) -> Plan:
    """`second` and `documents` say whether the user has supplied them."""
    effort = effort or "thorough"
    if effort not in RESAMPLES:
        raise InputError(f"--effort cannot be {effort!r}. Choose from {', '.join(RESAMPLES)}.")
    supplied = {"second": second, "documents": documents}
    if signals is None:
        left_out = {name for name in supplied if not supplied[name]}
        signals = list(set(SIGNALS) - left_out - ({"pushback"} if effort == "cheap" else set()))
    for name in [signals] if isinstance(signals, str) else signals:
        if name not in SIGNALS or isinstance(signals, str):
            raise InputError(f"--signals cannot hold {name!r}. Give a list from {', '.join(SIGNALS)}.")
        if not supplied.get(name, True):
            raise InputError(f"The signal '{name}' needs {_FLAGS[name]}. Add that, or leave the signal out.")
    if not set(signals) - {"record"}:
        raise InputError(f"--signals must test the answer. Add one of {', '.join(SIGNALS[:-1])}.")
    chosen = tuple(name for name in SIGNALS if name in signals)
    return Plan(
        chosen, RESAMPLES[effort] if {"agreement", "claims"} & set(chosen) else 0, "documents" in chosen
    )
