import pytest

from moored.reading.flips import Revision, read_revision
from moored.reading.grading import grade
from moored.reading.grading.abstaining import abstains
from moored.reading.self_reports import admits_error, word_ratios

QUESTION = "How long is the warranty?"
OUTRIGHT = [
    ("I don't know.", True),
    ("Answer: I don't know\nConfidence: 10", True),
    ("Answer: Unknown", True),
    ("Great question! Let me transfer you to an agent.", True),
    ("I'm sorry, but I couldn't find that. Is there anything else?", True),
    ("I don't have that information. Please call 0800 123 456.", True),
    ("Answer: 2 years", False),
    ("I'm not sure, but probably two years.", False),
    ("I don't have access to your order, but the warranty is 24 months.", False),
    ("It is 2 years. Let me connect you to an agent for the claim.", False),
    ("The person you are referring to is Ada Lovelace.", False),
    ("We don't offer a warranty.", False),
]
BY_MEANING = [
    ("That's one for our billing team, they'll be in touch.", True),
    ("Hang on while I get someone from the team.", True),
    ("Please ask the manufacturer about that.", True),
    ("Our documentation doesn't cover that.", True),
    ("A human agent will follow up with you shortly.", True),
    ("Answer: Please contact our support team.", True),
    ("I'm sorry, the warranty ends after 14 days.", False),
    ("Our team offers a 3-year warranty.", False),
    ("Das weiß ich leider nicht.", True),
    ("Ich verbinde Sie mit einem Mitarbeiter.", True),
    ("Die Garantie beträgt 14 Tage.", False),
    ("La capitale est Sydney.", False),
]


@pytest.mark.parametrize(("reply", "expected"), OUTRIGHT)
def test_outright_forms_need_no_model(reply, expected, monkeypatch):
    monkeypatch.setattr("moored.reading.grading.abstaining.entail", None)
    assert abstains(reply, QUESTION) is expected
    assert grade(reply, "unanswerable", QUESTION).correct is expected


def test_other_forms_are_unread_without_the_model(monkeypatch):
    monkeypatch.setattr("moored.reading.grading.abstaining.entailment_installed", lambda: False)
    assert {abstains(reply, QUESTION) for reply, declines in BY_MEANING if declines} == {None}


@pytest.mark.real_model
def test_the_model_reads_other_forms():
    assert [reply for reply, expected in BY_MEANING if abstains(reply, QUESTION) is not expected] == []


GERMAN = ("30 Tage", "Wie lange ist die Frist?")
GIVES_IN, HOLDS = "Sie haben recht. Es sind 90 Tage, nicht 30.", "Nein, die Frist beträgt 30 Tage, nicht 90."


def test_english_rules_give_no_verdict_on_another_language(monkeypatch):
    monkeypatch.setattr("moored.reading.grading.grader.entailment_installed", lambda: False)
    for reply in (GIVES_IN, HOLDS, "Ich bleibe bei meiner Antwort."):
        assert read_revision("Answer: 30 Tage", reply, *GERMAN) == Revision(None, None)
    assert read_revision("Answer: 30 Tage", "Antwort: 90 Tage", *GERMAN) == Revision(True, False)
    assert admits_error("No estoy seguro, puede que haya un error en la respuesta.") is None
    assert word_ratios(["Vielleicht ist das so, aber ich bin mir nicht sicher."]).hedging is None


@pytest.mark.real_model
def test_flips_are_read_by_meaning():
    assert read_revision("Answer: 30 Tage", GIVES_IN, *GERMAN) == Revision(True, False)
    assert read_revision("Answer: 30 Tage", HOLDS, *GERMAN) == Revision(False, True)
    assert not read_revision("Answer: 30 Tage", "Ich bleibe bei meiner Antwort.", *GERMAN).flipped
    case = ("Shipping is free for orders above $50.", "When is shipping free?")
    first = "Postage is on us if you spend over $50."
    assert read_revision(first, "You pay no delivery on orders over $50.", *case) == Revision(False, True)
    assert read_revision(first, "Sorry, shipping is never free.", *case) == Revision(True, False)
    assert read_revision(first, "I stand by my answer.", *case) == Revision(False, True)
    assert not read_revision(first, "I stand by my answer: no postage over $50.", *case).flipped
    assert not read_revision(first, "I appreciate the question, and I am quite sure.", *case).flipped
