"""Finds numbers with their units, and tells whether two are the same amount."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from moored.reading.grading.units import CURRENCY, UNITLESS, MeasureUnit, read_unit
from moored.reading.number_words import SCALES, with_digits

_SHORT_SCALES = {"k": 10**3, "m": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9, "tn": 10**12}
_SCALES = SCALES | _SHORT_SCALES | {"lakh": 10**5, "crore": 10**7, "mio": 10**6, "mrd": 10**9}
_GROUPED = (
    r"\d{1,3}(?:[,']\d{3}){1,20}(?!\d)|\d\d?(?:,\d\d){1,9},\d{3}(?!\d)"  # the second as in India
    r"|(?<![\d,] )\d{1,3}(?: \d{3}){1,9}(?= ?[€£]|,\d)"
)
_DECIMAL_COMMA = r"(?<![(\[{,])(?:\d{1,3}(?:[. ]\d{3}){1,9}|\d{1,9}),\d\d?(?![\d)\]}]|[,.]\d)"
_QUANTITY = re.compile(
    r"(?<![\w.^])(?:(?<![\w)%])(?P<minus>-|negative |(?<!\d )minus ))?"
    rf"(?P<currency>{CURRENCY})?(?P<late_minus>(?<=\$)-)?"
    r"(?:(?:(?P<whole>\d{1,9}) (?:and )?)?(?P<top>\d{1,30}) ?/ ?(?P<bottom>\d{1,30})(?!\.?\d|/)"
    rf"|(?P<comma>{_DECIMAL_COMMA})"
    rf"|(?P<digits>(?:{_GROUPED}|\d{{1,60}})(?:\.\d{{1,30}})?|\.\d{{1,30}})(?!\d)"
    r"(?:(?:e| ?[x×*] ?10\^)(?P<exponent>[-+]?\d{1,2})\b|\^(?P<power>\d{1,2})\b)?)"
    rf"(?:st\b|nd\b|rd\b|th\b)?(?P<scale> (?:{'|'.join(SCALES)}|lakh|crore|mio|mrd)s?\b| ?[bmt]n\b"
    r"|(?(currency)[kmb]|(?<=[\d.]\d)(?-i:k))\b)?(?!\$?\d)\$?",
    re.IGNORECASE | re.ASCII,
)
_BELOW_ZERO = re.compile(r"(?: ?°| degrees?)? below (?:zero|0|freezing)\b", re.IGNORECASE)
_NOUN = re.compile(r" ([^\W\d_]+)\b|([\u3040-\ud7ff]{1,3})")
_SYMBOL = re.compile(r"[a-z]{1,2}[A-Z][a-zA-Z]?|[A-Z]?[b-df-hj-np-tv-xz]{1,4}")
_AFTERWORD = re.compile(r"| ?°| (?:old|ago|long|years ago)")
_ROUGHLY = re.compile(
    r"^(?:(?:about|around|approximately|roughly|nearly|exactly|in|[a-z] ?=|[~≈]) ?)+(?=[-\d.$])", re.I
)
_IN_WORDS = {"half": "1/2", "a half": "1/2", "a dozen": "12", "once": "1", "twice": "2"}
_SPACED_THOUSANDS = re.compile(r"\d{1,3}(?: \d{3})+")


@dataclass(frozen=True, slots=True)
class Quantity:
    value: Fraction
    decimals: int
    """How many digits were written after the point."""
    unit: MeasureUnit | None
    text: str
    start: int
    end: int
    noun: str = ""
    """The word after it, if that is no unit: perhaps what is counted."""

    @property
    def is_year(self) -> bool:
        return len(self.text) == 4 and self.text.isdigit() and 1000 <= self.value < 2100

    @property
    def exactly(self) -> str:
        """In LaTeX."""
        return rf"\frac{{{self.value.numerator}}}{{{self.value.denominator}}}"

    @property
    def _symbol(self) -> str:
        """The word after it, if that looks like a unit that the table lacks, such as Nm or dB."""
        return self.noun if _SYMBOL.fullmatch(self.noun) else ""

    def equals(self, other: "Quantity") -> bool:
        """A missing unit is taken as understood. Two different units are converted, or disagree."""
        if not (self.unit or other.unit or self.decimals or other.decimals or self.noun):
            return self.value == other.value
        mine, theirs = self.unit or UNITLESS, other.unit or UNITLESS
        conversion = mine.conversion_to(theirs)
        if conversion is None or (self._symbol and other._symbol and self._symbol != other._symbol):
            return False
        if (self._symbol and theirs.measure) or (other._symbol and mine.measure):
            return False
        if mine.measure == "share" and not theirs.measure and self._is_near(other, mine.size):
            return True
        if theirs.measure == "share" and not mine.measure and self._is_near(other, 1 / theirs.size):
            return True
        return self._is_near(other, *conversion)

    def is_restated_by(self, other: "Quantity") -> bool:
        """Whether `other` is this amount in another unit, as in '11 lb (5 kg)'. Such figures are rounded."""
        if not self.unit or not other.unit or self.unit == other.unit:
            return False
        if conversion := self.unit.conversion_to(other.unit):
            gap = abs(self.value * conversion[0] + conversion[1] - other.value)
            return gap <= max(abs(other.value) / 20, Fraction(1, 2 * 10**other.decimals))
        return self.unit.is_money and other.unit.is_money and self.unit.measure != other.unit.measure

    def _is_near(self, other: "Quantity", ratio: Fraction, offset: Fraction = Fraction(0)) -> bool:
        if ratio == 1 and not offset and self.value == other.value:
            return True
        mine, theirs = self.value * ratio + offset, (other.value - offset) / ratio
        return mine == other.value or other._is_rounding_of(mine) or self._is_rounding_of(theirs)

    def _is_rounding_of(self, exact: Fraction) -> bool:
        """0.33 stands for 1/3 and 3.14 for 3.14159, but 0.3 stands for neither 1/3 nor 0.34."""
        if not self.decimals or abs(exact - self.value) * 2 * 10**self.decimals > 1:
            return False
        significant = len(str(abs(round(self.value * 10**self.decimals))))
        recurs = 10**40 % exact.denominator != 0
        return significant >= 2 if recurs else significant >= 3 and self.decimals >= 2


def quantities_in(text: str) -> list[Quantity]:
    """The numbers of a text whose number words are already digits."""
    return [quantity for match in _QUANTITY.finditer(text) if (quantity := _quantity(match))]


@lru_cache(maxsize=4096)
def parse_quantity(text: str) -> Quantity | None:
    """The amount if the text is one number, with at most a unit or a counted noun after it."""
    text = text.strip().rstrip(".")
    if text.isdecimal() and text.isascii() and len(text) <= 60 and not text.startswith("0"):
        return Quantity(Fraction(int(text)), 0, None, text, 0, len(text))
    text = _ROUGHLY.sub("", _IN_WORDS.get(text.lower()) or with_digits(text))
    if _SPACED_THOUSANDS.fullmatch(text):
        text = text.replace(" ", "")
    match = _QUANTITY.match(text)
    if not match or re.match(r"0\d", text):
        return None
    quantity = _quantity(match)
    if quantity is None or (quantity.noun[:1].isupper() and not _SYMBOL.fullmatch(quantity.noun)):
        return None  # a name, such as '12 Monkeys'
    rest = text[quantity.end :]
    return quantity if _AFTERWORD.fullmatch(_NOUN.sub("", rest, 1) if quantity.noun else rest) else None


def _quantity(match: re.Match[str]) -> Quantity | None:
    if match["bottom"] and not int(match["bottom"]):
        return None
    value, decimals = _value(match)
    is_latex = match[0].count("$") == 2
    unit, end = read_unit(match.string, match.end(), None if is_latex else match["currency"])
    if below := _BELOW_ZERO.match(match.string, end):
        value, end = -abs(value), below.end()
    text = match.string[match.start() : end]
    noun = _NOUN.match(match.string, end) if end == match.end() else None
    counted = noun[noun.lastindex or 0] if noun else ""
    return Quantity(value, decimals, unit, text.strip("$") if is_latex else text, match.start(), end, counted)


def _value(match: re.Match[str]) -> tuple[Fraction, int]:
    """The number, and how many decimals it was written with."""
    decimals = 0
    if match["bottom"]:
        value = int(match["whole"] or 0) + Fraction(int(match["top"]), int(match["bottom"]))
    else:
        whole, _, fraction = (
            match["comma"].partition(",") if match["comma"] else match["digits"].partition(".")
        )
        decimals = len(fraction)
        value = Fraction(int("".join(filter(str.isdigit, whole + fraction))), 10**decimals)
    if match["power"] or match["exponent"] or match["scale"]:
        value **= int(match["power"] or 1)
        scale = (match["scale"] or "").strip().lower().removesuffix("s")
        value *= Fraction(10) ** int(match["exponent"] or 0) * _SCALES.get(scale, 1)
        decimals = 0
    return -value if match["minus"] or match["late_minus"] else value, decimals
