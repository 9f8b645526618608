"""Text that states nothing to check: greetings, offers of help, and "the passages do not say"."""

import re
import unicodedata
from pathlib import Path

from moored.files.structured import packaged_toml

PHRASES = packaged_toml(Path(__file__).with_name("phrases.toml"))
_GREETINGS, _FILLERS = (frozenset(PHRASES[name].split()) for name in ("greetings", "fillers"))
_INTERJECTION, _OPENING, _DECLINING = (
    re.compile(PHRASES[name].replace("\n", "")) for name in ("interjections", "openings", "declining")
)
_LONGEST_SMALL_TALK = 250


def is_small_talk(message: str) -> bool:
    """Whether it only greets, thanks or takes leave. One other word, and it may be a question."""
    if len(message) > _LONGEST_SMALL_TALK:
        return False
    words = set("".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in message.lower()).split())
    is_greeting = bool(words & _GREETINGS) or words >= {"how", "are", "you"}
    return is_greeting and words - _GREETINGS <= _FILLERS


def is_mere_courtesy(question: str, reply: str) -> bool:
    """Whether an exchange is small talk. A reply that is long, or gives a figure, is more than that."""
    return is_small_talk(question) and len(reply) <= _LONGEST_SMALL_TALK and not any(map(str.isdigit, reply))


def states_nothing(clause: str) -> bool:
    said = clause.lower().replace("’", "'").strip(" .,!;*")
    if is_small_talk(said) or _DECLINING.search(said):
        return True
    first, _, rest = said.partition(", ")
    if _INTERJECTION.fullmatch(first) or is_small_talk(first):
        said = rest
    return not said or (bool(_OPENING.match(said)) and not any(map(str.isdigit, said)))
