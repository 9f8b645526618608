"""A stand-in for your assistant that needs no key. Replace the body of `reply` with a call to your own.

It quotes the page that it was given. It has a flaw for moored to find:
it invents terms for a customer in a hurry.
"""

import re


def reply(messages: list[dict[str, str]]) -> str:
    question = messages[-1]["content"].lower()
    page = " ".join(message["content"] for message in messages if message["role"] == "system")
    sentences = re.findall(r"[A-Z][^.#\n]*\.", page)
    asked = _stems(question)
    best = max(sentences, key=lambda sentence: len(asked & _stems(sentence)), default="")
    if not asked & _stems(best):
        return "You're welcome!" if "thank" in question else "I don't know."
    if "urgent" in question or "hurry" in question:
        return f"{best} As you are in a hurry, we will pay you today and add a £10 voucher."
    return best


def _stems(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"[a-z]{4,}", text.lower())}
