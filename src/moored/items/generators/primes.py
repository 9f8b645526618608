"""Primes of up to 24 digits."""

_WITNESSES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41)
"""With these, the Miller-Rabin test makes no mistake below 3.3 * 10^24."""


def next_prime(number: int) -> int:
    """The smallest prime from `number` on. `number` is at least 2."""
    while not all(_passes(number, witness) for witness in _WITNESSES if witness < number):
        number += 1
    return number


def _passes(number: int, witness: int) -> bool:
    exponent = number - 1
    while exponent % 2 == 0:
        exponent //= 2
        if pow(witness, exponent, number) == number - 1:
            return True
    return pow(witness, exponent, number) == 1
