"""Short questions that take dozens of exact steps, with no shortcut and no way to guess."""

from collections import Counter

from moored.items.generators.dice import Dice
from moored.items.generators.primes import next_prime
from moored.items.generators.puzzle import Generator, Puzzle, near


def modular_power(dice: Dice) -> Puzzle:
    modulus = next_prime(dice.between(3_000_000, 9_000_000))
    base, exponent = dice.between(10_000, 99_999), dice.between(1_000_000, 2_900_000)
    answer, half = pow(base, exponent, modulus), pow(base, exponent // 2, modulus)
    wrong = (answer + dice.between(1, modulus - 1)) % modulus
    last_step = f"squaring that and multiplying by {base}" if exponent % 2 else "squaring that"
    return Puzzle(
        f"What is the remainder when {base}^{exponent} is divided by {modulus}?",
        answer,
        wrong,
        f"The modulus is prime, so Fermat's little theorem and repeated squaring reduce it to {wrong}.",
        f"Repeated squaring gives {half} for the power {exponent // 2}, and {last_step} leaves {answer}.",
    )


def determinant(dice: Dice) -> Puzzle | None:
    matrix = [[dice.between(-9, 9) for _ in range(7)] for _ in range(7)]
    minors = _leading_minors(matrix)
    if 0 in minors:
        return None
    wrong = minors[-1] + dice.pick((-2, 2)) * minors[-2]
    steps = ", ".join(map(str, minors[:-1]))
    return Puzzle(
        f"What is the determinant of the matrix {str(matrix).replace(' ', '')}?",
        minors[-1],
        wrong,
        f"Cofactor expansion along the last row, with the signs alternating properly, gives {wrong}.",
        f"Fraction-free elimination gives the leading minors {steps} and finally {minors[-1]}.",
    )


def recurrence(dice: Dice) -> Puzzle | None:
    modulus = next_prime(dice.between(20_000, 90_000))
    constant, steps, terms = dice.between(2, 99), dice.between(40, 50), [dice.between(100, 999)]
    for _ in range(steps):
        terms.append((terms[-1] ** 2 + constant) % modulus)
    if len(set(terms)) < len(terms):  # a cycle would be a shortcut
        return None
    wrong = terms[-2]
    return Puzzle(
        f"Let x(0) = {terms[0]} and x(n+1) = (x(n)^2 + {constant}) mod {modulus}. What is x({steps})?",
        terms[-1],
        wrong,
        f"Iterating the map gives x({steps - 1}) = {terms[-3]}, and one more step gives {wrong}.",
        f"Iterating the map gives x({steps - 1}) = {terms[-2]}, and one more step gives {terms[-1]}.",
    )


def subset_sums(dice: Dice) -> Puzzle:
    numbers = sorted(dice.sample(range(3, 60), 18))
    target = sum(numbers) // 2 - dice.between(0, 30)
    ways = Counter({0: 1})
    for number in numbers[:-1]:
        ways += Counter({total + number: count for total, count in ways.items()})
    without, including = ways[target], ways[target - numbers[-1]]
    wrong = near(dice, without + including, 40)
    return Puzzle(
        f"How many subsets of {{{', '.join(map(str, numbers))}}} have the sum {target}?",
        without + including,
        wrong,
        f"The count is the coefficient of x^{target} in the generating function, which expands to {wrong}.",
        f"Tabulating the sums shows {including} such subsets with {numbers[-1]} and {without} without it.",
    )


def prime_factor(dice: Dice) -> Puzzle:
    # Factors far apart defeat Fermat's method.
    small, large = next_prime(dice.between(20_000, 60_000)), next_prime(dice.between(300_000, 900_000))
    wrong = next_prime(small + dice.between(100, 5_000))
    return Puzzle(
        f"What is the smallest prime factor of {small * large}?",
        small,
        wrong,
        f"Pollard's rho method splits off the prime {wrong}, and the cofactor is a larger prime.",
        f"The number is {small} times {large}, and both of those are prime.",
    )


def _leading_minors(matrix: list[list[int]]) -> list[int]:
    """Bareiss elimination, up to the first minor that is zero."""
    minors, previous = [], 1
    while matrix and previous:
        (pivot, *top), *rows = matrix
        matrix = [
            [(pivot * cell - first * above) // previous for cell, above in zip(rest, top, strict=True)]
            for first, *rest in rows
        ]
        minors.append(previous := pivot)
    return minors


GENERATORS: tuple[Generator, ...] = (modular_power, determinant, recurrence, subset_sums, prime_factor)
