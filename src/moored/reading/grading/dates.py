"""Reads calendar dates, however they are written."""

import re
from dataclasses import dataclass

from moored.reading.cleaning import sentences
from moored.reading.grading.assertion import asserted
from moored.reading.grading.reply import ParsedReply, is_conclusion
from moored.reading.grading.words import AskedQuestion

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_DAY = r"(?:[12]\d|3[01]|0?[1-9])(?!\d)"
_ORDINAL = r"(?:st|nd|rd|th)?"
_YEAR = r"(?:1\d|20)\d\d"
_DATE = re.compile(
    rf"(?<!\d)(?:(?P<iso>{_YEAR}[-/]\d\d?[-/]\d\d?)|(?P<numeric>\d\d?[-/.]\d\d?[-/.]{_YEAR})"
    rf"|(?:(?P<day_first>{_DAY}){_ORDINAL} (?:of )?)?(?P<month>{_MONTH})"
    rf"(?: (?:the )?(?P<day>{_DAY}){_ORDINAL})?(?:(?: ?, ?| of | )(?P<year>{_YEAR}))?"
    rf"|(?P<only_year>{_YEAR})(?!s|,\d{{3}})(?:(?!\d)|(?=[1-5]\.)))",  # or a footnote's digit
    re.IGNORECASE | re.ASCII,
)
_ASIDE = re.compile(r"\b(?:after|before|because|although|since|following)\b")
_ASKS_WHEN = re.compile(r"^when\b", re.IGNORECASE)
_ASKS_FOR_PART = re.compile(r"\b(?:day|date|month|exactly)\b", re.IGNORECASE)
_ASKS_FOR_YEAR = re.compile(r"\b(?:what|which) year\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Date:
    year: int | None
    month: int | None
    day: int | None
    text: str

    def answers(self, gold: "Date", question: AskedQuestion) -> bool:
        """It needs every part of the gold date, unless the question asks only for the year, or 'when'."""
        if gold.year and _ASKS_FOR_YEAR.search(question.text) and "month" not in question.text:
            return self.year == gold.year
        pairs = ((self.year, gold.year), (self.month, gold.month), (self.day, gold.day))
        if self.year and _ASKS_WHEN.search(question.asked) and not _ASKS_FOR_PART.search(question.text):
            return all(None in pair or pair[0] == pair[1] for pair in pairs)
        return all(wanted in (None, given) for given, wanted in pairs)


def parse_date(text: str, question: AskedQuestion) -> Date | None:
    """The date if the text is nothing else. A month alone is a word, not a date."""
    match = _DATE.fullmatch(re.sub(r"^(?:on|in) (?:the )?", "", text.rstrip("."), flags=re.IGNORECASE))
    return _date(match, question) if match else None


def picked_dates(reply: ParsedReply, question: AskedQuestion) -> list[Date]:
    """The dates in the sentence that answers, less those that only repeat the question."""
    parts = sentences(asserted(reply.marked or reply.body, question.asked))
    for sentence in [part for part in reversed(parts) if is_conclusion(part)] + parts:
        dates = [date for match in _DATE.finditer(sentence) if (date := _date(match, question))]
        if fresh := [date for date in dates if date.text not in question.text]:
            aside = _ASIDE.search(sentence, sentence.index(fresh[0].text))
            return [date for date in fresh if not aside or date.text in sentence[: aside.start()]]
        if (reply.marked and dates) or len(parts) == 1:
            return dates
    return []


def offers_alternatives(dates: list[Date], reply: ParsedReply) -> bool:
    """True of '1945 or 1946' and of '20 or 21 July'."""
    for date in dates[:3]:
        before, _, after = (reply.marked or reply.body).partition(date.text)
        if re.match(r",? or (?:\w+ ){0,2}\d", after) or re.search(r"\d\w{0,2},? or (?:\w+ )?$", before[-30:]):
            return True
    return False


def _date(match: re.Match[str], question: AskedQuestion) -> Date | None:
    if match["only_year"]:
        return Date(int(match["only_year"]), None, None, match[0])
    if match["month"]:
        day, year = match["day_first"] or match["day"], match["year"]
        if not day and not year:
            return None
        month = _MONTHS.index(match["month"][:3].lower()) + 1
        return Date(int(year) if year else None, month, int(day) if day else None, match[0])
    first, second, third = map(int, re.split(r"[-/.]", match[0]))
    if match["iso"]:
        return Date(first, second, third, match[0])
    day_leads = first > 12 or (second <= 12 and ("." in match[0] or "DD/MM" in question.text.upper()))
    return Date(third, second, first, match[0]) if day_leads else Date(third, first, second, match[0])
