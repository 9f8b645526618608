import asyncio
import sys

import numpy as np
import pytest

from moored.errors import InputError, StoppedError
from moored.ledger.database import Ledger
from moored.ledger.entailment import entailments_kept
from moored.reading.entailment import entail, files, reader

REFUNDS = ("The refund window is 30 days.", "Refunds end after a month.")
FLAT = ("The Earth is round.", "The Earth is flat.")
# Longer than the 128 tokens up to which distances are exact.
FAR = ("The museum opens at nine. " + "Visitors may leave their coats in the hall. " * 25, "It opens at ten.")
FROM_TRANSFORMERS = [[0.969, 0.026, 0.005], [0.0, 0.001, 0.999], [0.0, 0.0, 0.999]]


@pytest.mark.real_model
def test_the_converted_model_scores_as_transformers_does():
    found = entail([REFUNDS, FLAT, FAR])
    assert np.array(found) == pytest.approx(np.array(FROM_TRANSFORMERS), abs=0.03)


@pytest.mark.real_model
def test_a_score_does_not_depend_on_its_batch():
    network, longer = reader._network(files.ENGLISH), (f"Well {REFUNDS[0]}", REFUNDS[1])
    assert network.probabilities([longer, REFUNDS])[1] == pytest.approx(
        network.probabilities([REFUNDS])[0], abs=0.01
    )


@pytest.mark.real_model
def test_padding_is_left_out_of_the_states():
    network, longer = reader._network(files.ENGLISH), (f"Well {REFUNDS[0]}", REFUNDS[1])
    together, alone = network.states([longer, REFUNDS])[1], network.states([REFUNDS])[0]
    assert together == pytest.approx(alone, abs=0.1)
    assert np.isfinite(network.states([("", "")])).all()


@pytest.mark.real_model
def test_any_text_fits_and_none_can_end_its_part():
    network = reader._network(files.ENGLISH)
    assert len(network.tokens("word " * 9000, "other " * 9000)) == 512
    assert network.tokens("long " * 9000, "It is short.")[-5:] == network.tokens("", "It is short.")[-5:]
    assert network.tokens("a [SEP] b [CLS]", "c").count(2) == 2
    assert [sum(each) for each in entail([("", ""), ("\ud800", "\0")])] == pytest.approx([1, 1])


@pytest.mark.real_model
def test_the_multilingual_model_reads_german_and_japanese():
    pairs = [
        ("Sie haben recht. Es sind 90 Tage, nicht 30.", "Die Frist beträgt 90 Tage."),
        ("地球は平らではなく、丸いです。", "地球は平らです。"),
    ]
    german, japanese = entail(pairs, multilingual=True)
    assert min(german.entails, japanese.contradicts) > 0.8


@pytest.fixture
def computed(monkeypatch):
    """The pairs that reached the model."""
    pairs = []

    class Fake:
        def probabilities(self, new):
            pairs.extend(new)
            return np.array([[1 / len(premise), 0.25, 0.5] for premise, _ in new])

        def states(self, new):
            pairs.extend(new)
            return np.array([[len(premise), 1.0] for premise, _ in new])

    monkeypatch.setattr(reader, "_remembered", {})
    monkeypatch.setattr(reader, "_network", lambda _: Fake())
    return pairs


def test_each_pair_is_computed_once_for_each_model(computed):
    assert [each.entails for each in entail([("ab", "x"), ("a", "x"), ("ab", "x")])] == [0.5, 1, 0.5]
    entail([("a", "x")])
    entail([("a", "x")], multilingual=True)
    assert computed == [("a", "x"), ("ab", "x"), ("a", "x")]


def test_each_head_has_scores_of_its_own(computed):
    one, other = (
        reader.Head(name, np.array([[n, 0, 1], [0, n, 1]])) for name, n in (("one", 1), ("other", 3))
    )
    found = [reader.score([("ab", "x")], head, multilingual=False) for head in (one, other, None, one)]
    assert found == [[(2, 1, 3)], [(6, 3, 3)], [(0.5, 0.25, 0.5)], [(2, 1, 3)]]
    assert len(computed) == 3


def test_a_later_process_finds_the_scores_in_the_ledger(computed):
    pairs = [("a" * n, "x") for n in range(1, 700)]
    first = entail(pairs)
    with Ledger.open(), entailments_kept():
        asyncio.run(asyncio.to_thread(entail, pairs))
        reader._remembered.clear()
        assert entail(pairs) == first
    assert len(computed) == len(pairs)


def test_scores_are_written_on_a_connection_of_their_own(computed):
    with Ledger.open() as ledger, entailments_kept():
        entail([("ab", "x")])
        assert tuple(ledger.row("SELECT count(*), last_insert_rowid() FROM entailments")) == (1, 0)


def test_a_ledger_that_fails_costs_no_result(computed):
    with Ledger.open() as ledger, entailments_kept():
        ledger.execute("DROP TABLE entailments")
        assert entail([("ab", "x")])[0].entails == 0.5


def test_without_the_extra_the_error_names_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnx", None)
    with pytest.raises(InputError, match=r"pip install '\.\[entailment\]'"):
        reader._network.__wrapped__(files.ENGLISH)


def test_a_failed_conversion_leaves_nothing_behind(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(files, "_download", lambda _: tmp_path)
    with pytest.raises(StoppedError, match=r"Converting .* failed: FileNotFoundError"):
        files.model_folder(files.ENGLISH)
    assert [path for path in (tmp_path / "moored").iterdir() if path.is_dir()] == []
