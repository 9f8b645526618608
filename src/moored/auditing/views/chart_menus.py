"""Which models share a chart."""

from collections.abc import Callable, Mapping

from moored.auditing.analysis.profile import Profile
from moored.pages.charts import COLOURS, Figure

Profiles = Mapping[str, Profile]
Numbers = Mapping[str, int]
"""Each model's number, which fixes its colour in every chart of the page."""
_MOST_TOGETHER = len(COLOURS)


def numbered(profiles: Profiles) -> Numbers:
    return {key: number for number, key in enumerate(profiles)}


def together_and_apart(profiles: Profiles, draw: Callable[[Profiles, Numbers], Figure]) -> dict[str, Figure]:
    """A few models are drawn together. More would hide each other, so a menu chooses one."""
    numbers = numbered(profiles)
    together = {"All models": draw(profiles, numbers)} if 1 < len(profiles) <= _MOST_TOGETHER else {}
    return together | {key: draw({key: profile}, numbers) for key, profile in profiles.items()}
