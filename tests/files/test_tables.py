import csv
import io
import json
import zipfile
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from moored.auditing.logs import read_log
from moored.errors import InputError
from moored.files.cells import parse_boolean, parse_number
from moored.files.tables import read_table

KNOWN = ("question", "answer")
CLEAN = "question,answer\nCafé?,007\nWhy?,NA\n"
RECORDS = [{"question": "Café?", "answer": "007"}, {"question": "Why?", "answer": "NA"}]


def table_of(content, name="table.csv"):
    if not isinstance(content, str | bytes):
        content = json.dumps(content, indent=1)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_table(Path(name), KNOWN)


def records_of(content, name="table.csv"):
    table = table_of(content, name)
    columns = {known: table.require(known) for known in KNOWN}
    return [{known: row.text(column) for known, column in columns.items()} for row in table.rows()]


def workbook(*sheets, style="General"):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
        sheet["B2"].number_format = style
    book.save(stream := io.BytesIO())
    return stream.getvalue()


SAVED = {
    **{
        code: CLEAN.encode(code)
        for code in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
    },
    **{f"delimiter {d!r}": CLEAN.replace(",", d) for d in (";", "\t", "|", " , ")},
    **{f"line end {end!r}": CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\r\r\n", "\n,\n")},
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "titles": "Questions\nExported, with care, today\n\n" + CLEAN,
    "title with commas above semicolons": "Quiz, 2024;\n;\n" + CLEAN.replace(",", ";"),
    "blank columns": ",question,,answer,,\n,Café?,,007,,\n,Why?,,NA\n",
    "restyled header": CLEAN.replace("question,answer", " QUESTION: ,Answer (text)"),
    "joined files": CLEAN.replace("Why", "\ufeffquestion,answer\nWhy"),
    "padded quotes": 'question , answer\n"Café?" , "007"\n"Why?" , "NA" \n',
    "pasted from a chat": f"```csv\n{CLEAN}```\n",
    "invisible characters": CLEAN.replace("é", "e\u0301").replace("007", "007\xa0\0"),
    "a row of invisible characters": CLEAN.replace("Why", "\u200b\nWhy"),
    "json below a comment": f"// exported today\n{json.dumps(RECORDS)}",
    "json": RECORDS,
    "json wrapped": {"version": 1, "tags": [{"name": "x"}], "data": {"items": RECORDS}},
    "json by id": {"a": RECORDS[0], "b": RECORDS[1]},
    "json by column": {"question": ["Café?", "Why?"], "answer": ["007", "NA"]},
    "json by column and row": {"question": {"0": "Café?", "1": "Why?"}, "answer": {"0": "007", "1": "NA"}},
    "json split": {"columns": KNOWN, "data": [["Café?", "007"], ["Why?", "NA"]]},
    "json lines": "\r\n\r\n".join(map(json.dumps, RECORDS)),
    "json lines indented": "\n".join(json.dumps(record, indent=1) for record in RECORDS),
    "json keys restyled": [RECORDS[0], {"Answer": "NA", "Question ": "Why?"}],
    "workbook": workbook(
        [["Read me"]], [["Quiz"], [], [None, *KNOWN], [None, "Café?", "007"], [1, "Why?", "NA"]]
    ),
}


@pytest.mark.parametrize("form", SAVED)
def test_every_way_of_saving_gives_the_same_rows(form):
    assert records_of(SAVED[form]) == RECORDS


def test_rows_are_numbered_as_a_spreadsheet_shows_them():
    table = table_of('Quiz\n\nquestion,answer\n"two\nlines",1\n\nQ,2\n')
    assert [row.place for row in table.rows()] == ["row 4", "row 6"]


def test_long_cells_unquoted_tabs_and_exact_json_numbers():
    assert records_of(f"question,answer\n{'x' * 300_000},1")[0]["question"] == "x" * 300_000
    assert records_of('question\tanswer\n"Go" means?\tleave')[0]["question"] == '"Go" means?'
    assert records_of('[{"question": "\\ud83d", "answer": 1.50}]') == [
        {"question": "\ufffd", "answer": "1.50"}
    ]


def test_a_key_of_the_last_record_is_a_column():
    assert table_of([*RECORDS * 50, {"model": "m"}]).find("model") == "model"


def test_assumptions_are_noted():
    assert "Windows-1252" in table_of(CLEAN.encode("cp1252")).notes[0]
    assert "Only the sheet" in table_of(workbook([KNOWN, ("a", "b")], [KNOWN, ("c", "d")])).notes[0]


@pytest.mark.parametrize(
    ("value", "style", "shown"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (1945.0, "General", "1945"),
        (7, "000", "007"),
        (0.85, "0%", "85%"),
        (True, "General", "TRUE"),
        (datetime(1969, 7, 20), "mm-dd-yy", "1969-07-20"),
        (datetime(2008, 1, 1), "mmm-yy", "January 2008"),
        (datetime(2024, 7, 4), "d-mmm", "4 July"),
    ],
)
def test_excel_cells_become_the_text_that_was_meant(value, style, shown):
    assert records_of(workbook([KNOWN, ["Q", value]], style=style))[0]["answer"] == shown


def zipped(content):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", content)
    return stream.getvalue()


FAULTS = {
    "row 4: it has 3 cells where 2": CLEAN + "a,b,c",
    "row 4: it has 1 cell where 2": CLEAN + "a",
    "row 2: it has 3 cells": "question,answer,,\na,b,c",
    "row 4: a quote is not closed": CLEAN + '"a,b\nc,d\n',
    "row 2: a quote is not closed": 'question\tanswer\n"a\tb\n"c"\td\n',
    "row 1: a quote is not closed": '"question,answer\na,b\n',
    "row 1: the column 'Answer' appears twice": "question,answer,Answer\na,b,c",
    "unclear which": "question,answer (en),answer (fr)\na,b,c",
    "is empty": " \n\u200b\n",
    "empty. Add at least one record": [],
    "line 2: it is not valid JSON": '{"question": 1}\n{"question": \n{"question": 3}',
    "the key 'a' appears twice": '[{"a": 1, "a": 2}]',
    "record 3: it is not an object": [*RECORDS, 5],
    "'train' and 'test'": {"train": RECORDS, "test": RECORDS},
    "nested more than 64": '[{"a": ' + "[" * 70 + "]" * 70 + "}]",
    "levels deep": "[" * 100_000,
    "old or password-protected Excel": b"\xd0\xcf\x11\xe0rest",
    "not a text file": b"\x89PNG\r\n\x1a\n\0\0\0\r",
    "damaged": workbook([KNOWN])[:-40],
    "unpacks to 20 MB": zipped(bytes(20 * 2**20)),
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_fault_is_named(message):
    with pytest.raises(InputError, match=message):
        records_of(FAULTS[message])


def test_a_file_beyond_the_size_limit_is_refused_unread():
    with Path("huge.csv").open("wb") as file:
        file.truncate(2**30)
    with pytest.raises(InputError, match="limit of 512 MB"):
        read_table(Path("huge.csv"))


def test_numbers():
    readings = {
        "0,85": 0.85,
        " .85": 0.85,
        "85 %": 0.85,
        "0,850": 0.85,
        "8.5E-1": 0.85,
        "−2": -2,
        "８５％": 0.85,
        "1.250": 1.25,
    }
    readings |= {
        "1,234.5": 1234.5,
        "1.234,5": 1234.5,
        "1 234": 1234,
        "1,234,567": 1234567,
        "": None,
        "NaN": None,
    }
    assert {text: parse_number(text) for text in readings} == readings
    assert parse_number("1,000", at_most=100) == 1


@pytest.mark.parametrize("text", ["inf", "1e999", "1_0", "1,2,3", "0x1F", "high", "%"])
def test_other_text_is_not_a_number(text):
    with pytest.raises(InputError, match="not a number"):
        parse_number(text)


def test_booleans():
    readings = {"TRUE": True, "1.0": True, "Yes": True, "FALSCH": False, "0": False, "n/a": None}
    assert {text: parse_boolean(text) for text in readings} == readings


def test_a_bad_cell_is_named_with_its_row_and_column():
    (row,) = table_of("question;answer\n1,250;0.5").rows()
    with pytest.raises(InputError, match=r"row 2: in the column 'question', '1,250' could be 1\.250 or 1250"):
        row.numeric("question")
    with pytest.raises(InputError, match=r"row 2: in the column 'answer', '0\.5' is neither"):
        row.boolean("answer")


def test_a_row_of_totals_does_not_set_the_scale_of_a_log():
    table = table_of("item,confidence,correct\na,0.9,1\nb,0.8,0\nTotal,1.7,\n")
    with pytest.raises(InputError, match=r"row 4: the confidence is 1\.7, outside 0 to 1"):
        read_log(table, {}, None)


CELL = st.text('ab é€,;|\t"\n', min_size=1, max_size=8).map(str.strip).filter(bool)


@given(
    st.lists(st.tuples(CELL, CELL), min_size=1, max_size=5),
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_what_a_spreadsheet_writes_is_read_back(rows, delimiter, encoding):
    csv.writer(stream := io.StringIO(), delimiter=delimiter).writerows([KNOWN, *rows])
    assert [tuple(record.values()) for record in records_of(stream.getvalue().encode(encoding))] == rows


@given(st.binary(max_size=60) | st.text('[]{}",:;\n\ta1', max_size=30))
def test_any_content_gives_rows_or_an_input_error(content):
    with suppress(InputError):
        numbers = [row.number for row in table_of(content).rows()]
        assert numbers == sorted(numbers)
