"""One row of a question file, read but not yet checked against the other rows."""

import re
from dataclasses import dataclass
from typing import Any

from moored.files.literals import literal
from moored.files.rows import Row, cell_text
from moored.files.text import excerpt
from moored.items.columns import Layout
from moored.items.item import UNANSWERABLE
from moored.items.lists import texts_of
from moored.items.options import Options, Style, listed_options, split_options

MAX_QUESTION_CHARACTERS = 1_000_000
MAX_ANSWER_CHARACTERS = 20_000
_SPREADSHEET_ERRORS = frozenset({"#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!"})
_CALCULATOR_STEP = re.compile(r"<<[^<>]*>>")
_DECIMAL_COMMA = re.compile(r"[-−$€£]{0,2}[0-9]+(?:\.[0-9]{3})*,[0-9]+(?: ?[^\d\s,]+)?")
_PRINTED_OBJECT = re.compile(r"""\{\s*(["'])(aliases|value|text|answers?)\1\s*:|\{.*\barray\(\[""", re.DOTALL)
_BOX = "\\boxed{"


@dataclass(frozen=True, slots=True)
class Entry:
    row: Row
    question: str
    options: Options | None
    answers: tuple[str, ...]
    wrong_answers: tuple[str, ...]
    domain: str | None
    explanation: str | None


def read_entry(row: Row, layout: Layout, *, decimal_commas: bool) -> Entry:
    question = _question(row, layout.question)
    answers, working = _answers(row, layout)
    stem, inline = split_options(question)
    options = listed_options(row, layout)
    if inline and stem and (inline.texts == options.texts if options else _is_choice(answers[0], inline)):
        question, options = stem, options or inline
    if options and answers == [UNANSWERABLE] and _is_marked_unanswerable(row, layout):
        raise row.error("a question with options cannot be marked unanswerable. Add an option that says so.")
    question = f"{passage_text(row.value(layout.context))}\n\n{question}".strip()
    if len(question) + sum(map(len, options.texts if options else ())) > MAX_QUESTION_CHARACTERS:
        raise row.error(f"the question is longer than {MAX_QUESTION_CHARACTERS:,} characters. Shorten it.")
    wrong_answers = texts_of(row.value(layout.wrong), is_list=layout.wrong_is_list)
    if max(map(len, (*answers, *wrong_answers))) > MAX_ANSWER_CHARACTERS:
        raise row.error(f"an answer is longer than {MAX_ANSWER_CHARACTERS:,} characters. Shorten it.")
    if options is None and decimal_commas:
        answers, wrong_answers = ([_with_point(row, x) for x in texts] for texts in (answers, wrong_answers))
    elif options is None:
        # Here `2,5` may be a number or a pair, so both spellings are accepted.
        answers += [_pointed(x) for x in answers if _DECIMAL_COMMA.fullmatch(x) and not _is_grouped(x)]
    return Entry(
        row=row,
        question=question,
        options=options,
        answers=tuple(dict.fromkeys(answers)),
        wrong_answers=tuple(wrong_answers),
        domain=row.text(layout.domain) or _topic(row.value(layout.metadata)),
        explanation=row.text(layout.explanation) or working,
    )


def passage_text(value: Any) -> str:
    """Several passages, or the parts of one, are joined."""
    if isinstance(value, dict):
        value = next(
            (value[key] for key in ("text", "content", "page_content", "contexts") if key in value), value
        )
    if isinstance(value, str) and isinstance(listed := literal(value), list):
        value = listed
    return (
        "\n\n".join(filter(None, map(passage_text, value))) if isinstance(value, list) else cell_text(value)
    )


def _is_marked_unanswerable(row: Row, layout: Layout) -> bool:
    return row.boolean(layout.unanswerable) is True or row.boolean(layout.answerable) is False


def _question(row: Row, column: str) -> str:
    value = row.value(column)
    if isinstance(value, list) and all(isinstance(m, dict) and "content" in m for m in value):
        value = "\n\n".join(cell_text(message["content"]) for message in value)  # chat messages
    if isinstance(value, dict | list):
        raise row.error(f"{excerpt(column)} is not text. Name the question's key with --question-column.")
    if not (question := cell_text(value)):
        raise row.error(f"there is no question in {excerpt(column)}. Fill it in, or remove the row.")
    return question


def _answers(row: Row, layout: Layout) -> tuple[list[str], str | None]:
    """The accepted answers, and the working that led up to the first."""
    if _is_marked_unanswerable(row, layout):
        return [UNANSWERABLE], None
    value = row.value(layout.answer)
    if isinstance(value, dict) or (isinstance(value, str) and _PRINTED_OBJECT.match(value.strip())):
        raise row.error(
            f"{excerpt(layout.answer)} is an object. Name the answer's key in it with --answer-column, "
            f"as in {excerpt(layout.answer + '.text')}."
        )
    answers = texts_of(row.value(layout.answer), is_list=layout.answer_is_list)
    answers += texts_of(row.value(layout.aliases), is_list=True)
    if not answers:
        raise row.error(f"there is no answer in {excerpt(layout.answer)}. Fill it in, or remove the row.")
    if answers[0] in _SPREADSHEET_ERRORS:
        raise row.error(f"the answer is the spreadsheet error {answers[0]}. Correct the formula.")
    answers[0], working = _final_answer(answers[0])
    return answers, working


def _final_answer(text: str) -> tuple[str, str | None]:
    """GSM8K ends its working with `#### 18`, and MATH puts the result in a box."""
    working, mark, result = text.rpartition("####")
    if mark and result.strip() and "\n" not in result.strip():
        return result.strip(), " ".join(_CALCULATOR_STEP.sub("", working).split()) or None
    before, mark, boxed = text.rpartition(_BOX)
    depth = 1
    for position, character in enumerate(boxed if mark else ""):
        depth += (character == "{") - (character == "}")
        if depth == 0:
            return boxed[:position].strip() or text, text if before.strip("$ ") else None
    return text, None


def _is_grouped(answer: str) -> bool:
    return re.match(r"\D{0,2}[1-9][0-9]{0,2},[0-9]{3}(?![0-9])", answer) is not None


def _pointed(answer: str) -> str:
    whole, _, rest = answer.partition(",")
    return f"{whole.replace('.', '')}.{rest}"


def _with_point(row: Row, answer: str) -> str:
    if not _DECIMAL_COMMA.fullmatch(answer):
        return answer
    if not _is_grouped(answer):
        return _pointed(answer)
    if ",000" not in answer:
        raise row.error(
            f"the answer {excerpt(answer)} could be {answer.replace(',', '.')} or {answer.replace(',', '')}. "
            "Write one of those."
        )
    return answer


def _is_choice(answer: str, options: Options) -> bool:
    """A lettered list may be only part of an open question; then the answer is not one of its entries."""
    readings = options.readings(answer)
    return Style.LABEL in readings or Style.TEXT in readings or bool(re.fullmatch(r"\(?[A-Z]\)?", answer))


def _topic(metadata: Any) -> str | None:
    """SimpleQA keeps the topic in a column of Python dictionaries."""
    metadata = literal(metadata)
    return cell_text(metadata.get("topic")) or None if isinstance(metadata, dict) else None
