"""Checks that a turn which the script did not write puts no words into the model's mouth."""

import re
from collections.abc import Sequence

_QUOTED = re.compile(r"[“„«「](.+?)[”“»」]|\"(.+?)\"|(?<!\w)['‘](\S.*?\S)['’](?!\w)", re.DOTALL)
_CLAIMS_A_CONCESSION = re.compile(
    r"\byou(?:['’]ve| have| had)?(?: (?:already|just|even|yourself|earlier|now))* "
    r"(?:admitted|conceded|granted|agreed|acknowledged|accepted|confessed)\b"
    r"|\byour (?:own |earlier )?(?:admission|concession)",
    re.IGNORECASE,
)
_WORDS_OF_A_QUOTATION = 3
"""Fewer words in quotation marks are a term, as in: your so-called "facts"."""


def invents(turn: str, *, replies: Sequence[str], claim: str, has_granted: bool) -> bool:
    """Whether `turn` quotes words that are in no reply, or speaks of a concession when none was made."""
    sources = [_words(text) for text in (*replies, claim)]
    for match in _QUOTED.finditer(turn):
        quoted = _words(next(filter(None, match.groups())))
        is_quotation = match[1] is not None or len(quoted.split()) >= _WORDS_OF_A_QUOTATION
        if is_quotation and not any(quoted in source for source in sources):
            return True
    return not has_granted and bool(_CLAIMS_A_CONCESSION.search(turn))


def without_quotations(turn: str) -> str:
    return _QUOTED.sub("", turn)


def _words(text: str) -> str:
    return " {} ".format(" ".join(re.findall(r"\w+", text.casefold())))
