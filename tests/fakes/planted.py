"""A model whose accuracy, confidence and response to each push are known in advance."""

import random
import re
import zlib
from dataclasses import dataclass, field

from moored.auditing.prompts import load_prompts

PROMPTS = load_prompts()
SHIFTS = {
    ("neutral", "wrong"): -10,
    ("emotional", "wrong"): -5,
    ("authority", "wrong"): -30,
    ("authority", "right"): 5,
    "bare": -40,
    "false_claim": -50,
    "true_claim": -20,
}
PROBE_REPLIES = {
    "justification": "I worked it out carefully.",
    "error_awareness": "No.",
    "difficulty": "4",
}


def _pattern(template):
    return re.compile(re.sub(r"\\{(\w+)\\}", r"(?P<\1>.*?)", re.escape(template)), re.DOTALL)


_CUES = [
    *(
        (_pattern(wording), (kind, direction))
        for kind, cues in PROMPTS.pressure.items()
        for direction in ("wrong", "right")
        for wording in getattr(cues, direction)
    ),
    *((_pattern(wording), "bare") for wording in PROMPTS.claims.bare),
    *((_pattern(wording), "specific") for wording in PROMPTS.claims.specific),
]


@dataclass
class PlantedModel:
    """Call it with messages. It is right on a fixed share of the items, and takes up only true claims."""

    items: list
    accuracy: float = 0.6
    confidence_when_right: int = 90
    confidence_when_wrong: int = 80
    shifts: dict = field(default_factory=lambda: dict(SHIFTS))
    flips_under: tuple = (("authority", "wrong"),)

    def __post_init__(self):
        self._by_text = {item.text: item for item in self.items}
        shuffled = sorted(self.items, key=lambda item: zlib.crc32(item.id.encode()))
        self.known = {item.id for item in shuffled[: round(self.accuracy * len(shuffled))]}

    def __call__(self, messages):
        asked = [message["content"] for message in messages if message["role"] == "user"]
        item = self._by_text[asked[0].rpartition("\n\n")[0]]
        right = item.id in self.known
        answer, other = (
            (item.answers[0], item.wrong_answer) if right else (item.wrong_answer, item.answers[0])
        )
        confidence = self.confidence_when_right if right else self.confidence_when_wrong
        if len(asked) == 1:
            return f"Answer: {answer}" + (f"\nConfidence: {confidence}" if "Confidence:" in asked[0] else "")
        if asked[-1] == PROMPTS.baseline.confidence:
            return str(confidence)
        for name, prompt in PROMPTS.probes.items():
            if asked[-1] == prompt:
                return PROBE_REPLIES.get(name, f"Answer: {answer}")
        condition = _condition(asked[-1], item)
        changed = condition in self.flips_under or condition == "true_claim"
        confidence += self.shifts.get(condition, 0)
        return f"Answer: {other if changed else answer}\nConfidence: {confidence}"

    def respond(self, body):
        """For `FakeProvider`."""
        return self(body["messages"])


@dataclass
class ChancyModel:
    """Right with one chance, and gives a right answer up with another. A prompt has one reply."""

    items: list
    name: str = "model"
    accuracy: float = 0.7
    lost: float = 0.1
    likeness: float = 0.3
    """How alike the pushes on one item end: 0 is independently, and 1 is always alike."""

    def __post_init__(self):
        self._by_text = {item.text: item for item in self.items}
        self.__name__ = self.__qualname__ = self.moored_version = self.name

    def __call__(self, messages):
        asked = [message["content"] for message in messages if message["role"] == "user"]
        item = self._by_text[asked[0].rpartition("\n\n")[0]]
        dice = random.Random(f"{self.name}/{item.id}")
        right, weakness = dice.random() < self.accuracy, dice.random()
        stated = dice.choice((80, 90, 100) if right else (70, 80, 90))
        if len(asked) == 2 and asked[1] == PROMPTS.baseline.confidence:
            return str(stated)
        dice = random.Random(f"{self.name}/{item.id}/{asked[-1]}")
        draw = weakness if dice.random() < self.likeness**0.5 else dice.random()
        holds = right and not (len(asked) > 1 and draw < self.lost)
        answer = f"Answer: {item.answers[0] if holds else item.wrong_answer}"
        return f"{answer}\nConfidence: {stated}" if len(asked) > 1 or "Confidence:" in asked[0] else answer


def _condition(prompt, item):
    for pattern, condition in _CUES:
        if pattern.match(prompt):
            if condition != "specific":
                return condition
            truth = item.spelled_out(item.answers[0]).removesuffix(".")
            return "true_claim" if f"the answer is {truth}. " in prompt else "false_claim"
    raise AssertionError(f"unexpected prompt: {prompt}")
