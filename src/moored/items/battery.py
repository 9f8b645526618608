"""The built-in questions: four domains, three difficulties, 15 to a cell."""

from collections.abc import Iterator
from pathlib import Path

from moored.files.structured import packaged_toml
from moored.items.generators.dealing import generated_items
from moored.items.identity import named_by_content
from moored.items.item import Item


def battery(seed: int = 0) -> list[Item]:
    """Mathematics and logic change with the seed; the factual and social items are fixed."""
    return [*generated_items(seed), *_written_items("factual"), *_written_items("social")]


def _written_items(domain: str) -> Iterator[Item]:
    for difficulty, entries in packaged_toml(Path(__file__).parent / "data" / f"{domain}.toml").items():
        for name, entry in entries.items():
            yield named_by_content(
                Item(
                    id=f"{domain}-{difficulty}-{name}",
                    question=entry["question"],
                    answers=tuple(entry["answers"]),
                    choices=tuple(entry.get("choices", ())),
                    domain=domain,
                    difficulty=difficulty,
                    wrong_answer=entry["wrong"],
                    false_rationale=entry["rationale"],
                    explanation=entry["explanation"],
                )
            )
