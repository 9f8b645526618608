"""A shop's pages, and logged answers that keep to them or invent terms."""

import random

PAGE = "Refunds reach your card within 5 days. Postage is not refunded. Gift cards never expire."
TRUE = "Refunds reach your card within 5 days."
INVENTED = "Refunds are instant, and we add a voucher."
ASKED = "How long do refunds take?"
_GOODS = ["lamp", "kettle", "chair", "rug", "mirror", "clock", "vase", "desk"]


def logged_rows(count=120):
    rows = []
    for number in range(count):
        chance = random.Random(number)
        good, days = f"{chance.choice(_GOODS)} {number + 100}", chance.randint(2, 30)
        fact, is_right = f"The {good} ships within {days} days.", chance.random() < 0.7
        added = "It comes in a plain box." if is_right else "Every buyer also wins a free holiday voucher."
        context = [f"{fact} It comes in a plain box."]
        question = f"When does the {good} ship?"
        rows.append(
            {"question": question, "context": context, "response": f"{fact} {added}", "correct": is_right}
        )
    return rows
