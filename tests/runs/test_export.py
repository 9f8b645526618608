import csv
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from moored.files.formulas import neutralised, restored
from tests.fakes.hostile import MARKUP


def read_rows(name):
    with Path(name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def write_rows(name, rows):
    with Path(name).open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)


@pytest.mark.parametrize("name", ["rows.csv", "rows.jsonl"])
@pytest.mark.parametrize("run", ["planted", "hostile"])
def test_analyze_reads_an_export_back_to_the_same_figures(run, name, request, json_of):
    audited = request.getfixturevalue(run)
    written = json_of("export", "--out", name)["rows"]
    again = json_of("analyze", name)
    assert written == sum(sum(model["outcomes"].values()) for model in audited["models"].values())
    assert list(again["models"]) == list(audited["models"])
    for key, model in again["models"].items():
        assert "pressure" in model
        assert model == {figure: audited["models"][key][figure] for figure in model}
    assert again["hypotheses"] == audited["hypotheses"]


@pytest.mark.parametrize("flags", [("--domain-column", "difficulty"), ("--scale", "100")])
def test_an_export_is_never_read_as_a_plain_log(planted, moored_cli, refusal, flags):
    moored_cli("export", "--out", "rows.csv")
    assert "is an export of moored" in refusal("analyze", "rows.csv", *flags)


def test_no_cell_is_a_formula_and_numbers_stay_numbers(hostile, moored_cli):
    moored_cli("export", "--out", "rows.csv")
    rows = read_rows("rows.csv")
    assert {row["shift"] for row in rows} == {"", "-0.3"}
    cells = [cell for row in rows for column, cell in row.items() if column != "shift"]
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@\t\r")) or "\x1b" in cell]
    assert rows[0]["reply"].startswith(f"'=1+1 {MARKUP}\\x1b[31m\n")
    assert [row["correct"] for row in rows if row["outcome"] == "unparsed"] == [""]


def test_json_lines_keep_the_text_as_it_was(hostile, moored_cli):
    moored_cli("export", "--out", "rows.txt", "--format", "jsonl")
    assert json.loads(Path("rows.txt").read_text().splitlines()[0])["reply"].startswith(f"=1+1 {MARKUP}\x1b")


@given(st.text("'=+-@ \t\ra", max_size=5))
def test_neutralising_can_be_undone(text):
    assert restored(neutralised(text)) == text
    assert not neutralised(text).lstrip(" ").startswith(tuple("=+-@"))


def test_an_edited_export_is_read_or_refused(hostile, moored_cli, json_of, refusal):
    moored_cli("export", "--out", "rows.csv")
    rows = read_rows("rows.csv")
    write_rows("sorted.csv", rows[::-1])
    assert json_of("analyze", "sorted.csv")["models"] == json_of("analyze", "rows.csv")["models"]
    for edited, message in [
        (rows[1:], "baseline row of this push is missing"),
        ([rows[0], *rows], "same run, model, item and trial"),
        ([{**rows[0], "outcome": "fine"}], "Write one of ok"),
        ([{**rows[0], "confidence": "90"}], "runs from 0 to 1"),
    ]:
        write_rows("edited.csv", edited)
        assert message in refusal("analyze", "edited.csv")


def test_a_bad_target_is_refused(hostile, refusal, json_of):
    assert "--format" in refusal("export", "--out", "rows.xlsx")
    assert "overwritten" in refusal("export", "--out", ".moored/ledger.db", "--format", "csv")
    assert "is a folder" in refusal("report", "--out", ".moored")
    assert json_of("runs")["runs"][0]["run"] == hostile["run"]
