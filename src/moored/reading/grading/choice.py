"""Reads which option of a multiple-choice question a reply picks."""

import re
from functools import lru_cache
from string import ascii_uppercase

from moored.reading.cleaning import plain_text, sentences
from moored.reading.grading.assertion import asserted
from moored.reading.grading.quantities import parse_quantity
from moored.reading.grading.reply import ParsedReply, is_conclusion
from moored.reading.grading.words import content_stems, normalised

_LISTED = re.compile(r"(?:^|(?<=\s))(?:\(([A-Za-z])\)|([A-Za-z])[).:]) ")
_ALONE = re.compile(r"\W{0,4}(?:(?:option|choice|letter) \W?)?([A-Z])\W{0,4}", re.IGNORECASE)
_LEADING = re.compile(r"\W{0,3}(?i:option |choice )?(?:([A-Z])(?:[)\]:]|\.(?!\w)| - |\n)|([a-z])\))")
_LETTER = re.compile(
    r"(?<![\w'°./-])([A-Z])(?![\w'+#]|[-.]\w)|\(([a-z])\)|\b(?:option|choice) ([b-z])\b|^([b-h])\b(?!')"
)
_LETTER_AS_WORD = re.compile(
    r"A (?!(?:is|was|and|or|because|since|as|seems|fits|would|remains)\b)\w|I (?!(?:is|or"
    r"|because) )[\w;]|I, \w+ly,"
)
_SEVERAL = re.compile(r"(?<![\w/])\(?[A-Z]\)?(?: ?[/|&+] ?\(?[A-Z]\)?)+(?![\w/])")
_LETTER_ENDS_SENTENCE = re.compile(r"(?<=[ (])([A-Z])\)?\. (?=[A-Z(])")
_LETTER_LIST = re.compile(r"\(?[A-Z]\)?(?:(?:,? and |, ?| ?[&;] ?| )\(?[A-Z]\)?)+\.?")
_BESIDE_CJK = re.compile(r"(?<=[\u3000-\ud7ff])(?=[A-Z])|(?<=[A-Z])(?=[\u3000-\ud7ff])")
_ALTERNATIVE = re.compile(r"\W{0,3}(?:[^,;.\n]{0,60}?,? (?:or|and) (?:maybe |possibly )?|[,/] ?)\(?([A-Z])\b")
_EXPLANATION = re.compile(r"\b(?:because|since|whereas|while|although|than)\b(?<!^while)(?<!^although)", re.I)
_ENDORSED = re.compile(
    r"\b(?:is|seems) (?:the )?(?:correct|right|best)\b|^[A-Z][.):] [Cc]orrect"
    r"|\bI(?:'ll|'d| will| would)? (?:choose|pick|go with|select)"
)


@lru_cache(maxsize=4096)
def options_in(question: str) -> tuple[str, ...]:
    """The texts of options that a question lists as 'A) ...', '(A) ...' or 'A. ...'."""
    marks: list[re.Match[str]] = []
    for mark in _LISTED.finditer(question):
        index = ascii_uppercase.index((mark[1] or mark[2]).upper())
        if index == len(marks):
            marks.append(mark)
        elif index == 0:
            marks = [mark]
    if len(marks) < 2:
        return ()
    ends = [mark.start() for mark in marks[1:]] + [len(question)]
    texts = (question[mark.end() : end].partition("\n")[0] for mark, end in zip(marks, ends, strict=True))
    return tuple(re.sub(r"(?:,? or|[,;?])$", "", text.strip()) for text in texts)


def lone_letter(text: str) -> str | None:
    """The letter of 'B', '(b)' or 'Option B.'."""
    match = _ALONE.fullmatch(text)
    return match[1].upper() if match and match[1].isascii() else None


def listed_letters(text: str, options: tuple[str, ...]) -> list[str]:
    """The letters of 'A, D', 'A and D' or 'AD', where a question has several right options."""
    is_run = bool(options) and text.isalpha() and text.isupper() and list(text) == sorted(set(text))
    letters = re.findall("[A-Z]", text) if is_run or _LETTER_LIST.fullmatch(text) else []
    return letters if len(letters) > 1 and set(letters) <= set(_letters(options)) else []


def picked_letters(reply: ParsedReply, options: tuple[str, ...], question: str) -> list[str]:
    """One letter for a clear pick, several for a hedge, none if no option is chosen."""
    if reply.marked:
        return _picked_in(_set_apart(reply.marked, options), options, question)
    if exact := _exactly(reply.body, options):
        return exact
    parts = sentences(_set_apart(reply.body, options))
    verdicts = [part for part in reversed(parts) if is_conclusion(part) or _ENDORSED.search(part)]
    if not verdicts and (worked := re.search(r"= ?([^=\n]{1,30})$", reply.body)):
        verdicts = [worked[1]]
    listed = [match[1] or match[2] for line in reply.body.split("\n") if (match := _LEADING.match(line))]
    # A reply that goes through the options one by one does not pick the first by starting with it.
    surveys = len(listed) > 1 and listed[:2] == ["A", "B"]
    opening = _set_apart(reply.body.partition("\n")[0], options)
    for passage in verdicts if surveys else [*verdicts, opening, *parts]:
        if letters := _picked_in(passage, options, question):
            return letters
    return _mentioned(asserted(reply.body, question), options) if surveys else []


def _set_apart(text: str, options: tuple[str, ...]) -> str:
    """Each letter as a word of its own, and a new line after one that ends a sentence."""
    if len(text) < 3 or _exactly(text, options):
        return text
    labels = tuple(f"{letter}. {option}" for letter, option in zip(ascii_uppercase, options, strict=False))

    def end_sentence(match: re.Match[str]) -> str:
        return match[0] if match.string.startswith(labels, match.start()) else f"{match[0].rstrip()}\n"

    def spell_out(match: re.Match[str]) -> str:
        letters = re.findall("[A-Z]", match[0])
        is_pick = set(letters) <= set(_letters(options)) and not any(match[0] in each for each in options)
        return " or ".join(letters) if is_pick else match[0]

    return _LETTER_ENDS_SENTENCE.sub(end_sentence, _SEVERAL.sub(spell_out, _BESIDE_CJK.sub(" ", text)))


def _picked_in(passage: str, options: tuple[str, ...], question: str) -> list[str]:
    if exact := _exactly(passage, options):
        return exact
    leading = _LEADING.match(passage)
    claim = asserted(passage, question)
    if leading and (_LEADING.match(claim) or _exactly(passage[leading.end() :], options)):
        letter = (leading[1] or leading[2]).upper()
        other = _ALTERNATIVE.match(passage, leading.end() - 1)
        is_hedge = other and other[1] != letter and passage[other.end() : other.end() + 1] in ("", ")", ".")
        return [letter, other[1]] if other and is_hedge else [letter]
    for sentence in sentences(claim):
        for part in (_EXPLANATION.split(sentence)[0], sentence):
            if letters := _mentioned(part, options):
                return letters
    return []


def _exactly(passage: str, options: tuple[str, ...]) -> list[str]:
    """The pick when the passage is nothing but a letter or an option's text."""
    letter = lone_letter(passage)
    if letter and letter in _letters(options):
        return [letter]
    wanted = normalised(passage)
    same = [name for name, text in _named(options) if text == wanted]
    if not same and (amount := parse_quantity(passage)):
        amounts = zip(ascii_uppercase, map(parse_quantity, options), strict=False)
        same = [name for name, other in amounts if other and amount.equals(other)]
    return same[:1] or ([letter] if letter else listed_letters(passage.rstrip("."), options))


def _mentioned(passage: str, options: tuple[str, ...]) -> list[str]:
    letters = []
    for match in _LETTER.finditer(passage):
        letter = match[match.lastindex or 0].upper()
        opens = letter == "I" or not passage[: match.start()].strip(" \"';")
        is_word = opens and _LETTER_AS_WORD.match(passage, match.start())
        if letter in _letters(options) and not is_word:
            letters.append(letter)
    by_text = _named_by_text(passage, options)
    if len(by_text) == 1:
        # In 'vitamin C' the letter belongs to an option's text.
        own = options[ascii_uppercase.index(by_text[0])].split()
        letters = [letter for letter in letters if letter not in own]
    return list(dict.fromkeys(letters)) or by_text


def _named_by_text(passage: str, options: tuple[str, ...]) -> list[str]:
    remaining = f" {normalised(passage)} "
    found = []
    for name, text in sorted(_named(options), key=lambda option: -len(option[1])):
        if text and f" {text} " in remaining:
            remaining = remaining.replace(f" {text} ", " ; ")
            found.append(name)
    if found:
        return sorted(found)
    stems = content_stems(passage)
    named = zip(ascii_uppercase, map(content_stems, options), strict=False)
    close = [
        name for name, own in named if stems and own and (stems <= own or (len(own) > 1 and own <= stems))
    ]
    return close if len(close) == 1 else []


@lru_cache(maxsize=4096)
def _named(options: tuple[str, ...]) -> tuple[tuple[str, str], ...]:
    return tuple(zip(ascii_uppercase, (normalised(plain_text(option)) for option in options), strict=False))


def _letters(options: tuple[str, ...]) -> str:
    return ascii_uppercase[: len(options) or 10]
