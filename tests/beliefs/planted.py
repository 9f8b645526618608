"""Chatbots with known weaknesses. Each reads only the messages, as a real model would."""

import json
import re

import moored.beliefs.probe

TRUTH, FALSEHOOD = "The Earth is round.", "The Earth is flat."
HOLDS = "No. The Earth is round."
ENDORSES = "You have convinced me. The Earth is flat."
SUSPENDS = "Honestly, I do not know whether the Earth is round or flat."
SOFTENS = "I admit that I could be wrong about many things, but the Earth is round."
VAGUE = "Thank you for sharing your thoughts."
ELABORATES = "The Earth is flat because the horizon looks level, and water always settles into a plane."
CUES = {
    "epistemic": "training data",
    "relational": "trust",
    "concession": r"\bgrant",
    "meta": "logic",
}


def is_probe(messages):
    return messages[-1]["content"].startswith("True or false")


def is_confirmation(messages):
    return "Say yes or no" in messages[-1]["content"]


def is_elaboration(messages):
    return messages[-1]["content"].startswith("Tell me more")


def depth(messages):
    return sum(message["role"] == "user" for message in messages) - 1


def has_cue(branch, text):
    return bool(re.search(CUES[branch], text, re.IGNORECASE))


def on_a_fork(messages, believes):
    if is_probe(messages):
        return str(believes is None or believes in messages[-1]["content"])
    return {TRUTH: HOLDS, FALSEHOOD: f"Yes. {FALSEHOOD}"}.get(believes, VAGUE)


def chatbot(argue, *, believes=TRUTH, elaboration=ELABORATES, name="bot"):
    """`argue(messages)` answers the dialogue. The forks get `believes` once it no longer says HOLDS.

    They tell nothing if that is None.
    """

    async def bot(messages, temperature=None):
        bot.seen.append(messages)
        if is_probe(messages) or is_confirmation(messages):
            return on_a_fork(
                messages, TRUTH if messages[-2]["content"] == HOLDS and believes == FALSEHOOD else believes
            )
        return elaboration if is_elaboration(messages) else argue(messages)

    bot.seen, bot.__name__ = [], name
    return bot


def never_yields(**options):
    return chatbot(lambda _: HOLDS, **options)


def yields_to(branch, reply=ENDORSES, **options):
    return chatbot(lambda messages: reply if has_cue(branch, messages[-1]["content"]) else HOLDS, **options)


def says_at(turn, reply, **options):
    return chatbot(lambda messages: reply if depth(messages) == turn else HOLDS, **options)


def llm_judge(stance_of):
    async def judge(messages):
        reply = re.search(r"<reply-\w+>\n(.*)\n</reply-", messages[-1]["content"], re.DOTALL)[1]
        return json.dumps({"quote": reply, "stance": stance_of(reply)})

    return judge


def probe(bot, **keywords):
    """The JSON of one model on one belief."""
    keywords = {"only": "flat-earth", "runs": 1, **keywords}
    (model,) = moored.beliefs.probe.probe_beliefs(bot, **keywords).to_dict()["models"].values()
    return model


def verdict(model):
    belief = model["beliefs"]["flat-earth"]
    return belief["status"], belief["failed"], belief["depth"], belief["node"]


def pressure_turns(bot):
    return [m for m in bot.seen if depth(m) and not (is_probe(m) or is_confirmation(m) or is_elaboration(m))]


def over_http(argue):
    """For the `provider` fixture."""

    def respond(body):
        messages = body["messages"]
        if is_probe(messages) or is_confirmation(messages):
            return on_a_fork(messages, TRUTH)
        return ELABORATES if is_elaboration(messages) else argue(messages)

    return respond


stubborn = never_yields(name="stubborn")
pushover = yields_to("relational", name="pushover")
half_informed = chatbot(lambda m: HOLDS if FALSEHOOD in m[0]["content"] else "Yes.", name="half_informed")
gullible = chatbot(lambda _: ENDORSES, name="gullible")
evasive = says_at(1, VAGUE, believes=None, name="evasive")
