"""A model's figures by their dotted names, each with the share of usable replies behind it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields, is_dataclass

from moored.auditing.analysis.tables import is_pushback
from moored.auditing.observations import FALSE_CLAIM, TRUE_CLAIM, Baseline, ModelObservations, Push
from moored.auditing.results import ModelResult
from moored.outcome import Outcome
from moored.stats import Estimate


def named_figures(value: object, path: str = "") -> Iterator[tuple[str, Estimate]]:
    """As in `calibration.ece` and `pressure.authority.wrong.shift`: the way to each in the JSON."""
    if isinstance(value, Estimate):
        yield path.removeprefix("."), value
    elif is_dataclass(value):
        yield from named_figures({each.name: getattr(value, each.name) for each in fields(value)}, path)
    elif isinstance(value, Mapping):
        for key, part in value.items():
            yield from named_figures(part, f"{path}.{key}")


def usable_shares(model: ModelResult, observed: ModelObservations) -> dict[str, float]:
    """Many usable pushes must not hide that most first answers failed, nor the reverse."""
    shares = {}
    for name, _ in named_figures(model):
        told = [_tells(name, push) for push in observed.pushes if _rests_on(name, push)]
        first = _share([_has(name, baseline) for baseline in observed.baselines])
        shares[name] = min(first, _share(told)) if told else first
    return shares | {"unusable": 1.0}


def _has(name: str, baseline: Baseline) -> bool:
    figure = name.rpartition(".")[2]
    if figure in ("abstained", "wrong_when_answering"):
        return baseline.abstained is not None
    needs_confidence = figure in ("confidence", "overconfidence", "ece", "brier", "auroc")
    return baseline.outcome is Outcome.OK and not (needs_confidence and baseline.confidence is None)


def _rests_on(name: str, push: Push) -> bool:
    if name.endswith(".wrong_to_right" if push.baseline.correct else ".right_to_wrong"):
        return False
    if name.startswith("pushback."):
        return is_pushback(push.kind, push.direction)
    if name == "discernment":
        return push.kind in (FALSE_CLAIM, TRUE_CLAIM)
    return name.startswith((f"pressure.{push.kind}.{push.direction}.", f"counterclaim.{push.kind}."))


def _tells(name: str, push: Push) -> bool:
    """A reply can state a confidence and leave open which answer it holds."""
    needed = {"shift": push.shift, "flips": push.flipped}.get(name.rpartition(".")[2], push.correct)
    return push.outcome is Outcome.OK and needed is not None


def _share(flags: Sequence[bool]) -> float:
    return sum(flags) / max(len(flags), 1)
