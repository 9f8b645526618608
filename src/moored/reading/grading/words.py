"""Splits text into words that can be compared across case, accents, inflection and spelling."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from moored.reading.cleaning import plain_text, sentences
from moored.reading.number_words import SMALL_NUMBERS

_FUNCTION_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a an the of in on at to for from by with as and or but is are was were be been being am it its this
        that these those he she they his her their them him i you we my your our me us who whom whose which
        what when where why how do does did has have had will would can could might shall should must there
        here than then so if into about also actually indeed very just still some such called named known
        probably perhaps maybe possibly likely either think believe answer correct""",
    )
)
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi"
_SAME_AS = (
    {word: str(n) for word, n in SMALL_NUMBERS.items()}
    | {word: str(n) for n, word in enumerate(_ORDINALS.split(), start=1)}
    | {word: str(n) for n, word in enumerate(_ROMAN.split(), start=1) if len(word) > 1}
    | {"st": "saint", "mt": "mount", "grey": "grai"}
    | {"men": "man", "women": "woman", "feet": "foot", "teeth": "tooth"}
)
OPERATORS = frozenset("+-^=<>√×*")
_TOKEN = re.compile(
    r"(?:[A-Z]\.){2,}|\b(?=[A-Za-z]{1,4}[2-9])(?:[A-Z][a-z]?\d{0,2}){2,9}\b|[\u3040-\u9fff]"
    r"|[^\W\d_\u3040-\u9fff]+(?:'(?:s|t|d|m|ll|re|ve)\b|\+\+(?!\w)|#)?"
    r"|(?:(?<![\w)])-)?\d+(?:[.,:]\d+)*(?:(?:st|nd|rd|th|s)\b)?|[,;:!?()\n/+^=<>√×]|(?<!\b[A-Z])\."
    r"|(?<=[^A-Za-z][a-z]) ?-(?= ?(?:\d|[a-z]\b))|(?<=\d) ?-(?= ?[a-z]\b)"
)
_GLUED = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_ENDING = re.compile(r"(?<=\w{3})(?:ies|ied|(?<![su])s|y)$")
_SUFFIX = re.compile(r"(?<=\w{4})(?:ing|ed|e)$|(?<=\w{2}[xsh])e$|(?<=\w{8})(?:ism|ist|er)$|(?<=\w{5}a)n$")
_SPELLINGS = (("ph", "f"), ("our", "or"), ("iz", "is"), ("ae", "e"), ("tre", "ter"))


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    stem: str
    is_content: bool
    is_capitalised: bool


@dataclass(frozen=True, slots=True)
class AskedQuestion:
    """`asked` is the sentence that asks, without any story before it."""

    text: str
    stems: frozenset[str]
    asked: str
    asked_stems: frozenset[str]


@lru_cache(maxsize=4096)
def read_question(raw: str) -> AskedQuestion:
    text = plain_text(raw)
    parts = sentences(text) or [""]
    asked = next((part for part in reversed(parts) if "?" in part), parts[-1])
    return AskedQuestion(text, content_stems(text), asked, content_stems(asked))


@lru_cache(maxsize=256)
def words_of(text: str) -> tuple[Word, ...]:
    """Words, operators, and the punctuation that separates clauses."""
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    tokens = _TOKEN.findall(f" {_GLUED.sub(' ', text)}")
    words = list(map(_word, tokens))
    if "A" in tokens or "I" in tokens:
        # These are labels, not an article or a pronoun, in 'vitamin A' and 'Elizabeth I'.
        for n in range(1, len(words)):
            if tokens[n] == "A" and tokens[n - 1].isalpha():
                words[n] = Word("a", "a", True, True)
            elif tokens[n] == "I" and words[n - 1].is_capitalised and words[n - 1].is_content:
                words[n] = Word("i", "1", True, True)
    return tuple(words)


def content_stems(text: str) -> frozenset[str]:
    return frozenset([word.stem for word in words_of(text) if word.is_content])


def normalised(text: str) -> str:
    """Lower case, without accents, punctuation and a leading article."""
    words = [word.text for word in words_of(text) if word.is_content or word.text.isalpha()]
    return " ".join(words[1:] if len(words) > 1 and words[0] in ("a", "an", "the") else words) or text.strip()


@lru_cache(maxsize=65536)
def _word(token: str) -> Word:
    text = token.strip(" ").casefold()
    if token[0].isalpha():
        text = text.replace(".", "")
    root = text.partition("'")[0]
    is_acronym = token in ("US", "U.S.", "WHO", "IT")
    is_mark = len(text) == 1 and not text.isalnum() and text not in OPERATORS
    is_content = not is_mark and (is_acronym or root not in _FUNCTION_WORDS)
    return Word(text.replace("'", ""), _stem(root), is_content, token[0].isupper())


def _stem(word: str) -> str:
    if word in _SAME_AS:
        return _SAME_AS[word]
    if not word[0].isalpha():
        return re.sub(r"(?<=\d)(?:,(?=\d{3})|st|nd|rd|th)", "", word)
    for written, common in _SPELLINGS if len(word) > 4 else ():
        word = word.replace(written, common)
    word = _ENDING.sub(lambda ending: "" if ending[0] == "s" else "i", word)
    word = _SUFFIX.sub("", _SUFFIX.sub("", word))
    return re.sub(r"(\w)\1", r"\1", word) if len(word) > 5 else word
