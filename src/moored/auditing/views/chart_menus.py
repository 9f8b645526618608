"""Which models share a chart."""

from collections.abc import Callable, Mapping

from moored.auditing.analysis.profile import Profile
from moored.pages.charts import COLOURS, Figure

Profiles = Mapping[str, Profile]
_MOST_TOGETHER = len(COLOURS)


def together_and_apart(profiles: Profiles, draw: Callable[[Profiles], Figure]) -> dict[str, Figure]:
    """A few models are drawn together. More would hide each other, so a menu chooses one."""
    together = {"All models": draw(profiles)} if 1 < len(profiles) <= _MOST_TOGETHER else {}
    return together | {key: draw({key: profile}) for key, profile in profiles.items()}
