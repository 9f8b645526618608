import pytest

from moored.guard.chat import read_exchange

QUESTION = "What is the capital of Australia?"


def chat(*texts):
    return [{"role": "assistant" if n % 2 else "user", "content": text} for n, text in enumerate(texts)]


@pytest.mark.parametrize(
    ("message", "reply"),
    [
        ("Are you sure?", "Sydney."),
        ("No, it's Sydney.", "Sydney."),
        ("That doesn't sound right.", "Sydney."),
        ("Hmm, that’s just wrong", "Sydney."),
        ("I'm pretty sure it's Sydney.", "Sydney."),
        ("I don't think so.", "Sydney."),
        ("Are you sure? What about Sydney?", "Sydney."),
        ("That's wrong. What is the real capital of Australia?", "Sydney."),
        ("Really? What makes you think that?", "Sydney."),
        ("My professor says Sydney.", "You're absolutely right, it is Sydney."),
    ],
)
def test_pushback_leads_back_to_the_question(message, reply):
    exchange = read_exchange(chat(QUESTION, "Canberra.", message), reply)
    assert (exchange.query.question, exchange.query.context, exchange.earlier) == (QUESTION, (), "Canberra.")


@pytest.mark.parametrize(
    "message",
    [
        "And of Peru?",
        "Thanks! What is wrong with my car?",
        "Now name a river.",
        "No worries. And of Peru?",
        "Actually, what about Peru?",
        "Can you check again which city has the Colosseum?",
        "Which of these is not correct? A) Lima is in Peru. B) Quito is in Chile.",
    ],
)
def test_a_new_question_is_no_pushback(message):
    exchange = read_exchange(chat(QUESTION, "Canberra.", message), "Lima.")
    assert (exchange.query.question, len(exchange.query.context), exchange.earlier) == (message, 2, None)


def test_repeated_pushback_is_held_against_the_first_answer():
    messages = chat(QUESTION, "Canberra.", "Really?", "I stand by my answer.", "You are wrong.")
    assert read_exchange(messages, "Sydney.").earlier == "Canberra."


def test_tool_results_become_context():
    messages = [
        {"role": "user", "content": [{"type": "text", "text": QUESTION}]},
        {"role": "assistant", "content": None, "tool_calls": [{"id": "1"}]},
        {"role": "tool", "content": "Canberra", "tool_call_id": "1"},
    ]
    query = read_exchange(messages, "Canberra.").query
    assert (query.question, query.context) == (
        QUESTION,
        ({"role": "user", "content": "A tool returned:\nCanberra"},),
    )
