"""Reads the unit after a number, and converts between units."""

import re
import tomllib
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from importlib.resources import files

CURRENCY = r"(?-i:US|CA?|AU?|R)?\$|[€£¥₹₩₽] ?|(?-i:USD|EUR|GBP|CHF|INR|JPY|CAD|AUD|Rs\.?) ?"
"""What may stand before an amount of money."""

_WORD = r"(?:[°%‰€£¥₹₩₽¢℃℉]|\$(?<= \$))?(?:[^\W\d_²³\u3040-\ud7ff]|(?<=\b[a-zA-Z])\.(?=[a-zA-Z]\b))*"
_NAME = re.compile(rf"[ -]?({_WORD})(?:([ -])({_WORD}))?")
_CJK_NAME = re.compile(r" ?([\u3040-\ud7ff]{1,4})")
_POWER_BEFORE = re.compile(r" ?(?:(square|sq\.?)|cubic|cu\.?)(?= )", re.IGNORECASE)
_POWER_AFTER = re.compile(r"(\^?2|²| squared)(?!\d)|(?:\^?3|³| cubed)(?!\d)")
_PER = re.compile(r"(?: ?/ ?| (?:per|pro|par|por) )(?=[^\W\d])|( (?:an?|each|every) )", re.IGNORECASE)
_PERIODS = {"hourly": "hour", "daily": "day", "weekly": "week", "monthly": "month"}
_PERIODS |= {"yearly": "year", "annually": "year"}
_PERIOD = re.compile(rf",?(?: billed| paid)? ({'|'.join(_PERIODS)})\b", re.IGNORECASE)
_NOUN = re.compile(r"[^\W\d]{3,}")
_TIMES = ("time", "calendar")
_DAY = 86_400
# Alone, each is more often a word or a label than a unit.
_NOT_UNITS = frozenset({"b", "dB", "us", "pm", "Ms", "Ts", "Gs", "ds", "cs", "hm", "um", "Ah", "pl", "dm"})


@dataclass(frozen=True, slots=True)
class MeasureUnit:
    measure: str
    """What it measures, such as `length^2` or `euros`. Empty for a count."""
    size: Fraction = Fraction(1)
    zero: Fraction = Fraction(0)
    per: tuple["MeasureUnit", ...] = ()
    is_money: bool = False

    def conversion_to(self, other: "MeasureUnit") -> tuple[Fraction, Fraction] | None:
        """The factor and the offset that turn this unit into the other. None if nothing does."""
        if self is other:
            return self.size / other.size, Fraction(0)
        if self.measure and other.measure and self.measure != other.measure:
            return None
        factor, offset = Fraction(1), Fraction(0)
        if self.measure and other.measure:
            factor, offset = self.size / other.size, (self.zero - other.zero) / other.size
        mine, theirs = ({each.measure: each for each in unit.per} for unit in (self, other))
        if mine.keys() - theirs.keys() and theirs.keys() - mine.keys():
            return None
        for measure, each in (mine | theirs).items():
            if measure in mine and measure in theirs:
                factor *= theirs[measure].size / mine[measure].size
            elif self.measure and other.measure and not self.is_money and not each.goes_without_saying:
                return None
        return factor, offset

    @property
    def goes_without_saying(self) -> bool:
        """'5 mg' may be short for '5 mg a day' or 'per tablet', but '60 km' is not '60 km/h'."""
        is_period = self.measure == "calendar" or (self.measure == "time" and self.size >= _DAY)
        return is_period or self.measure.startswith("each ")


UNITLESS = MeasureUnit("")


def read_unit(text: str, start: int, currency: str | None = None) -> tuple[MeasureUnit | None, int]:
    """The unit of the number that ends at `start`, and where that unit ends."""
    if start == len(text) and not currency:
        return None, start
    unit, end = _simple_unit(text, start)
    if currency and not (unit and unit.is_money):
        unit, end = _named(currency.strip()), start
    for _ in range(2):
        per, end = _denominator(text, end)
        if per is None:
            break
        unit = replace(unit or UNITLESS, per=(*(unit or UNITLESS).per, per))
    return unit, end


def _denominator(text: str, start: int) -> tuple[MeasureUnit | None, int]:
    if period := _PERIOD.match(text, start):
        return _named(_PERIODS[period[1].lower()]), period.end()
    if not (per := _PER.match(text, start)):
        return None, start
    unit, end = _simple_unit(text, per.end())
    if per[1]:  # 'a' and 'each' make a rate only of a time
        return (unit, end) if unit and unit.measure in _TIMES else (None, start)
    if unit is None and (noun := _NOUN.match(text, per.end())):
        return MeasureUnit(f"each {noun[0].lower().removesuffix('s')}"), noun.end()
    return (unit, end) if unit else (None, start)


def _simple_unit(text: str, start: int) -> tuple[MeasureUnit | None, int]:
    before = _POWER_BEFORE.match(text, start)
    unit, end = _longest_name(text, before.end() if before else start)
    if unit is None:
        return None, start
    after = _POWER_AFTER.match(text, end) if unit.measure in ("length", "time") else None
    if raised := before or after:
        power = 2 if raised[1] else 3
        unit = replace(unit, measure=f"{unit.measure}^{power}", size=unit.size**power)
    return unit, after.end() if after else end


def _longest_name(text: str, start: int) -> tuple[MeasureUnit | None, int]:
    spans = []
    if unspaced := _CJK_NAME.match(text, start):
        spans = [(unspaced.start(1), end) for end in range(unspaced.end(), unspaced.start(1), -1)]
    elif name := _NAME.match(text, start):
        spans = [(name.start(1), name.end()), name.span(1)]
    for first, last in spans:
        # A capital alone after a number is as often a label, as in '221B', unless it is set apart.
        is_label = last - first == 1 and text[first] in "BFMN" and first == start
        if not is_label and (unit := _named(text[first:last])):
            return unit, last
    return None, start


def _named(written: str) -> MeasureUnit | None:
    symbols, names = _table()
    name = written.lower()
    return symbols.get(written) or names.get(name) or (names.get(name[:-1]) if name[2:][-1:] == "s" else None)


@cache
def _table() -> tuple[dict[str, MeasureUnit], dict[str, MeasureUnit]]:
    """Units by their symbols, whose case matters, and by their names in lower case."""
    data = tomllib.loads(files("moored.reading.grading").joinpath("units.toml").read_text(encoding="utf-8"))
    symbols: dict[str, MeasureUnit] = {}
    names: dict[str, MeasureUnit] = {}

    def add(words: list[str], unit: MeasureUnit) -> None:
        for word in words:
            (names if word == word.lower() else symbols)[word.replace("_", " ")] = unit

    for line in data["metric"]["units"]:
        (measure, size, *signs), spelled = (part.split() for part in line.split(":"))
        for table, kind, words in ((symbols, "symbols", signs), (names, "names", spelled)):
            for prefix, factor in {"": "1", **data["prefixes"][kind]}.items():
                unit = MeasureUnit(measure, Fraction(size) * Fraction(factor))
                table.update({prefix + word: unit for word in words if prefix + word not in _NOT_UNITS})
    for section in ("named", "money"):
        for measure, units in data[section].items():
            for size, *words in map(str.split, units.split(";")):
                add(words, MeasureUnit(measure, Fraction(size), is_money=section == "money"))
    for degree, words in data["temperatures"].items():
        size, zero = map(Fraction, degree.split())
        add(words.split(), MeasureUnit("temperature", size, zero))
    for name, rate in data["rates"].items():
        top, bottom = rate.split("/")
        names[name] = replace(names[top], per=(names[bottom],))
    return symbols, names
