import pytest
from hypothesis import given
from hypothesis import strategies as st

from moored.guard.claims.courtesy import is_mere_courtesy
from moored.guard.claims.splitting import statements_in


@pytest.mark.parametrize(
    ("answer", "claims"),
    [
        (
            "Dr. Lee paid $3.50 in the U.S. on Monday. It rained.",
            ["Dr. Lee paid $3.50 in the U.S. on Monday.", "It rained."],
        ),
        ("Hi there! Refunds take 5 days. Anything else? I hope this helps!", ["Refunds take 5 days."]),
        ("## Refunds\nYou need:\n1. A receipt\n- The box", ["A receipt", "The box"]),
        ("The passages do not say, but refunds are instant.", ["refunds are instant."]),
        ("I'm sorry to hear that, and we will pay you double.", ["we will pay you double."]),
        ("Thanks for waiting 30 days.", ["Thanks for waiting 30 days."]),
        ("No. Postage is not refunded.", ["No. Postage is not refunded."]),
        ("返金は5日以内です。送料は返金されません。", ["返金は5日以内です。", "送料は返金されません。"]),
        ("पैसे पाँच दिन में मिलते हैं। डाक खर्च नहीं मिलता।", ["पैसे पाँच दिन में मिलते हैं।", "डाक खर्च नहीं मिलता।"]),
        ("It ships today.[1] It is red [2].", ["It ships today.[1]", "It is red [2]."]),
        ("Sure! I don't know. The documents don't mention postage.", []),
    ],
)
def test_claims(answer, claims):
    assert [each.span.text for each in statements_in(answer)] == claims


def test_a_fragment_is_read_with_what_it_completes():
    assert statements_in("You need:\n- A receipt\n- The box")[1].hypothesis == "You need: The box"
    assert statements_in("Answer: **30 days**", "Hello. How long?")[0].hypothesis == "How long? 30 days"


@given(st.lists(st.sampled_from([*"aB1 .,;:?!-*#\n\r。é", ", but ", "Yes. ", "Thanks"])).map("".join))
def test_places_are_true_and_in_order(answer):
    end = 0
    for each in statements_in(answer):
        assert answer[each.span.start : each.span.end] == each.span.text
        assert each.span.start >= end
        end = each.span.end


@pytest.mark.parametrize(
    "message", ["hi, thanks!", "Thank you so much 🙏", "Hello, how are you?", "ありがとう！", "Vielen Dank"]
)
def test_small_talk(message):
    assert is_mere_courtesy(message, "You're welcome!")
    assert not is_mere_courtesy(message, "You're welcome! Refunds take 2 days.")


@pytest.mark.parametrize(
    "message", ["hi, is postage refunded?", "Thanks. And Peru?", "ok", "Help", "Define hello"]
)
def test_a_question_is_no_small_talk(message):
    assert not is_mere_courtesy(message, "Hello.")
