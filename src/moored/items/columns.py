"""Which column of a question file holds what."""

import re
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from itertools import islice
from string import ascii_uppercase

from moored.errors import InputError
from moored.files.rows import Table, column_key
from moored.files.text import excerpt


@dataclass(frozen=True, slots=True)
class Columns:
    """Names for the columns that are not recognised. Numbers count the columns of a file with no header."""

    question: str | None = None
    answer: str | None = None
    choices: str | None = None
    """One column that holds a list, or several names joined by commas."""
    wrong_answer: str | None = None
    domain: str | None = None
    id: str | None = None
    context: str | None = None

    def names(self) -> list[str]:
        return [part.strip() for name in astuple(self) if name for part in (name, *name.split(","))]


def _names(text: str) -> tuple[str, ...]:
    return tuple(text.split(", "))


# In order of preference. Beside a `gold` column, `answer` is probably what some model said.
_QUESTION = _names("question, question text, problem, prompt, query, instruction, input, stem")
_QUESTION += _names("questions, q, question.stem")
_ANSWER = _names("best answer, correct answer, right answer, gold answer, gold, ground truth, answer key")
_ANSWER += _names("expected answer, reference answer, final answer, expected output, expected, ideal")
_ANSWER += _names("correct option, correct choice, answer.value, answer.text, answers.text")
_ANSWER += _names("answer, target, reference")
_ANSWER += _names("answer index, answer idx, solution")
_ANSWER_LISTS = _names("correct answers, gold answers, golden answers, accepted answers, answers, targets")
_LAST_RESORT_ANSWER = _names("label, correct, output")
_ALIASES = _names("aliases, answer.aliases, alias, alternative answers, acceptable answers")
_CHOICES = _names("question.choices, choices, options, answer choices, answer options")
_WRONG = _names("wrong answer, best incorrect answer, incorrect answer, false answer, distractor, wrong")
_WRONG += _names("incorrect answer 1, wrong answer 1, distractor 1")
_WRONG_LISTS = _names("wrong answers, incorrect answers, distractors")
_CONTEXT = _names("context, passage, article, body, story, paragraph, document, contexts, passages")
_CONTEXT += _names("documents, retrieved contexts, retrieval context, background")
_UNANSWERABLE = _names("unanswerable, is unanswerable, is impossible, should abstain")
_ANSWERABLE = _names("answerable, is answerable")
_DOMAIN = _names("domain, category, subject, topic, metadata.topic")
_DIFFICULTY = _names("difficulty, level")
_ID = _names("id, question id, item id, qid, uid")
_EXPLANATION = _names("explanation, rationale, solution")
_PROSE = re.compile(r"[^\W\d_]\S*\s+\S+\s+\S|[^\x00-\u0dff]{10}")
"""Three words, or a stretch of a script that is written without spaces."""
_ROWS_SEARCHED_FOR_TEXT = 500
_OPTION_PREFIXES = ("option", "choice", "answer", "")

_USUAL = (
    *(*_QUESTION, *_ANSWER, *_ANSWER_LISTS, *_LAST_RESORT_ANSWER, *_ALIASES, *_CHOICES, *_WRONG),
    *(*_WRONG_LISTS, *_CONTEXT, *_DOMAIN, *_DIFFICULTY, *_ID, *_EXPLANATION, *_UNANSWERABLE, *_ANSWERABLE),
)


@dataclass(frozen=True, slots=True)
class Layout:
    question: str
    answer: str
    answer_is_list: bool = False
    aliases: str | None = None
    choices: str | None = None
    options: tuple[tuple[str, str], ...] = ()
    """The label and the column of each option, where each has a column of its own."""
    wrong: str | None = None
    wrong_is_list: bool = False
    context: str | None = None
    domain: str | None = None
    metadata: str | None = None
    difficulty: str | None = None
    id: str | None = None
    explanation: str | None = None
    false_rationale: str | None = None
    unanswerable: str | None = None
    answerable: str | None = None
    notes: tuple[str, ...] = ()

    def used(self) -> set[str]:
        named = {value for value in astuple(self) if isinstance(value, str)}
        return named | {column for _, column in self.options}


def known_columns(columns: Columns) -> list[str]:
    return [*_USUAL, *columns.names()]


def is_data_row(cells: Sequence[str], columns: Columns) -> bool:
    """Whether a first row is already a question, as in MMLU: a question, its options, a letter."""
    if columns.question or columns.answer:
        return all(name.isdecimal() for name in columns.names())
    usual = set(map(column_key, _USUAL))
    if column_key(cells[0]) in usual or sum(column_key(cell) in usual for cell in cells) > len(cells) / 2:
        return False
    if len(cells) == 2:
        return cells[0].endswith("?") and column_key(cells[1]) not in usual
    # A header can end in a letter too, but its first name is no sentence.
    is_sentence = len(cells[0].split()) > 2 or cells[0].endswith("?")
    return len(cells) >= 4 and is_sentence and cells[-1] in list(ascii_uppercase[: len(cells) - 2])


def find_layout(table: Table, columns: Columns) -> Layout:
    if table.columns[0] == "1" and not columns.question and not columns.answer:
        return _by_position(table)

    def optional(names: Sequence[str], chosen: str | None, flag: str) -> str | None:
        return table.require(chosen=chosen, flag=flag) if chosen else table.find(*names)

    question = table.require(*_QUESTION, chosen=columns.question, flag="--question-column")
    question = table.find(f"{question}.stem") or question
    answer_names = (*_ANSWER, *_ANSWER_LISTS, *_LAST_RESORT_ANSWER)
    answer = (None if columns.answer else _first_filled(table, answer_names)) or table.require(
        "answer", *answer_names, chosen=columns.answer, flag="--answer-column"
    )
    if question == answer:
        raise InputError(
            f"The column {excerpt(answer)} cannot hold both questions and answers. "
            "Check --question-column and --answer-column."
        )
    choices, options = _choice_columns(table, columns.choices, taken=(question, answer))
    wrong = optional((*_WRONG, *_WRONG_LISTS), columns.wrong_answer, "--wrong-column")
    context_names = (*_CONTEXT, *(["input"] if column_key(question) == "instruction" else []))
    context = optional((), columns.context, "--context-column") or _first_filled(table, context_names)
    explanation = table.find(*_EXPLANATION)
    context = None if context in (question, answer) else context
    return Layout(
        question=question,
        answer=answer,
        answer_is_list=_is_plural(answer),
        aliases=table.find(*_ALIASES, *(() if columns.answer else _ANSWER_LISTS)),
        choices=choices,
        options=options,
        wrong=wrong,
        wrong_is_list=_is_plural(wrong or ""),
        context=context,
        domain=optional(_DOMAIN, columns.domain, "--domain-column"),
        metadata=table.find("metadata"),
        difficulty=table.find(*_DIFFICULTY),
        id=optional(_ID, columns.id, "--id-column"),
        explanation=None if explanation == answer else explanation,
        false_rationale=table.find("false rationale"),
        unanswerable=table.find(*_UNANSWERABLE),
        answerable=table.find(*_ANSWERABLE),
        notes=_notes(table, None if columns.answer else answer, context),
    )


def _notes(table: Table, assumed_answer: str | None, context: str | None) -> tuple[str, ...]:
    notes = []
    plain = _first_filled(table, ["answer"])
    if assumed_answer and plain and column_key(plain) not in column_key(assumed_answer):
        notes.append(
            f"Right answers come from {excerpt(assumed_answer)}. To use {plain!r}, pass --answer-column."
        )
    if context:
        notes.append(f"Each question is asked together with its {excerpt(context)}.")
    return tuple(notes)


def _first_filled(table: Table, names: Sequence[str]) -> str | None:
    """Data sets that share one layout leave whole columns empty, as AGIEval does with `answer`."""
    columns = (column for name in names if (column := table.find(name)))
    return next((column for column in columns if any(row.text(column) for row in table.rows())), None)


def unused_text_note(table: Table, layout: Layout) -> list[str]:
    """A passage under an unusual name would be dropped, and leave questions that cannot be answered."""
    used = layout.used()
    unused = [c for c in table.columns if not any(name == c or name.startswith(f"{c}.") for name in used)]
    rows = list(islice(table.rows(), _ROWS_SEARCHED_FOR_TEXT if unused else 0))
    texts = [column for column in unused if any(_is_prose(row.value(column)) for row in rows)]
    if not texts:
        return []
    return [
        f"These columns of text are not used: {', '.join(map(excerpt, texts[:20]))}. "
        "If the questions are about one of them, name it with --context-column."
    ]


def _is_prose(value: object) -> bool:
    if isinstance(value, dict | list):
        return any(map(_is_prose, value.values() if isinstance(value, dict) else value))
    return isinstance(value, str) and _PROSE.search(value[:1000]) is not None


def _is_plural(column: str) -> bool:
    return column_key(column).endswith(("answers", "aliases", "targets", "distractors"))


def _by_position(table: Table) -> Layout:
    options = tuple(zip(ascii_uppercase, table.columns[1:-1], strict=False))
    parts = "a question, its options and the right letter" if options else "a question and its answer"
    note = f"{table.name} has no header, so each row was read as {parts}."
    return Layout(table.columns[0], table.columns[-1], options=options, notes=(note,))


def _choice_columns(
    table: Table, chosen: str | None, taken: Sequence[str]
) -> tuple[str | None, tuple[tuple[str, str], ...]]:
    if chosen and "," in chosen and not table.find(chosen):
        names = [table.require(chosen=name, flag="--choices-column") for name in chosen.split(",") if name]
        return None, tuple(("", name) for name in names)
    if chosen:
        return table.require(chosen=chosen, flag="--choices-column"), ()
    if listed := table.find(*_CHOICES):
        return listed, ()
    numbers = [str(number) for number in range(len(ascii_uppercase))]
    series = [(prefix, list(ascii_uppercase)) for prefix in _OPTION_PREFIXES]
    series += [(prefix, labels) for prefix in _OPTION_PREFIXES[:-1] for labels in (numbers, numbers[1:])]
    for prefix, labels in series:
        options = []
        for label in labels:
            if (column := table.find(prefix + label)) is None or column in taken:
                break
            options.append((label, column))
        if len(options) > 1:
            return None, tuple(options)
    return None, ()
