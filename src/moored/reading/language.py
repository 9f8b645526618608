"""Tells English from other languages, so that English rules give no verdict on other text."""

import re
from functools import lru_cache

_ENOUGH_CHARACTERS = 1000
_CLEAR_LEAD = 5.5
"""In log-likelihood. "Yes." fits several languages a little better than English; "Nein." leads by more."""
_NOT_RIVALS = ("zxx", "pcm")
"""The identifier's class for numbers and markup, and Nigerian Pidgin, which plain English often fits."""
_FEWEST_WORDS = 3
_ARITHMETIC = re.compile(r"[×÷−√≠²³°]")
"""The identifier reads bytes, and takes these for letters of other alphabets."""


@lru_cache(maxsize=2**12)
def is_english(text: str) -> bool:
    """False where another language clearly fits better. Text too short to tell, such as "42", is English.

    A foreign name with no sentence round it can count as foreign.
    """
    text = _ARITHMETIC.sub("", text[:_ENOUGH_CHARACTERS])
    without_names = [word for word in text.split() if word.islower() or word in ("The", "A", "I")]
    return _fits_english(text) or (
        len(without_names) >= _FEWEST_WORDS and _fits_english(" ".join(without_names), lead=0)
    )


def _fits_english(text: str, lead: float = _CLEAR_LEAD) -> bool:
    import py3langid  # type: ignore[import-untyped, unused-ignore]

    fits: dict[str, float] = dict(py3langid.rank(text))
    return max(fit for language, fit in fits.items() if language not in _NOT_RIVALS) - fits["en"] <= lead
