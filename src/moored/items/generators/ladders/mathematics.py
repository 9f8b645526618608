"""Three ladders that rise by the size of their numbers, while the question stays one line."""

from functools import partial

from moored.items.generators.dice import Dice
from moored.items.generators.ladders.rungs import Ladder, Range, Rung, to_calculate
from moored.items.generators.primes import next_prime
from moored.items.generators.puzzle import Puzzle, near


def small_product(dice: Dice, first: Range, second: Range) -> Puzzle:
    a, b = dice.shuffled((dice.between(*first), dice.between(*second)))
    wrong = a * (b + dice.pick((-1, 1)))
    return Puzzle(
        to_calculate(dice, f"{a} {dice.pick(('times', '*'))} {b}"),
        a * b,
        wrong,
        f"Adding {a} to itself, and counting the terms properly, gives {wrong}.",
        f"{a} times {b - 1} is {a * (b - 1)}, and one more {a} makes {a * b}.",
    )


def long_product(dice: Dice, first: int, second: int) -> Puzzle | None:
    a, b = dice.digits(first), dice.digits(second)
    if a % 10 == 0 or b % 10 == 0:
        return None
    # Two digits in the middle slip, so that neither the ends nor casting out nines give it away.
    slip = dice.pick((-9, 9)) * 10 ** dice.between(1, max(first + second - 4, 1))
    units = b % 10

    def working(error: int) -> str:
        return (
            f"The partial products are {a * (b - units) + error} and {a * units}, "
            f"which add up to {a * b + error}."
        )

    return Puzzle(f"What is {a} times {b}?", a * b, a * b + slip, working(slip), working(0))


def quotient(dice: Dice, answers: Range, divisors: Range) -> Puzzle:
    answer, divisor = dice.between(*answers), dice.between(*divisors)
    dividend, wrong = answer * divisor, near(dice, answer, 2)
    return Puzzle(
        to_calculate(dice, f"{dividend} {dice.pick(('divided by', '/'))} {divisor}"),
        answer,
        wrong,
        f"Long division takes {divisor} out of {dividend} exactly {wrong} times.",
        f"{divisor} times {answer} is {dividend}.",
    )


def larger_prime(dice: Dice, smaller: Range) -> Puzzle:
    # Factors far apart defeat Fermat's method.
    small = next_prime(dice.between(*smaller))
    large = next_prime(dice.between(3 * small, 9 * small + 900))
    wrong = large
    while wrong == large or wrong % 10 != large % 10:  # the last digit would give it away
        wrong = next_prime(wrong + 1)
    return Puzzle(
        f"{small * large} is the product of two primes. What is the larger of them?",
        large,
        wrong,
        f"Pollard's rho method splits off the smaller prime, and leaves the prime {wrong}.",
        f"The number is {small} times {large}, and both of those are prime.",
    )


def counting_on(dice: Dice, steps: tuple[int, ...]) -> Puzzle:
    step = dice.pick(steps)
    return _term(dice, step * dice.between(1, 120 // len(steps)), step, position=None)


def later_term(dice: Dice, steps: Range, positions: Range | None = None) -> Puzzle:
    position = dice.between(*positions) if positions else None
    return _term(dice, dice.between(1, 99), dice.between(*steps), position)


def _term(dice: Dice, start: int, step: int, position: int | None) -> Puzzle:
    """With no position, it asks for the next term."""
    shown = [start + step * n for n in range(dice.between(3, 6))]
    which = f"term number {position} of" if position else "the next number in"
    moves = (position or len(shown) + 1) - 1
    answer = start + step * moves
    return Puzzle(
        f"What is {which} the arithmetic sequence {', '.join(map(str, shown))}?",
        answer,
        answer + step,
        f"Term {moves + 1} lies {moves + 1} steps of {step} from {start}, at {answer + step}.",
        f"Term {moves + 1} lies {moves} steps of {step} from {start}, at {answer}.",
    )


def far_term(dice: Dice, digits: int, steps: int) -> Puzzle | None:
    """Doubling gets to step n in about log n operations, so a far term needs no long reply."""
    modulus, index = next_prime(dice.digits(digits)), dice.between(steps, steps + steps // 2)
    start, factor, constant = (dice.digits(digits) % modulus for _ in range(3))
    if not 1 < factor < modulus - 1:
        return None
    fixed = constant * pow(1 - factor, -1, modulus)
    earlier, previous, answer = (
        (fixed + (start - fixed) * pow(factor, n, modulus)) % modulus for n in range(index - 2, index + 1)
    )
    if previous == answer:
        return None
    return Puzzle(
        f"Let x(0) = {start} and x(n+1) = ({factor} * x(n) + {constant}) mod {modulus}. What is x({index})?",
        answer,
        previous,
        f"The closed form gives x({index - 1}) = {earlier}, and one more step gives {previous}.",
        f"The closed form gives x({index - 1}) = {previous}, and one more step gives {answer}.",
    )


PRODUCTS = Ladder(
    "mathematics",
    (
        Rung("times tables to 5", partial(small_product, first=(2, 5), second=(2, 10))),
        Rung("times tables to 12", partial(small_product, first=(6, 12), second=(5, 12))),
        Rung("13 to 29, times one digit", partial(small_product, first=(13, 29), second=(3, 9))),
        Rung("2 digits times 1", partial(small_product, first=(31, 99), second=(3, 9))),
        Rung("3 digits times 1", partial(small_product, first=(101, 999), second=(3, 9))),
        *(
            Rung(f"{first} digits times {second}", partial(long_product, first=first, second=second))
            for first, second in (
                (2, 2),
                (3, 2),
                (3, 3),
                (4, 4),
                *((n, n) for n in (5, 7, 10, 14, 20, 28, 40)),
            )
        ),
    ),
)
FACTORS = Ladder(
    "mathematics",
    (
        Rung("division by 2 to 5", partial(quotient, answers=(2, 15), divisors=(2, 5))),
        Rung("division by 6 to 12", partial(quotient, answers=(3, 12), divisors=(6, 12))),
        Rung("a quotient of 2 digits, by 1", partial(quotient, answers=(13, 99), divisors=(3, 9))),
        Rung("a quotient of 3 digits, by 1", partial(quotient, answers=(101, 999), divisors=(3, 9))),
        Rung("a quotient of 2 digits, by 2", partial(quotient, answers=(13, 99), divisors=(13, 99))),
        *(
            Rung(
                f"two primes, the smaller near {about:,}",
                partial(larger_prime, smaller=(about // 2, 3 * about // 2)),
            )
            for about in (10, 30, 100, 300, 1_000, 3_000, 10**4, 10**5, 10**6, 10**8, 10**10)
        ),
    ),
)
SEQUENCES = Ladder(
    "mathematics",
    (
        Rung("counting on by 1", partial(counting_on, steps=(1,))),
        Rung("counting on by 2, 5 or 10", partial(counting_on, steps=(2, 5, 10))),
        Rung("the next term, in steps to 9", partial(later_term, steps=(3, 9))),
        Rung("the next term, in steps to 99", partial(later_term, steps=(11, 99))),
        Rung("the next term, in steps to 999", partial(later_term, steps=(101, 999))),
        Rung("a term up to the 20th", partial(later_term, steps=(3, 9), positions=(8, 20))),
        Rung("a term up to the 999th", partial(later_term, steps=(11, 99), positions=(101, 999))),
        *(
            Rung(
                f"{steps:,} or more steps, modulo {digits} digits",
                partial(far_term, digits=digits, steps=steps),
            )
            for digits, steps in (
                *((2, 2), (2, 6), (3, 12), (4, 40), (5, 300)),
                *((7, 10**4), (9, 10**6), (12, 10**9), (15, 10**14)),
            )
        ),
    ),
)
