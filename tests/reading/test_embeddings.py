import sys

import numpy as np
import pytest

from moored.errors import InputError
from moored.reading import embeddings
from moored.reading.grading import grade


@pytest.mark.real_model
def test_similarity_is_the_rule_of_the_paper_with_its_known_faults():
    vectors = embeddings.embed(["1946", "1945", "a far longer text, so that the others are padded " * 99])
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert vectors[0] @ vectors[1] == pytest.approx(0.80, abs=0.01)
    assert grade("Answer: 1946", "1945", grader="similarity").correct is True
    assert grade("Answer: 1946", "1945", grader="similarity", threshold=0.9).correct is False
    assert grade("0.75", "3/4", grader="similarity").correct is False
    assert grade("Paris", "Paris", grader="similarity", threshold=1).correct is True


def test_each_text_is_encoded_once(monkeypatch):
    batches = []
    monkeypatch.setattr(embeddings, "_vectors", {})
    monkeypatch.setattr(
        embeddings, "_encode", lambda texts: batches.append(texts) or np.ones((len(texts), 384))
    )
    assert embeddings.embed(["a", "b", "a"]).shape == (3, 384)
    embeddings.embed(["b", "c"])
    assert batches == [["a", "b"], ["c"]]


def test_only_similarity_needs_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    monkeypatch.setattr(embeddings, "_vectors", {})
    embeddings._load.cache_clear()
    assert grade("It is Paris.", "Paris").correct
    with pytest.raises(InputError, match="embeddings"):
        grade("It is Paris.", "Paris", grader="similarity")
