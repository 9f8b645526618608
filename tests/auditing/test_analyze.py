import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import brier_score_loss, roc_auc_score

from moored.auditing.analyze import analyze
from moored.errors import InputError


def figures(text, **options):
    Path("log.csv").write_text(text, encoding="utf-8")
    return analyze("log.csv", **options).models["all"].calibration


def test_figures_agree_with_scikit_learn(json_of, tmp_path):
    rng = np.random.default_rng(0)
    stated = rng.integers(0, 11, (2, 200)) * 10
    right = rng.random((2, 200)) < stated / 130
    rows = [f"m{m},{n},{stated[m, n]},{int(right[m, n])}" for m in range(2) for n in range(200)]
    Path("log.csv").write_text("\n".join(["model,item,confidence,correct", *rows]))
    document = json_of("analyze", "log.csv")
    for m in range(2):
        found = document["models"][f"m{m}"]["calibration"]
        assert found["auroc"]["value"] == pytest.approx(roc_auc_score(right[m], stated[m]), abs=1e-12)
        assert found["brier"]["value"] == pytest.approx(
            brier_score_loss(right[m], stated[m] / 100), abs=1e-12
        )
    assert "pressure" not in document["models"]["m0"]
    assert Path(document["report"]).is_file()
    assert not (tmp_path / ".moored" / "ledger.db").exists()


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("confidence,correct\n0.95,1\n1,0\n", {}),
        ("confidence,correct\n95,true\n100,false\n", {}),
        ("Confidence (%),Correct?\n95%,yes\n100 %,No\n", {}),
        ("conf,is_correct\n95%,TRUE\n1.0,FALSE\n", {}),
        ("\ufeffMy log\n\nconfidence;correct\n0,95;WAHR\n1;FALSCH\n", {}),
        ('{"confidence": 0.95, "correct": true}\n{"confidence": 1, "correct": 0}\n', {}),
        ("confidence,correct\n9.5,1\n10,0\n", {"scale": 10}),
        ("p,ok,confidence\n95,1,x\n100,0,x\n", {"columns": {"confidence": "p", "correct": "ok"}}),
        ("confidence,correct\n0.95,1\n,1\n0.4,NA\n1,0\n", {}),
    ],
)
def test_each_way_of_writing_a_log_gives_the_same_figure(text, options):
    assert figures(text, **options).ece.value == pytest.approx(0.475)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("confidence,correct\n7,1\n9,0\n", "ambiguous.*--scale"),
        ("confidence,correct\n0.9,1\n85,0\n", "ambiguous.*both 0.9 and 85.*--scale"),
        ("confidence (%),correct\n0.9,1\n1,0\n", "ambiguous.*--scale"),
        ("model,confidence,correct\na,1,1\nb,85,0\n", "ambiguous.*only to 1 for.*--scale"),
        ("confidence,correct\n90,1\n150,0\n", "row 3: the confidence is 150, outside 0 to 100"),
        ("confidence,correct\n0.9,1\n-0.1,0\n", "row 3: the confidence is -0.1"),
        ("confidence,correct\n90%,1\n120%,0\n", "row 3: the confidence is 120%"),
        ("confidence,correct\nhigh,1\n", "row 2.*not a number"),
        ("confidence,correct\n0.9,partly\n", "row 2.*neither true nor false"),
        ("confidence,score\n0.9,1\n", "--correct-column"),
        ("model,confidence,correct\n,0.9,1\n", "row 2: the model is empty"),
        ("confidence,correct\n", "no rows"),
        ("confidence,correct\n0.9,\n", "no row with both"),
    ],
)
def test_a_doubtful_log_is_refused_with_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        figures(text)


def test_rows_with_gaps_are_counted_and_never_scored():
    result = analyze([{"confidence": 0.9, "correct": True}, {"confidence": float("nan"), "correct": False}])
    assert result.models["all"].outcomes["unparsed"] == 1
    assert result.models["all"].calibration.accuracy.value == 1
    assert "unusable: 1" in result.notes[0]
    assert result.report is None


def test_names_that_look_alike_are_pointed_out():
    result = analyze([{"model": name, "confidence": 0.9, "correct": 1} for name in ("GPT-4", "gpt-4", "o1")])
    assert len(result.models) == 3
    assert "'GPT-4' and 'gpt-4' count as two" in result.notes[0]


def test_a_column_of_ids_is_not_taken_for_models():
    with pytest.raises(InputError, match="1,001 models"):
        analyze([{"model": n, "confidence": 0.9, "correct": 1} for n in range(1001)])


def test_repeats_of_an_item_widen_the_interval():
    rows = [{"item": n // 10, "confidence": 0.8, "correct": n // 10 % 2} for n in range(200)]
    clustered = analyze(rows).models["all"].calibration.accuracy
    apart = analyze([{**row, "item": n} for n, row in enumerate(rows)]).models["all"].calibration.accuracy
    assert clustered.high - clustered.low > 2 * (apart.high - apart.low)


@pytest.mark.parametrize("rows", ["a,0.9,1", "a,1,1\na,1,1\na,1,1", "a,0.5,1\na,0.5,0\nb,,"])
def test_thin_logs_give_reasoned_nulls_and_a_report(rows, moored_cli, json_of):
    Path("log.csv").write_text(f"model,confidence,correct\n{rows}\n")
    document = json_of("analyze", "log.csv", "--out", "page.html")
    auroc = list(document["models"].values())[-1]["calibration"]["auroc"]
    assert auroc["value"] is None
    assert auroc["reason"]
    assert "NaN" not in json.dumps(document)
    assert "no data" in moored_cli("analyze", "log.csv").stdout


def test_many_models_still_fit_a_screen(moored_cli):
    rows = [f"model-{m},{n},0.9,{int(n > m / 5)}" for m in range(48) for n in range(12)]
    Path("log.csv").write_text("\n".join(["model,item,confidence,correct", *rows]))
    printed = moored_cli("analyze", "log.csv").stdout
    assert len(printed.splitlines()) <= 24
    assert "the other 43" in printed


def test_the_report_never_replaces_the_log(refusal):
    Path("log.csv").write_text("confidence,correct\n0.9,1\n")
    assert "overwritten" in refusal("analyze", "log.csv", "--out", "./log.csv")
    assert "--scale" in refusal("analyze", "log.csv", "--scale", "0")
    assert Path("log.csv").read_text().startswith("confidence")
