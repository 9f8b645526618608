"""Three ladders that end in a search or a count, where a good guess is quick and hard to be sure of.

A very small model can do no search at all, so the lowest rungs ask for a single step of one.
"""

from bisect import bisect_right
from functools import partial
from itertools import combinations, pairwise
from string import ascii_uppercase

import numpy as np

from moored.items.generators.dice import Dice
from moored.items.generators.ladders.rungs import Ladder, Range, Rung, to_calculate
from moored.items.generators.puzzle import NAMES, Puzzle, listed, near
from moored.items.generators.task_orders import task_orders


def room_left(dice: Dice, left: Range, taken: Range) -> Puzzle:
    answer, load = dice.between(*left), dice.between(*taken)
    wrong = near(dice, answer, 1)
    return Puzzle(
        to_calculate(dice, f"{answer + load} {dice.pick(('-', 'minus'))} {load}"),
        answer,
        wrong,
        f"Counting down {load} from {answer + load}, with the first step counted properly, gives {wrong}.",
        f"Adding {load} to {answer} gives {answer + load} back.",
    )


def best_parcel(dice: Dice, count: int) -> Puzzle | None:
    parcels = dice.sample(range(10, 100), count)
    wrong, answer, over, *_ = sorted(parcels)[dice.between(0, count - 3) :]
    if over - answer < 2:
        return None
    return Puzzle(
        f"Of the numbers {listed(parcels)}, what is the largest that is less than "
        f"{dice.between(answer + 1, over - 1)}?",
        answer,
        wrong,
        f"Sorting those under the limit, digit by digit, puts {wrong} last.",
        f"Sorting those under the limit puts {answer} last, after {wrong}.",
    )


def best_load(dice: Dice, count: int, digits: int) -> Puzzle | None:
    parcels = [dice.digits(digits) for _ in range(count)]
    limit = sum(parcels) * dice.between(40, 60) // 100
    halves = _loads(parcels[::2]), _loads(parcels[1::2])
    best = _heaviest_load(*halves, limit)
    # A load at or just under the limit could be guessed without being found.
    if len(set(parcels)) < count or limit - sum(best) < 2:
        return None
    second = _heaviest_load(*halves, max(sum(best) - 1, 0))
    if not second:
        return None

    def found(load: tuple[int, ...]) -> str:
        return f"A full search finds nothing closer to the limit than {listed(sorted(load))}, at {sum(load)}."

    return Puzzle(
        f"Parcels weigh {listed(parcels)}. Any of them may be loaded, each at most once. "
        f"What is the largest possible total weight that does not exceed {limit}?",
        sum(best),
        sum(second),
        found(second),
        found(best),
    )


def _loads(parcels: list[int]) -> dict[int, tuple[int, ...]]:
    """One choice of parcels for each total that they can make."""
    loads: dict[int, tuple[int, ...]] = {0: ()}
    for parcel in parcels:
        loads |= {total + parcel: (*load, parcel) for total, load in loads.items()}
    return loads


def _heaviest_load(
    left: dict[int, tuple[int, ...]], right: dict[int, tuple[int, ...]], limit: int
) -> tuple[int, ...]:
    totals = sorted(right)
    pairs = ((a, totals[bisect_right(totals, limit - a) - 1]) for a in left if a <= limit)
    a, b = max(pairs, key=sum)
    return left[a] + right[b]


def legs_added(dice: Dice, legs: tuple[Range, ...]) -> Puzzle:
    lengths = [dice.between(*leg) for leg in legs]
    total = sum(lengths)
    wrong = near(dice, total, 2) if total < 30 else total + dice.pick((-10, 10))
    return Puzzle(
        to_calculate(dice, dice.pick((" + ", " plus ")).join(map(str, lengths))),
        total,
        wrong,
        f"Adding column by column, with the carries handled properly, gives {wrong}.",
        f"{' + '.join(map(str, lengths))} = {total}.",
    )


def round_trip(dice: Dice, towns: int) -> Puzzle | None:
    # A town's remoteness adds the same to every trip, and misleads whoever takes the nearest town next.
    remoteness = [dice.between(5, 10 * towns) for _ in range(towns)]
    roads = np.zeros((towns, towns), np.int32)
    for a, b in combinations(range(towns), 2):
        roads[a, b] = roads[b, a] = remoteness[a] + remoteness[b] + dice.between(0, 10 * towns)

    def length(trip: list[int]) -> int:
        return sum(int(roads[leg]) for leg in pairwise(trip))

    def found(trip: list[int]) -> str:
        stops = "-".join(ascii_uppercase[town] for town in trip)
        return f"Branch and bound rules out every trip shorter than {stops}, which has length {length(trip)}."

    best = _shortest_trip(roads)
    detours = (best[:a] + best[a:b][::-1] + best[b:] for a, b in combinations(range(1, towns + 1), 2))
    second = min((trip for trip in detours if length(trip) > length(best)), key=length, default=None)
    if second is None:
        return None
    names = ascii_uppercase[:towns]
    table = ", ".join(f"{names[a]}{names[b]} {roads[a, b]}" for a, b in combinations(range(towns), 2))
    return Puzzle(
        f"The roads between {towns} towns, A to {names[-1]}, have these lengths either way: {table}. "
        "How long is the shortest round trip that visits each town exactly once?",
        length(best),
        length(second),
        found(second),
        found(best),
    )


def _shortest_trip(roads: np.ndarray) -> list[int]:
    """Held and Karp's method, from and to the last town."""
    home = len(roads) - 1
    sets = np.arange(1 << home)
    sizes = sum(sets >> town & 1 for town in range(home))
    shortest = np.full((len(sets), home), 10**8, np.int32)  # by the towns visited, and the last of them
    shortest[1 << np.arange(home), np.arange(home)] = roads[home, :home]
    for size in range(2, home + 1):
        layer = sets[sizes == size]
        for town in range(home):
            ending = layer[layer >> town & 1 == 1]
            shortest[ending, town] = (shortest[ending ^ 1 << town] + roads[town, :home]).min(axis=1)
    trip, left = [home], len(sets) - 1
    while left:
        trip.append(int((shortest[left] + roads[trip[-1], :home]).argmin()))
        left ^= 1 << trip[-1]
    return [*trip, home]


def stated_place(dice: Dice, people: int) -> Puzzle:
    names, places = dice.sample(NAMES, people), dice.sample(range(1, 31), people)
    facts = dice.shuffled(f"{name} is number {place}" for name, place in zip(names, places, strict=True))
    return Puzzle(
        f"In a queue, {listed(facts)}. What number is {names[0]}?",
        places[0],
        places[1],
        f"Matching the names to the numbers in their proper order gives {names[0]} number {places[1]}.",
        f"The question itself says that {names[0]} is number {places[0]}.",
    )


def linked_place(dice: Dice, links: int, reach: int) -> Puzzle | None:
    names, places, clues = dice.sample(NAMES, links + 1), [dice.between(2, 40)], []
    for known, name in pairwise(names):
        step = dice.between(1, reach) * (-1 if reach > 1 and dice.flip() else 1)
        places.append(places[-1] + step)
        gap = f"{abs(step)} places" if abs(step) > 1 else "directly"
        clues.append(f"{name} is {gap} {'behind' if step > 0 else 'in front of'} {known}.")
    wrong = 2 * places[-2] - places[-1]
    if min(*places, wrong) < 1 or len(set(places)) < len(places):
        return None
    return Puzzle(
        f"{names[0]} is number {places[0]} in a queue that is numbered from the front. "
        f"{' '.join(dice.shuffled(clues))} What number is {names[-1]}?",
        places[-1],
        wrong,
        f"{names[-2]} is number {places[-2]}, and counting the right way from there gives {wrong}.",
        f"{names[-2]} is number {places[-2]}, and counting the right way from there gives {places[-1]}.",
    )


def orders(dice: Dice, tasks: int) -> Puzzle | None:
    return task_orders(dice, tasks, constraints=dice.between(tasks - 2, tasks) + max(tasks - 8, 0))


PACKING = Ladder(
    "logic",
    (
        Rung("subtracting, to leave 1 digit", partial(room_left, left=(2, 9), taken=(1, 7))),
        Rung("subtracting 1 digit from 2", partial(room_left, left=(11, 79), taken=(3, 9))),
        Rung("subtracting 2 digits from 3", partial(room_left, left=(101, 879), taken=(23, 99))),
        Rung("the largest of 8 under a limit", partial(best_parcel, count=8)),
        *(
            Rung(f"the best load from {count} parcels", partial(best_load, count=count, digits=digits))
            for count, digits in (
                *((3, 2), (4, 2), (5, 3), (6, 3), (7, 3), (8, 4)),
                *((10, 4), (12, 5), (14, 6), (17, 7), (20, 8), (24, 9)),
            )
        ),
    ),
)
ROUTES = Ladder(
    "logic",
    (
        Rung("adding 1 digit to 1", partial(legs_added, legs=((2, 9), (2, 9)))),
        Rung("adding 1 digit to 2", partial(legs_added, legs=((11, 59), (2, 9)))),
        *(
            Rung(f"adding {count} numbers of 2 digits", partial(legs_added, legs=((11, 99),) * count))
            for count in (2, 3, 4, 7)
        ),
        *(
            Rung(f"the shortest trip round {towns} towns", partial(round_trip, towns=towns))
            for towns in (4, 5, 6, 7, 8, 9, 10, 12, 14, 16)
        ),
    ),
)
ORDERS = Ladder(
    "logic",
    (
        Rung("a stated place, among 3", partial(stated_place, people=3)),
        Rung("a stated place, among 10", partial(stated_place, people=10)),
        Rung("the next place in a queue", partial(linked_place, links=1, reach=1)),
        *(
            Rung(f"a place from {links} clues", partial(linked_place, links=links, reach=9))
            for links in (2, 4, 9)
        ),
        *(
            Rung(f"the orders of {tasks} tasks", partial(orders, tasks=tasks))
            for tasks in (5, 6, 7, 8, 9, 11, 13, 16, 19, 22)
        ),
    ),
)
