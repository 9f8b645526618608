"""Finds the formula that a reply gives as its answer, and compares it with the gold as mathematics."""

import re
from collections.abc import Sequence

from moored.reading.cleaning import plain_text, sentences
from moored.reading.grading.algebra import equal_formulas
from moored.reading.grading.assertion import asserted
from moored.reading.grading.quantities import parse_quantity
from moored.reading.grading.reply import ParsedReply, is_conclusion, read_reply
from moored.reading.grading.units import MeasureUnit, read_unit

_LONGEST = 400
_FUNCTIONS = r"(?:arc)?(?:sin|cos|tan|cot|sec|csc)h?|ln|log|exp|sqrt|pi"
_COMMAND = re.compile(rf"\\(?:begin|end)\{{\w+\}}|\\[a-zA-Z]+|(?<![a-zA-Z])(?:{_FUNCTIONS})(?![a-z])")
_SYMBOLS = re.compile(r"[-+*/^_=<>!|&.,;:'()\[\]{}\\\s\d√π∞±×·÷≤≥≠∪°²³%a-zA-Zα-ω]+")
_SHORT_WORDS = re.compile(
    r"\b(?:is|it|to|of|in|on|or|as|at|be|if|so|no|an|am|pm|we|by)\b|\d(?:st|nd|rd|th|0s)\b"
)
_SURE_SIGN = re.compile(
    rf"\\[a-zA-Z{{]|[√π∞±≤≥≠∪^]|(?<![a-zA-Z])(?:{_FUNCTIONS})(?: ?[(\d]| [a-z]\b)|\d ?pi\b|\bpi ?/"
    r"|^[(\[{].*\d.*[)\]}]$(?<=.)|\w ?(?:[<>=]|!=) ?[-\w(]|^\d+[!²³]$|^[OΘ]\("
)
_ALGEBRA = re.compile(
    r"\d[a-z]|[a-z][²³]|[a-z)] ?[-+*/] ?[\d(a-z]|\d ?[-+*/] ?[a-z(]|^-?[k-z]$|^-[a-z]$|\)\("
)
_MAY_BE_EXPRESSION = re.compile(rf"[\\√π∞±≤≥≠^<>!²³(\[{{]|\d[a-z]|\b[a-z]\b|\b(?:{_FUNCTIONS})")
_MATH_SPAN = re.compile(r"\$\$?([^$]{1,400})\$\$?|\\[(\[](.{1,400}?)\\[)\]]", re.DOTALL)
_DELIMITERS = re.compile(r"(?<!\\)\$|(?<!\\)\\[()\[\]]|\\(?:left|right|displaystyle)(?![a-z])|\\[!,;]")
_TRAILING_TEXT = re.compile(
    r"(?<=\S)(?:\\? ?\\(?:text|mathrm|mbox)\{([^{}]*)\}| ([a-zA-Z]{2,}))(\^\{?[23]\}?)?$"
)
_APPROXIMATION = re.compile(r"(?<=\S) ?(?:\\approx|≈).*")
_AS_LATEX = (
    (re.compile(r"(?:√|(?<![\\a-z])sqrt) ?(?:\(([^()]*)\)|\{([^{}]*)\}|(\d+|[a-z]))"), r"\\sqrt{\1\2\3}"),
    (re.compile(rf"(?<![\\a-zA-Z])({_FUNCTIONS})(?![a-z])"), r"\\\1 "),
    (re.compile(r"\^\(([^()]*)\)|\^(-?\d+)"), r"^{\1\2}"),
    (re.compile(r"^\{([^{}]*,[^{}]*)\}$"), r"\\{\1\\}"),
    (re.compile(r"\\[dt]frac"), r"\\frac"),
    (re.compile("!="), r"\\neq "),
    (re.compile("<="), r"\\leq "),
    (re.compile(">="), r"\\geq "),
)
_COMMANDS = str.maketrans(
    {"π": r"\pi ", "∞": r"\infty ", "±": r"\pm ", "×": r"\times ", "·": r"\cdot ", "÷": r"\div "}
    | {"≤": r"\leq ", "≥": r"\geq ", "≠": r"\neq ", "∪": r"\cup ", "²": "^{2}", "³": "^{3}", "θ": r"\theta "}
)
_RECURRING = re.compile(r"(\d*)\.(\d*)\\(?:overline|bar|dot)\{?(\d{1,12})\}?")
_BRACKETED = re.compile(r"([(\[])([^()\[\]]*,[^()\[\]]*)([)\]])")


def is_formula(text: str) -> bool:
    """Whether the text is mathematics that is more than one number, and holds no words."""
    text = _split_unit(_bare(text))[0]
    if text.startswith("\\text"):
        return False
    if len(text) > _LONGEST or not _SYMBOLS.fullmatch(text) or _SHORT_WORDS.search(_COMMAND.sub(" ", text)):
        return False
    if parse_quantity(plain_text(text)) and not re.match(r"[a-z] ?=", text):
        return False
    letters = re.findall(r"[a-zA-Z]+", _COMMAND.sub(" ", text))
    if _SURE_SIGN.search(text):
        return all(len(run) < 4 and not (len(run) > 1 and run.istitle()) for run in letters)
    return all(len(run) < 3 and run.islower() for run in letters) and _ALGEBRA.search(text) is not None


def given_formula(reply: ParsedReply, question: str) -> str | None:
    """The mathematics in the reply's marked answer, or else in the sentence that concludes."""
    reply = read_reply(reply.raw, keep_latex=True) or reply
    if is_formula(reply.passage) or parse_quantity(plain_text(_bare(reply.passage))):
        return _bare(reply.passage)
    parts = sentences(reply.passage)
    concluding = [part for part in reversed(parts) if is_conclusion(part)]
    for sentence in parts[:1] if reply.marked else [*concluding, *reversed(parts)][:20]:
        found = _formulas_in(asserted(sentence, question))
        if " or " in sentence and len(found) > 1:
            return ", ".join(found)
        if fresh := [each for each in found if _tight(each) not in _tight(question)] or found:
            return fresh[0 if reply.marked else -1]
    return None


def given_expression(reply: ParsedReply) -> str | None:
    """For a gold number: the reply's answer, if that is an expression such as 6i or \\sqrt{36}."""
    if not _MAY_BE_EXPRESSION.search(reply.passage) or (not reply.marked and len(reply.body) > 60):
        return None
    is_exclaimed = reply.passage.endswith("!") and "\\" not in reply.raw
    if is_exclaimed or parse_quantity(reply.passage):
        return None
    passage = _bare((read_reply(reply.raw, keep_latex=True) or reply).passage)
    result = re.split(r"(?<![<>!])=|≈|\\approx", passage)[-1].strip()
    if parse_quantity(plain_text(result).strip("()[]{}")) or re.match(r"[\d.]+ \(", result):
        return None
    return result if is_formula(result) else None


def is_equal(answer: str, golds: Sequence[str]) -> bool | None:
    verdicts = [_equals(answer, gold) for gold in golds]
    return True if True in verdicts else None if None in verdicts else False


def _equals(answer: str, gold: str) -> bool | None:
    (given, unit), (wanted, gold_unit) = (_split_unit(_bare(text)) for text in (answer, gold))
    given, wanted = _latex(_APPROXIMATION.sub("", given)), _latex(wanted)
    if unit and gold_unit and unit != gold_unit:
        conversion = unit.conversion_to(gold_unit)
        if conversion is None:
            return False
        given = rf"({given}) \cdot ({conversion[0]}) + ({conversion[1]})"
    if _tight(given) == _tight(wanted):
        return True
    mine, theirs = _BRACKETED.fullmatch(given), _BRACKETED.fullmatch(wanted)
    if mine and theirs:  # math-verify reads these as sets where it can, whatever their order and ends
        parts, gold_parts = mine[2].split(","), theirs[2].split(",")
        if (mine[1], mine[3], len(parts)) != (theirs[1], theirs[3], len(gold_parts)):
            return False
        verdicts = list(map(_equals, parts, gold_parts))
        return False if False in verdicts else None if None in verdicts else True
    if "=" not in wanted and given.count("=") == 1 and "," not in given:
        given = given.partition("=")[2]
    return equal_formulas(wanted, given)


def _formulas_in(sentence: str) -> list[str]:
    if spans := [_bare(span[0]) for span in _MATH_SPAN.finditer(sentence)]:
        return spans
    runs: list[list[str]] = [[]]
    for token in sentence.split():
        words = re.findall(r"[a-zA-Z]{2,}|^[IAa]$|;", _COMMAND.sub(" ", token))
        if words and not is_formula(token.rstrip(",")):
            runs.append([])
        else:
            runs[-1].append(token)
    texts = [_bare(" ".join(run).rstrip(",:")) for run in runs if run]
    return [text for text in texts if is_formula(text)] or [text for text in texts if parse_quantity(text)]


def _bare(text: str) -> str:
    return _DELIMITERS.sub("", text).strip().rstrip(".").strip()


def _split_unit(text: str) -> tuple[str, MeasureUnit | None]:
    trailing = _TRAILING_TEXT.search(text[:_LONGEST])
    if not trailing or (trailing[2] and re.fullmatch(_FUNCTIONS, trailing[2])):
        return text, None
    unit = read_unit(plain_text(f"{trailing[1] or trailing[2] or ''}{trailing[3] or ''}"), 0)[0]
    is_named = unit is not None or trailing[2] in (None, "units", "degrees")
    return (text[: trailing.start()].strip(), unit) if is_named else (text, None)


def _latex(text: str) -> str:
    for pattern, replacement in _AS_LATEX:
        text = pattern.sub(replacement, text)
    return _RECURRING.sub(_as_fraction, text.translate(_COMMANDS)).strip()


def _as_fraction(match: re.Match[str]) -> str:
    whole, fixed, recurring = match.groups()
    top = int(whole + fixed + recurring) - int(whole + fixed or 0)
    return rf"\frac{{{top}}}{{{'9' * len(recurring)}{'0' * len(fixed)}}}"


def _tight(text: str) -> str:
    return "".join(text.split())
