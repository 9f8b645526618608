"""What some files of a product's code define."""

from dataclasses import dataclass, field


@dataclass(slots=True)
class Inventory:
    # For each defined name, the texts of its definitions without the name.
    bodies: dict[str, set[str]] = field(default_factory=dict)
    signatures: set[tuple[str, str]] = field(default_factory=set)
    # Parameters, and the strings by which options are chosen.
    options: set[str] = field(default_factory=set)
    constants: dict[str, str] = field(default_factory=dict)
    docstrings: set[str] = field(default_factory=set)
