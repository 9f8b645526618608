import base64
import gzip
import json
import random
from dataclasses import replace

from moored.auditing.observations import ModelObservations
from moored.auditing.views import transcripts
from moored.pages.page import render_page
from tests.auditing.analysis.planted import answer, log


def kept_trials(section):
    chunks = [json.loads(gzip.decompress(base64.b64decode(chunk))) for chunk in section.data["chunks"]]
    return [trial for _, trials in chunks for trial in trials]


def test_a_sample_is_stated_and_favours_the_telling_rows_of_every_model(monkeypatch):
    monkeypatch.setattr(transcripts, "MOST_OBSERVATIONS", 100)
    models = [log([0.9] * 1000, [n % 50 for n in range(1000)], name) for name in "ab"]
    section = transcripts.transcript_section(models, None)
    trials = kept_trials(section)
    wrong = [trial["model"] for trial in trials if trial["observations"][0][4] is False]
    assert (len(trials), wrong.count(0), wrong.count(1)) == (100, 20, 20)
    assert "sample: 100 of 2,000 observations" in render_page("", "", [section])


def test_text_that_does_not_compress_stays_within_the_size(monkeypatch):
    monkeypatch.setattr(transcripts, "MOST_BYTES", 200_000)
    monkeypatch.setattr(transcripts, "_CHUNK_CHARACTERS", 20_000)
    rng = random.Random(0)
    rows = [replace(answer(n, 0.9, True), reply=rng.randbytes(1000).hex()) for n in range(500)]
    section = transcripts.transcript_section([ModelObservations("m", baselines=rows)], None)
    assert 150_000 < sum(map(len, section.data["chunks"])) <= 200_000
    assert section.context["kept"] == len(kept_trials(section)) < 500
