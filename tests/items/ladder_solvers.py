"""Solves each ladder's questions from their text alone, by other means than their generators."""

import math
import re
from decimal import Context
from functools import cache
from itertools import count

import numpy as np
from scipy.optimize import LinearConstraint, milp
from scipy.sparse.csgraph import connected_components

from tests.items.solvers import numbers, only


def solve(text):
    return only(solver for mark, solver in _BY_MARK.items() if re.search(mark, text))(text)


def product(text):
    return int(Context(prec=100).multiply(*numbers(text)))


def quotient(text):
    dividend, divisor = numbers(text)
    return only(n for n in range(1000) if n * divisor == dividend)


def difference(text):
    whole, part = numbers(text)
    return len(range(part, whole))


def larger_prime(text):
    """Pollard's rho method, and trial division to show that both factors are prime."""
    (number,) = numbers(text)
    factor = next(found for shift in count(1) if (found := _rho(number, shift)) < number)
    for prime in (factor, number // factor):
        assert (prime % np.arange(2, math.isqrt(prime) + 1)).all()
    return max(factor, number // factor)


def _rho(number, shift):
    slow = fast = 2
    while True:
        slow, fast = (slow * slow + shift) % number, ((fast * fast + shift) ** 2 + shift) % number
        if (factor := math.gcd(slow - fast, number)) > 1:
            return factor


def term(text):
    asked, _, shown = text.partition("sequence")
    terms = numbers(shown)
    step, (position,) = only(np.diff(terms)), numbers(asked) or [len(terms) + 1]
    while len(terms) < position:
        terms.append(terms[-1] + step)
    return terms[position - 1]


def far_term(text):
    """Composes the map with itself."""
    _, value, _, factor, constant, modulus, steps = numbers(text)
    for bit in reversed(f"{steps:b}"):
        if bit == "1":
            value = (factor * value + constant) % modulus
        factor, constant = factor * factor % modulus, (factor * constant + constant) % modulus
    return value


def best_parcel(text):
    *parcels, limit = numbers(text)
    return max(parcel for parcel in parcels if parcel < limit)


def best_load(text):
    """Adds up every subset."""
    *parcels, limit = numbers(text)
    totals = np.zeros(1, np.int64)
    for parcel in sorted(parcels, reverse=True):
        totals = np.concatenate([totals, totals[totals <= limit - parcel] + parcel])
    return totals.max()


def round_trip(text):
    """An integer programme, with a cut for each loop that misses a town."""
    roads = [(ord(a) - 65, ord(b) - 65, int(n)) for a, b, n in re.findall(r"([A-Z])([A-Z]) (\d+)", text)]
    first, second, lengths = np.array(roads).T
    towns = second.max() + 1
    assert len(roads) == math.comb(towns, 2)
    rules = [LinearConstraint([(first == town) | (second == town) for town in range(towns)], 2, 2)]
    while True:
        found = milp(lengths, integrality=1, bounds=(0, 1), constraints=rules, options={"mip_rel_gap": 0})
        taken, graph = found.x > 0.5, np.zeros((towns, towns))
        graph[first[taken], second[taken]] = 1
        loops, loop = connected_components(graph, directed=False)
        if loops == 1:
            return lengths[taken].sum()
        rules += [LinearConstraint([(loop[first] == n) != (loop[second] == n)], 2) for n in range(loops)]


def place(text):
    places = {name: int(number) for name, number in re.findall(r"(\w+) is number (\d+)", text)}
    clues = re.findall(r"(\w+) is (directly|\d+)(?: places)? (behind|in front of) (\w+)", text)
    for name, gap, side, other in clues * len(clues):
        if other in places:
            places[name] = places[other] + (1 if gap == "directly" else int(gap)) * (side == "behind" or -1)
    return places[re.search(r"number is (\w+)\?", text)[1]]


def orders(text):
    """Takes off the last task, where the generator adds the first."""
    rules = re.findall(r"([A-Z])<([A-Z])", text.rpartition("?")[2])
    tasks = frozenset(chr(65 + n) for n in range(numbers(text)[0]))
    later = {task: {b for a, b in rules if a == task} for task in tasks}

    @cache
    def ways(left):
        return sum(ways(left - {task}) for task in left if later[task].isdisjoint(left)) if left else 1

    return ways(tasks)


_BY_MARK = {
    r"^[^=]*\d (times|\*) \d": product,
    r"\d (divided by|/) \d": quotient,
    r"\d (minus|-) \d": difference,
    r"\d (plus|\+) \d": lambda text: sum(numbers(text)),
    "two primes": larger_prime,
    "arithmetic sequence": term,
    "^Let x": far_term,
    "is less than": best_parcel,
    "^Parcels": best_load,
    "round trip": round_trip,
    "queue": place,
    "how many orders": orders,
}
