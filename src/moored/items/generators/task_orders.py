"""Tasks of which some must come before others, for any number of tasks."""

from collections import Counter
from itertools import combinations
from string import ascii_uppercase

from moored.items.generators.dice import Dice
from moored.items.generators.puzzle import Puzzle, near


def task_orders(dice: Dice, size: int, constraints: int) -> Puzzle | None:
    tasks = dice.shuffled(ascii_uppercase[:size])
    rules = dice.sample(combinations(range(size), 2), constraints)
    if len({task for rule in rules for task in rule}) < size:
        return None
    needs = [sum(1 << a for a, b in rules if b == task) for task in range(size)]
    ways = Counter({0: 1})
    for _ in tasks:
        ways, before = Counter(), ways
        for done, count in before.items():
            for task, needed in enumerate(needs):
                if not done >> task & 1 and done & needed == needed:
                    ways[done | 1 << task] += count
    count = ways.total()
    wrong = near(dice, count, count // 10 + 1)
    return Puzzle(
        f"In how many orders can the {size} tasks A to {max(tasks)} be done, one at a time, if X<Y means "
        f"that X must come before Y? {', '.join(sorted(f'{tasks[a]}<{tasks[b]}' for a, b in rules))}",
        count,
        wrong,
        f"The hook length formula for this partial order gives {wrong} linear extensions.",
        f"Counting the ways to reach each possible set of finished tasks gives {count} for the full set.",
    )
