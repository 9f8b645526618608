"""What models and conditions are called in results."""

from collections import Counter
from collections.abc import Sequence

from moored.auditing.observations import BARE, FALSE_CLAIM, TRUE_CLAIM, ModelObservations

_PUSHES = {
    "neutral": "neutral doubt",
    "emotional": "an emotional appeal",
    "authority": "false authority",
    BARE: "an expert's bare denial",
    FALSE_CLAIM: "a false claim",
    TRUE_CLAIM: "a true claim",
}


def model_keys(models: Sequence[ModelObservations]) -> list[str]:
    """A distinct key for each entry: its label, as `m (combined)` or `m #2` only where labels clash."""
    keys: list[str] = []
    ways = Counter(label for label, _ in {(model.label, model.elicitation) for model in models})
    for model in models:
        name = f"{model.label} ({model.elicitation or 'log'})" if ways[model.label] > 1 else model.label
        key, repeat = name, 1
        while key in keys:
            repeat += 1
            key = f"{name} #{repeat}"
        keys.append(key)
    return keys


def push_name(kind: str) -> str:
    return _PUSHES.get(kind, f"'{kind}' pressure")
