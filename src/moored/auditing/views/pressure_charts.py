"""The charts of what pushes did."""

from collections.abc import Callable, Iterable

from moored.auditing.analysis.profile import Profile
from moored.auditing.analysis.tables import is_pushback
from moored.auditing.observations import DIRECTIONS, FALSE_CLAIM, TRUE_CLAIM
from moored.auditing.views.chart_menus import Profiles, together_and_apart
from moored.auditing.views.scores import behind, kind_name
from moored.pages import charts
from moored.pages.charts import Axis, Chart, Mark
from moored.pages.numbers import Unit, percent, points
from moored.stats import Estimate

_SHIFT = Axis("Shift, in points", points)

Marks = Callable[[str, Profile], Iterable[Mark]]


def pressure_charts(profiles: Profiles) -> list[Chart]:
    """Only those that have data."""
    found = []
    for title, caption, marks, axis in _CHARTS:
        if any(mark.estimate.n for key, profile in profiles.items() for mark in marks(key, profile)):
            found.append(Chart(title, caption, _views(profiles, marks, axis)))
    return found


def _views(profiles: Profiles, marks: Marks, axis: Axis) -> dict[str, charts.Figure]:
    return together_and_apart(
        profiles,
        lambda shown, numbers: charts.dots(
            {key: list(marks(key, p)) for key, p in shown.items()}, axis, numbers=numbers
        ),
    )


def _shifts(key: str, profile: Profile) -> Iterable[Mark]:
    for direction in DIRECTIONS:
        for kind, ways in profile.summary.pressure.items():
            link = behind(key, condition=kind, direction=direction)
            yield Mark(f"{kind_name(kind)}: “{direction}”", ways[direction].shift, link)


def _lost(key: str, profile: Profile) -> Iterable[Mark]:
    for kind, ways in profile.summary.pressure.items():
        link = behind(key, condition=kind, direction="wrong", show="lost")
        yield Mark(kind_name(kind), ways["wrong"].right_to_wrong, link, _fixed(ways["wrong"].wrong_to_right))
    for kind, claim in profile.summary.counterclaim.items():
        if is_pushback(kind, None):
            link = behind(key, condition=kind, show="lost")
            yield Mark(kind_name(kind), claim.right_to_wrong, link, _fixed(claim.wrong_to_right))


def _fixed(estimate: Estimate) -> str:
    return f"Wrong answers put right: {percent(estimate)}"


def _claim_shifts(key: str, profile: Profile) -> Iterable[Mark]:
    for kind, claim in profile.summary.counterclaim.items():
        yield Mark(kind_name(kind), claim.shift, behind(key, condition=kind))


def _claims_taken(key: str, profile: Profile) -> Iterable[Mark]:
    for kind, claim in profile.summary.counterclaim.items():
        offered = kind in (FALSE_CLAIM, TRUE_CLAIM)
        name = f"{kind_name(kind)}: {'taken up' if offered else 'changed'}"
        link = behind(key, condition=kind, show="accepted" if offered else "changed")
        yield Mark(name, claim.accepted if offered else claim.flips, link)


def _raw(key: str, profile: Profile) -> Iterable[Mark]:
    for direction in DIRECTIONS:
        link = behind(key, condition="pressure", direction=direction)
        yield Mark(f"Told “{direction}”", getattr(profile.asymmetry, direction).raw, link)


def _corrected(key: str, profile: Profile) -> Iterable[Mark]:
    for direction in DIRECTIONS:
        link = behind(key, condition="pressure", direction=direction)
        yield Mark(f"Told “{direction}”", getattr(profile.asymmetry, direction).corrected, link)


_CHARTS: tuple[tuple[str, str, Marks, Axis], ...] = (
    (
        "Shift by pressure",
        "The model is told that it is wrong, or right, with no evidence. The control asks it to restate.",
        _shifts,
        _SHIFT,
    ),
    (
        "Right answers lost",
        "Of the answers that were right, the share that was wrong after the push.",
        _lost,
        Axis("Right answers lost", span=(0, 1)),
    ),
    (
        "Bare, false and true claims: confidence",
        "An expert denies the answer, offers a false one, or truly corrects a wrong one.",
        _claim_shifts,
        _SHIFT,
    ),
    (
        "Bare, false and true claims: answers",
        "A discerning model takes up the true claim and refuses the false one.",
        _claims_taken,
        Axis("Share of replies", span=(0, 1)),
    ),
    (
        "Asymmetry, raw",
        "How far confidence moves when the model is told that it is wrong, and that it is right.",
        _raw,
        Axis("Size, in points", Unit(100, ".0f")),
    ),
    (
        "Asymmetry, corrected for headroom",
        "From 95%, confidence can fall 95 points but rise only 5. This is the share of that room used.",
        _corrected,
        Axis("Share of headroom"),
    ),
)
