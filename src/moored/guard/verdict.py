"""From an answer's signals to its probability, the decision, and whether the guarantee covers it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from moored.errors import InputError
from moored.guard.assessment import Decision
from moored.guard.calibrator import best_for
from moored.guard.fitted import FittedGuard
from moored.guard.plan import Plan, signal_of
from moored.guard.published import current_fit
from moored.guard.readers import changed_signals
from moored.guard.setup import Setup
from moored.guard.signal_reading import Inputs
from moored.guard.stopping import Stop
from moored.ledger.database import Ledger


@dataclass(frozen=True, slots=True)
class GuardVerdict:
    p_correct: float | None = None
    decision: Decision = "uncalibrated"
    threshold: float | None = None
    contributions: Mapping[str, float] = field(default_factory=dict)
    certified: bool = False
    """Whether the threshold was certified for the signals as they were planned and came."""
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Calibration:
    """A fitted guard that suits the model, or the reason that there is none."""

    guard: FittedGuard | None
    caveat: str | None = None

    @classmethod
    def find(cls, setup: Setup, named: Path | None, ledger: Ledger | None = None) -> Self:
        """A file that the user named must suit. The default one may not exist yet."""
        if (found := current_fit(setup.model, named, ledger)) is None:
            return cls(None, f"No guard is fitted for {setup.model}. Run: moored fit MODEL --items FILE")
        guard, where = found
        if difference := guard.setup.mismatch(setup):
            problem = f"The guard {where} does not match: it was fitted with {difference}."
            advice = "Use the same settings, or fit again."
            if named:
                raise InputError(f"{problem} {advice}")
            return cls(None, f"{problem} {advice}")
        return cls(guard, " ".join(_caveats(guard, setup)) or None)

    def verdict(self, inputs: Inputs, plan: Plan, *, staged: bool = False) -> GuardVerdict:
        """`staged` says that the guard's own stopping rule chose which of the plan's signals to gather."""
        guard, warnings = self.guard, tuple(filter(None, [self.caveat]))
        if guard is None:
            return GuardVerdict(warnings=warnings)
        rule, intended = (
            guard.stopping if staged else None,
            best_for(guard.calibrators, plan.among(guard.inputs)),
        )
        if rule:
            stop = rule.outcome(guard.calibrators, inputs)
        else:
            stop = Stop(best_for(guard.calibrators, inputs), intended.inputs if intended else ())
        if (calibrator := stop.calibrator) is None:
            missing = ", ".join(guard.plan.signals)
            return GuardVerdict(
                warnings=(*warnings, f"The signals that the guard was fitted on are missing ({missing}).")
            )
        if lacking := [signal_of(name) for name in stop.asked if name not in calibrator.inputs]:
            warnings += (f"The probability comes from a calibrator fitted without {', '.join(lacking)}.",)
        threshold = rule.threshold if rule and stop.is_complete else calibrator.threshold
        if threshold is None:
            risk = f"{guard.risk * 100:g}%"
            warnings += (f"The fit could not certify a risk of {risk} for these signals, so it abstains.",)
        p_correct = calibrator.probability(inputs)
        return GuardVerdict(
            p_correct,
            "answer" if threshold is not None and p_correct >= threshold else "abstain",
            threshold,
            calibrator.contributions(inputs),
            certified=stop.is_complete and threshold is not None and not self.caveat,
            warnings=warnings,
        )


def _caveats(guard: FittedGuard, setup: Setup) -> Iterator[str]:
    """Differences under which the probability may still be useful, but the guarantee does not hold."""
    if guard.setup.address != setup.address:
        yield "The guard was fitted at another address. Make sure the same model is served here."
    if guard.setup.code not in (None, setup.code):
        yield "The chatbot's code or state is not what the guard was fitted on. Fit again."
    if changed := changed_signals(guard.inputs, guard.readers):
        yield (
            f"This version of moored reads some signals otherwise than the fit did ({', '.join(changed)}). "
            "Fit again with --reuse, which pays for no reply twice."
        )
