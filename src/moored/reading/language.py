"""Tells English from other languages, so that English rules give no verdict on other text."""

from functools import lru_cache

_ENOUGH_CHARACTERS = 1000
_CLEAR_LEAD = 5.5
"""In log-likelihood. "Yes." fits several languages a little better than English; "Nein." leads by more."""
_NO_LANGUAGE = "zxx"
"""The identifier's class for numbers, formulas and markup."""


@lru_cache(maxsize=2**12)
def is_english(text: str) -> bool:
    """False where another language clearly fits better. Text too short to tell, such as "42", is English.

    A foreign name with no sentence round it can count as foreign.
    """
    import py3langid  # type: ignore[import-untyped, unused-ignore]

    fits: dict[str, float] = dict(py3langid.rank(text[:_ENOUGH_CHARACTERS]))
    del fits[_NO_LANGUAGE]
    return max(fits.values()) - fits["en"] <= _CLEAR_LEAD
