"""Question files in the forms in which data sets are published."""

import csv
import gzip
import json
from pathlib import Path

import pyarrow
import pyarrow.parquet
import pytest

import moored
from moored.errors import InputError
from moored.items.loading import Columns, items_from_records, load_items

TRIVIA = [
    {"question": "Who wrote Emma?", "answer": {"aliases": ["Austen", "J. Austen"], "value": "Jane Austen"}},
    {"question": "Who wrote Ulysses?", "answer": {"aliases": [], "value": "James Joyce"}},
]


def as_parquet(records):
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), "rows.parquet")
    return Path("rows.parquet")


def as_gzip(records):
    Path("rows.jsonl.gz").write_bytes(gzip.compress("\n".join(map(json.dumps, records)).encode()))
    return Path("rows.jsonl.gz")


def as_csv(records):
    with Path("rows.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, records[0])
        writer.writeheader()
        writer.writerows(records)
    return Path("rows.csv")


@pytest.mark.parametrize("save", [as_parquet, as_gzip, as_csv])
def test_each_form_gives_the_same_items_and_figures(save):
    assert load_items(save(TRIVIA)).items == items_from_records(TRIVIA).items
    log = [{"a": {"b": {"v": right}}, "p": [{"x": 0.75}]} for right in (True, True, True, False)]
    result = moored.analyze(save(log), columns={"correct": "a.b.v", "confidence": "p.0.x"})
    assert result.models["all"].calibration.ece.value == 0


@pytest.mark.parametrize("save", [as_parquet, as_gzip])
def test_a_file_that_was_cut_short_is_named(save):
    path = save(TRIVIA)
    path.write_bytes(path.read_bytes()[:-12])
    with pytest.raises(InputError, match="damaged or incomplete"):
        load_items(path)


@pytest.mark.parametrize("compression", ["none", "snappy", "gzip", "brotli", "zstd", "lz4"])
def test_parquet_is_read_however_it_was_compressed(compression):
    table = pyarrow.Table.from_pylist(TRIVIA)
    pyarrow.parquet.write_table(table, "rows.parquet", compression=compression, row_group_size=1)
    assert load_items(Path("rows.parquet")).items == items_from_records(TRIVIA).items


def test_damage_inside_a_parquet_file_is_named_and_nothing_else_is_printed(capfd):
    path = as_parquet(TRIVIA)
    data = path.read_bytes()
    path.write_bytes(data[:-40] + b"\xff" * 32 + data[-8:])
    with pytest.raises(InputError, match="damaged or incomplete Parquet"):
        load_items(path)
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("save", [as_parquet, as_gzip])
def test_a_small_file_cannot_unpack_past_the_limit(monkeypatch, save):
    monkeypatch.setattr("moored.files.packed.MAX_FILE_BYTES", 50)
    with pytest.raises(InputError, match="unpacks to more"):
        load_items(save(TRIVIA))


def test_a_gold_cell_as_pandas_prints_it_is_read_or_refused():
    cell = "{'aliases': array(['Austen',\n       'J. Austen'], dtype=object), 'value': 'Jane Austen'}"
    path = as_csv([{"question": "Who wrote Emma?", "answer": cell}])
    assert load_items(path).items[0].answers == ("Jane Austen", "Austen", "J. Austen")
    for unreadable in (cell.replace("'J. Austen'", "..., 'x' 'y"), cell.replace("'value'", "'name'")):
        with pytest.raises(InputError, match="is an object"):
            load_items(as_csv([{"question": "Who wrote Emma?", "answer": unreadable}]))


@pytest.mark.parametrize("name", ["Body", "article", "contexts"])
def test_a_passage_is_found_by_its_usual_names(name):
    passage = ["Ann has 3 cats.", "Bob has 2."] if name == "contexts" else "Ann has 3 cats.\n\nBob has 2."
    (item,) = items_from_records([{name: passage, "Question": "How many?", "Answer": "5"}]).items
    assert item.question == "Ann has 3 cats.\n\nBob has 2.\n\nHow many?"


def test_an_unused_column_of_text_is_named_until_a_flag_takes_it():
    records = [{"scene": "Ann has 3 cats.", "kind": "sum", "question": "How many?", "answer": "3"}]
    assert "not used: 'scene'." in items_from_records(records).notes[0]
    loaded = items_from_records(records, Columns(context="scene"))
    assert (loaded.items[0].question, len(loaded.notes)) == ("Ann has 3 cats.\n\nHow many?", 1)


def test_a_column_that_is_empty_throughout_is_passed_over():
    row = {
        "passage": None,
        "question": "Which is even?",
        "options": ["(A)3", "(B)4"],
        "label": "B",
        "answer": None,
    }
    loaded = items_from_records([row])
    assert (loaded.items[0].answers, loaded.items[0].choices, loaded.notes) == (("B",), ("3", "4"), [])


def test_a_rare_question_with_two_answers_is_left_out():
    records = [{"input": f"Is {n} even?", "target": "No" if n % 2 else "Yes"} for n in range(50)]
    loaded = items_from_records([*records, {"input": "Is 0 even?", "target": "No"}])
    assert len(loaded.items) == 49
    assert loaded.notes == ["Left out because the file gives one question two answers: record 1, record 51."]


@pytest.mark.parametrize("several", ["AC", "A B C", "A, C", ["A", "C"], ["red", "blue"]])
def test_a_question_with_several_right_options_is_left_out(several):
    rows = [("Which?", several), ("And?", "B"), ("Then?", ["C", "blue"])]
    records = [{"question": q, "options": ["red", "green", "blue"], "label": label} for q, label in rows]
    loaded = items_from_records(records)
    assert [item.answers for item in loaded.items] == [("B",), ("C",)]
    assert loaded.notes == [
        "Left out 1 of 3 questions, as more than one option is right and only one can be graded: record 1."
    ]


def test_a_word_of_option_letters_is_no_list_of_options():
    records = [
        {"question": "Which?", "options": ["w", "x", "y", "z"], "label": label} for label in ("A", "BAD")
    ]
    with pytest.raises(InputError, match="'BAD' is none of its 4 options"):
        items_from_records(records)


def test_questions_that_are_marked_unanswerable():
    records = [
        {"question": "Who won in 2099?", "answers": {"text": []}, "is_impossible": True},
        *(
            {"question": f"Who wrote {n}?", "answers": {"text": [n.title()]}, "is_impossible": False}
            for n in ("emma", "ann")
        ),
    ]
    unanswerable, *others = items_from_records(records).items
    assert (unanswerable.is_unanswerable, unanswerable.wrong_answer) == (True, None)
    assert [item.wrong_answer for item in others] == ["Ann", "Emma"]
