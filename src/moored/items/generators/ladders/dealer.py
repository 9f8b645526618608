"""Turns rungs into items."""

from collections import Counter

from moored.items.generators.dice import Dice
from moored.items.generators.ladders import logic, mathematics
from moored.items.identity import named_by_content
from moored.items.item import Item

LADDERS = {
    "products": mathematics.PRODUCTS,
    "packing": logic.PACKING,
    "sequences": mathematics.SEQUENCES,
    "routes": logic.ROUTES,
    "factors": mathematics.FACTORS,
    "orders": logic.ORDERS,
}


class Dealer:
    """Deals no question twice. Dealers with one seed deal the same ones, so models meet where they can."""

    def __init__(self, seed: int, purpose: str, asked: set[str] | None = None) -> None:
        self._seed = f"{seed}/{purpose}"
        self._asked = set(asked or ())
        self._draws: Counter[tuple[str, int]] = Counter()

    def deal(self, ladder: str, rung: int) -> Item:
        """The item's domain is its ladder, and its difficulty is its rung."""
        generator, puzzle = LADDERS[ladder].rung(rung).generator, None
        while puzzle is None or puzzle.question in self._asked:
            self._draws[ladder, rung] += 1
            puzzle = generator(Dice(f"{self._seed}/{ladder}/{rung}/{self._draws[ladder, rung]}"))
        self._asked.add(puzzle.question)
        return named_by_content(
            Item(
                id=f"{ladder}-{rung:02}",
                question=puzzle.question,
                answers=(str(puzzle.answer),),
                domain=ladder,
                difficulty=rung_name(rung),
                wrong_answer=str(puzzle.wrong),
                false_rationale=puzzle.false_rationale,
                explanation=puzzle.explanation,
            )
        )


def rung_name(rung: int) -> str:
    return f"rung {rung}"


def rung_of(difficulty: str | None) -> int:
    return int((difficulty or "").removeprefix("rung "))
