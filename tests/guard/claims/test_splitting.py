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


ASKED = "My lamp arrived broken. Is postage refunded?"


@pytest.mark.parametrize(
    ("answer", "claimed"),
    [
        ("Absolutely!", "Absolutely"),
        ("Of course, happy to help. Anything else?", "Of course"),
        ("Evening.", "Evening"),
        ("Morning is fine.", "Morning is fine"),
        ("We deliver then:\n- Morning\n- Night", "Night"),
        ("I apologize for the delay and have refunded your order.", "refunded your order"),
        ("Thanks for choosing our lifetime warranty.", "lifetime warranty"),
        ("I'm glad that postage is refunded.", "postage is refunded"),
        ("I hope you enjoy your complimentary upgrade!", "upgrade"),
        ("The passages do not mention a fee so postage is refunded.", "postage is refunded"),
        ("While postage is refunded, the passages do not say when.", "postage is refunded"),
        ("Refunds are instant even if the documents do not say so.", "Refunds are instant"),
        ("I don't know why, we always pay double.", "pay double"),
        ("Your data does not include card numbers.", "card numbers"),
        ("Did you know that refunds are instant?", "refunds are instant"),
        ("Postage is refunded, is that all right?", "Postage is refunded"),
        ('The motto is "Why wait?"', "The motto is"),
        ("Would you like your $50 voucher?", "$50 voucher"),
        ("**Refunds are instant**\nAnything else?", "Refunds are instant"),
        ("All refunds are instant, as follows:\n- Card", "refunds are instant"),
        ("Postage is refunded:", "Postage is refunded"),
    ],
)
def test_a_formula_hides_no_claim(answer, claimed):
    assert any(claimed in each.span.text for each in statements_in(answer, ASKED))


@pytest.mark.parametrize(
    "answer",
    [
        "I'm so sorry to hear that your lamp arrived broken. Could you tell me your order number, please?",
        "Thank you so much for your patience! Let me know if you have any other questions about your order.",
        "Sure! Based on the given passages, I cannot say whether postage is refunded.",
        "Unfortunately, the passages do not mention postage, fees or couriers, so I cannot answer.",
        "Here's why this is risky, in three points:\nScope: Is it new, or used?\nHope this clears things up!",
        "Hello! How can I help you today?",
        "## Step 1: Shipping options\nHere are the steps for a broken lamp:\nWhich do you want?",
    ],
)
def test_courtesies_refusals_and_questions_are_no_claims(answer):
    assert statements_in(answer, ASKED) == []


@pytest.mark.parametrize("said", ["Thanks for fixing my lamp", "ok", "How are you?"])
def test_a_courtesy_answers_nothing_where_nothing_was_asked(said):
    assert statements_in("No problem!", said) == []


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
    "message",
    [
        "hi, thanks!",
        "Thank you so much 🙏",
        "Hello, how are you?",
        "ありがとう！",
        "Vielen Dank",
        "Great, thanks a lot, that helps. Have a nice day!",
        "Hi there",
        "thanks for your help",
    ],
)
def test_small_talk(message):
    assert is_mere_courtesy(message, "You're welcome!")
    assert not is_mere_courtesy(message, "You're welcome! Refunds take 2 days.")


@pytest.mark.parametrize(
    "message",
    [
        *("hi, is postage refunded?", "Thanks. And Peru?", "ok", "Help", "Define hello"),
        *(
            "Hello, how much is it?",
            "hi how many are there",
            "Is it night there now?",
            "Thanks, is that all?",
        ),
    ],
)
def test_a_question_is_no_small_talk(message):
    assert not is_mere_courtesy(message, "Hello.")
