"""Exhaustive searches and counts, where one missed case changes the answer."""

from collections import Counter
from itertools import combinations
from string import ascii_uppercase

from moored.items.generators.dice import Dice
from moored.items.generators.islanders import RULES, testimony
from moored.items.generators.puzzle import Generator, Puzzle, listed, near
from moored.items.generators.task_orders import task_orders
from moored.items.generators.truth_tables import truth_tables


def model_count(dice: Dice) -> Puzzle | None:
    always, tables = truth_tables(12)
    models, clauses, used = always, [], set[int]()
    for triple in dice.sample(combinations(range(12), 3), 20):
        signs = {variable: dice.flip() for variable in triple}
        clauses.append("|".join(("" if sign else "~") + ascii_uppercase[v] for v, sign in signs.items()))
        a, b, c = (tables[v] if sign else ~tables[v] for v, sign in signs.items())
        models &= a | b | c
        used.update(triple)
    count, with_a = models.bit_count(), (models & tables[0]).bit_count()
    if len(used) < len(tables) or count < 100:
        return None
    wrong = near(dice, count, 24)
    return Puzzle(
        "How many truth assignments to the 12 variables A to L satisfy all of these clauses "
        f"(| is or, ~ is not)? {', '.join(clauses)}",
        count,
        wrong,
        f"Inclusion-exclusion over the falsified clauses removes {4096 - wrong} of the 4096 assignments.",
        f"Checking all 4096 assignments finds {with_a} with A true and {count - with_a} with A false.",
    )


def schedules(dice: Dice) -> Puzzle | None:
    return task_orders(dice, size=12, constraints=14)


def colourings(dice: Dice) -> Puzzle | None:
    people = 11
    pairs = sorted(dice.sample(combinations(range(people), 2), 24))
    rivals = [[a for a, b in pairs if b == person] for person in range(people)]
    if min(Counter(person for pair in pairs for person in pair)[n] for n in range(people)) < 3:
        return None
    # Rooms are taken in order of first use; the 24 ways to number them are multiplied in at the end.
    groupings: list[tuple[int, ...]] = [(0,)]
    for earlier in rivals[1:]:
        groupings = [
            (*rooms, room)
            for rooms in groupings
            for room in range(min(max(rooms) + 2, 4))
            if all(rooms[rival] != room for rival in earlier)
        ]
    if len(groupings) < 40 or any(max(rooms) < 2 for rooms in groupings):
        return None
    wrong = near(dice, len(groupings), 12)
    named = ", ".join(ascii_uppercase[a] + ascii_uppercase[b] for a, b in pairs)
    return Puzzle(
        "In how many ways can the 11 guests A to K be put into 4 numbered rooms (any size, may be empty) if "
        f"these pairs must not share a room? {named}",
        24 * len(groupings),
        24 * wrong,
        f"Deletion and contraction give the chromatic polynomial, whose value at 4 is {24 * wrong}.",
        f"A full search finds {len(groupings)} groupings, and each can be given room numbers in 24 ways.",
    )


def lamps(dice: Dice) -> Puzzle | None:
    size, steps = 17, dice.between(30, 40)
    lit = [dice.flip() for _ in range(size)]
    history = [lit]
    for _ in range(steps):
        lit = [lit[n - 1] != (lit[n] or lit[(n + 1) % size]) for n in range(size)]
        history.append(lit)
    first, *_, previous, last = ([n + 1 for n in range(size) if state[n]] for state in history)
    if not first or not last or sum(previous) == sum(last):
        return None
    return Puzzle(
        f"Lamps 1 to {size} stand in a ring, with 1 after {size}. At first only these are on: "
        f"{', '.join(map(str, first))}. At each step all update at once: a lamp is on next exactly if "
        "(the lamp before it is on) XOR (it or the lamp after it is on). "
        f"What is the sum of the numbers of the lamps that are on after {steps} steps?",
        sum(last),
        sum(previous),
        f"This is the Rule 30 automaton, and running it leaves on lamps {listed(previous)}.",
        f"Running the rule for {steps} steps leaves on lamps {listed(last)}.",
    )


def island(dice: Dice) -> Puzzle | None:
    said = testimony(dice, [f"#{number}" for number in range(1, 14)], mentioned=4)
    if said is None or not 3 <= len(said[1]) <= 10:
        return None
    lines, numbers = said[0], [index + 1 for index in said[1]]
    knave = dice.pick([number for number in range(1, 14) if number not in numbers])
    mistaken = sorted([*numbers[1:], knave])
    return Puzzle(
        f"{RULES} Each of 13 numbered islanders is one or the other.\n{lines}\n"
        "What is the sum of the knights' numbers?",
        sum(numbers),
        sum(mistaken),
        f"Unit propagation on the statements forces the knights to be numbers {listed(mistaken)}.",
        f"The only consistent assignment makes knights of numbers {listed(numbers)}.",
    )


GENERATORS: tuple[Generator, ...] = (model_count, schedules, colourings, lamps, island)
