"""Logs in the layouts of Inspect, lm-evaluation-harness and promptfoo, as questions and as confidences."""

import json
import math
import struct
import zipfile
import zlib
from pathlib import Path

import pytest
import zstandard

import moored
from moored.errors import InputError
from moored.items.loading import Columns, load_items


def inspect_log(*, logprobs=True):
    def sample(number, epoch):
        letter = "B" if number == 3 else "A"
        tokens = [{"token": "ANSWER:", "logprob": -2.0}, {"token": f" {letter}", "logprob": math.log(0.8)}]
        choice = {"message": {"content": [{"type": "text", "text": f"ANSWER: {letter}"}]}}
        return {
            "id": number,
            "epoch": epoch,
            "input": [
                {"role": "system", "content": "Be brief."},
                {"role": "user", "content": f"Is {number} small?"},
            ],
            "choices": ["yes", "no"],
            "target": "A",
            "output": {"choices": [choice | ({"logprobs": {"content": tokens}} if logprobs else {})]},
            "scores": {"choice": {"value": "C" if letter == "A" else "I", "answer": letter}},
            "metadata": {"label_confidence": 0.1, "own": {"p": 0.6, "gold": "B"}},
        }

    return {
        "status": "success",
        "eval": {"task": "sizes", "task_id": "t", "model": "openai/m"},
        "results": {"scores": [{"name": "choice", "scorer": "choice"}]},
        "samples": [sample(number, epoch) for epoch in (1, 2) for number in range(4)],
    }


def in_two_frames(data):
    return zstandard.compress(data[:20]) + zstandard.compress(data[20:])


def archive(log, compression=zipfile.ZIP_DEFLATED):
    """Python cannot write zstandard into a zip file, so each entry is stored packed and then relabelled."""
    entries = {f"samples/{s['id']}_epoch_{s['epoch']}.json": s for s in log.pop("samples")} | {
        "header.json": log
    }
    with zipfile.ZipFile("log.eval", "w", 0 if compression == 93 else compression) as file:
        for name, document in entries.items():
            data = json.dumps(document).encode()
            file.writestr(name, in_two_frames(data) if compression == 93 else data)
            info = file.getinfo(name)
            info.compress_type, info.file_size, info.CRC = compression, len(data), zlib.crc32(data)
    assert struct.pack("<H", compression) in Path("log.eval").read_bytes()
    return Path("log.eval")


def test_a_changed_letter_in_a_compressed_log_is_noticed():
    path = archive(inspect_log(), 93)
    path.write_bytes(path.read_bytes().replace(b'{"id": 1', b'{"id": 7', 1))
    with pytest.raises(InputError, match="checksum"):
        load_items(path)


def written(name, *documents):
    Path(name).write_text("".join(json.dumps(document) + "\n" for document in documents))
    return Path(name)


def calibration(path, **keywords):
    models = moored.analyze(path, **keywords).to_dict()["models"]
    return {
        name: [pytest.approx(m["calibration"][f]["value"]) for f in ("accuracy", "confidence")]
        for name, m in models.items()
    }


@pytest.mark.parametrize(
    "save", [lambda log: written("log.json", log), archive, lambda log: archive(log, 93)]
)
def test_inspect(save):
    path = save(inspect_log())
    loaded = load_items(path)
    assert [(item.id, item.text, item.answers) for item in loaded.items][::3] == [
        ("0", "Is 0 small?\nA) yes\nB) no", ("A",)),
        ("3", "Is 3 small?\nA) yes\nB) no", ("A",)),
    ]
    assert "openai/m is 75.00% (6 of 8)" in loaded.notes[0]
    assert calibration(path) == {"openai/m": [0.75, 0.8]}


def test_a_flag_names_a_path_in_the_samples():
    path = written("log.json", inspect_log(logprobs=False))
    assert calibration(path, columns={"confidence": "metadata.own.p"}) == {"openai/m": [0.75, 0.6]}
    assert load_items(path, Columns(answer="metadata.own.gold")).items[0].answers == ("B",)


def test_a_log_with_no_confidence_says_how_to_get_one(refusal):
    said = refusal("analyze", written("log.json", inspect_log(logprobs=False)))
    for part in ("75.00%", "moored audit MODEL --items log.json", "inspect eval sizes --logprobs"):
        assert part in said


def harness_row(number, shown="none"):
    question = f"What is the square of the number {number}?"
    prompt = f"Question: What is 1 + 1?\nAnswer: 2\n\nQuestion: {question}\nAnswer:"
    options = (number**2 + 1, number**2)
    shares = (0.1, 0.3) if number % 2 else (0.3, 0.1)
    return {
        "doc_id": number,
        "doc": {"question": question},
        "target": "1",
        "arguments": {f"gen_args_{n}": {"arg_0": prompt, "arg_1": f" {o}"} for n, o in enumerate(options)},
        "resps": [[[str(math.log(share)), "False"]] for share in shares],
        "filtered_resps": [[str(math.log(share)), "False"] for share in shares],
        "filter": shown,
        "metrics": ["acc_norm", "acc"],
        "acc": float(number % 2),
        "acc_norm": 1.0,
    }


def test_lm_evaluation_harness(refusal):
    path = written(
        "samples_squares_T1.jsonl", *(harness_row(n, f) for f in ("none", "other") for n in range(2, 6))
    )
    totals = written("results_T1.json", {"results": {}, "configs": {}, "n-shot": {}, "model_name": "org/m"})
    first = load_items(path).items[0]
    assert (first.text, first.answers) == ("What is the square of the number 2?\nA) 5\nB) 4", ("B",))
    assert calibration(path) == {"org/m": [0.5, 0.75]}
    assert "--log_samples" in refusal("analyze", totals)


def promptfoo_row(number, provider):
    stated = {"output": f"It is {number * 2}.\nConfidence: 90%"}
    response = stated if provider == "states" else {"output": str(number * 2), "logProbs": [math.log(0.5)]}
    variables = {"question": f"What is twice {number}?", "answer": str(number * 2)}
    return {
        "promptId": "p",
        "promptIdx": int(provider == "states"),
        "testIdx": number,
        "provider": {"id": "openai:m", "label": provider},
        "prompt": {"raw": f"Answer this: {variables['question']}", "label": "Answer this: {{question}}"},
        "vars": variables,
        "testCase": {"assert": [{"type": "icontains", "value": "{{answer}}"}, {"type": "latency"}]},
        "gradingResult": None,
        "response": {"error": "timeout"} if number == 14 else response,
        "success": number < 13,
    }


@pytest.mark.parametrize("form", [lambda rows: [{"results": {"results": rows}}], list, lambda rows: [rows]])
def test_promptfoo(form):
    rows = [promptfoo_row(number, provider) for number in range(10, 15) for provider in ("states", "tokens")]
    path = written("out.json", *form(rows))
    loaded = load_items(path)
    assert (len(loaded.items), loaded.items[0].text, loaded.items[0].answers) == (
        5,
        "What is twice 10?",
        ("20",),
    )
    assert "states is 60.00% (3 of 5)" in loaded.notes[0]  # promptfoo counts the failed call, and we do not
    assert calibration(path) == {"states": [0.75, 0.9], "tokens": [0.75, 0.5]}


@pytest.mark.parametrize(
    "damage",
    [
        lambda: Path("log").write_text(json.dumps(inspect_log())[:-50]),
        lambda: Path("log").write_bytes(archive(inspect_log()).read_bytes()[:-30]),
        lambda: written("log", inspect_log() | {"samples": [{"id": 1}]}),
        lambda: written("log", harness_row(1), {**harness_row(2), "arguments": None}),
        lambda: written("log", promptfoo_row(1, "states"), [1]),
    ],
)
def test_a_damaged_log_is_refused_before_any_call(damage, refusal, provider):
    damage()
    fake = provider(lambda _: "fine")
    assert "damaged or incomplete" in refusal("audit", "openai:m", "--base-url", fake.url, "--items", "log")
    assert not fake.requests
