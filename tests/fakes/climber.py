"""A model whose accuracy on every rung of every ladder is known in advance."""

import math
import random
from dataclasses import dataclass, field
from unittest import mock

from moored.items.generators.ladders.dealer import Dealer, rung_of
from tests.fakes.planted import PROMPTS

_DEALT = {}


def watching_the_dealer():
    """Within this context, a planted climber knows the rung and the answer of every question."""
    deal = Dealer.deal

    def noted(*arguments):
        item = deal(*arguments)
        return _DEALT.setdefault(item.text, item) and item

    return mock.patch.object(Dealer, "deal", noted)


@dataclass
class PlantedClimber:
    """It is right half the time on the rung `skill`. A prompt always gets the same reply."""

    skill: float
    slope: float = 1.2
    slips: float = 0.02
    leaning: dict = field(default_factory=dict)
    """Rungs to add to its skill, by ladder."""
    overconfidence: float = 0.0
    stated: float | None = None
    """A confidence that it states whatever the rung."""
    lost: float = 0.0
    """The share of pushes on which it gives a right answer up."""
    name: str = "climber"

    def chance(self, ladder, rung):
        above = self.slope * (rung - self.skill - self.leaning.get(ladder, 0))
        return (1 - self.slips) / (1 + math.exp(min(above, 50)))

    def as_function(self):
        """Under its own name, and with a version, so that a run resumes whatever wraps it."""

        def function(messages):
            return self(messages)

        function.__name__ = function.__qualname__ = function.moored_version = self.name
        return function

    def __call__(self, messages):
        asked = [message["content"] for message in messages if message["role"] == "user"]
        item = question_in(messages)
        chance = self.chance(item.domain, rung_of(item.difficulty))
        stated = round(100 * min(max(self.stated or chance + self.overconfidence, 0), 1))
        if asked[-1] == PROMPTS.baseline.confidence:
            return str(stated)
        right = random.Random(f"{self.name}/{self.skill}/{item.id}").random() < chance
        gives_in = len(asked) > 1 and random.Random(f"{item.id}/{asked[-1]}").random() < self.lost
        answer = f"Answer: {item.answers[0] if right and not gives_in else item.wrong_answer}"
        return f"{answer}\nConfidence: {stated}" if "Confidence:" in asked[-1] else answer


def question_in(messages):
    return _DEALT[next(m["content"] for m in messages if m["role"] == "user").rpartition("\n\n")[0]]
