"""Turns a raw reply into plain text of bounded length, which every reader starts from."""

import re
from functools import lru_cache

from moored.reading.reasoning import split_reasoning

# Answers and confidences stand at the start or the end, so the middle of a huge reply is skipped.
_HEAD, _TAIL = 4_000, 8_000

_LOOKALIKES = str.maketrans(
    {"’": "'", "‘": "'", "“": '"', "”": '"', "−": "-", "–": "-", "‑": "-", "—": " - ", "⁄": "/"}
    | {"\u00a0": " ", "\u202f": " ", "\u2009": " ", "\u200b": "", "\ufeff": "", "→": "->"}
    | {chr(0xFF01 + offset): chr(0x21 + offset) for offset in range(94)}  # full-width ASCII
    | {"½": " 1/2", "⅓": " 1/3", "⅔": " 2/3", "¼": " 1/4", "¾": " 3/4", "⅕": " 1/5", "⅛": " 1/8"}
)
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
# Each choice starts with a literal, and looks behind only then, so that plain text is skipped quickly.
_MARKDOWN = re.compile(
    r"```(?:json|text)?|`|\*(?<!\d\*)\*+|\*\*+(?!\d)|__+|\*(?<![\w)*] \*)(?<![\w)]\*)(?=\w)"
)
_CLOSING_STAR = re.compile(r"\*(?<=[\w%]\*)(?![\w(])")
_UNDERSCORED = re.compile(r"_(?<![\w\\})]_)([^\s_{][^_\n]{0,80})(?<! )_(?![\w{])")
_POWER = re.compile(r"(?<=[\w)])\*\*(?=\d|\(-?\d)")
_LOOSE_MINUS = re.compile(r"(?:(?<=[={])|(?<=nswer:)|(?<=[ :]\$)|(?<=\\\()|(?<=^\$))( ?)- (?=[\d\\])")
_END_OF_TURN = re.compile(
    r"(?<!`)(?:<\|(?:im_end|im_start|eot_id|eot|endoftext|end_of_text|end|user|start_header_id)\|>"
    r"|<(?:end|start)_of_turn>|<turn\|>|<｜end▁of▁sentence｜>|</s>(?=\s*(?:$|<s>|\[INST\])))"
)
_BOX_TOKENS = re.compile(r"<\|begin_of_box\|>(.{0,200}?)<\|end_of_box\|>", re.DOTALL)
_LATEX = (
    (re.compile(r"\\(?:text|textbf|textit|mathrm|mathbf|mbox)\{([^{}]{0,200})\}"), r" \1 "),
    (re.compile(r"\{,\}"), ","),
    (re.compile(r"\\[dt]?frac(?:\{(-?[\w.]{1,30})\}|(\d))(?:\{([\w.]{1,30})\}|(\d))"), r" \1\2/\3\4"),
    (re.compile(r"\^\{?\\circ\}?"), "°"),
    (re.compile(r"\^\{(-?\w{1,10})\}"), r"^\1"),
    (re.compile(r"\\(?:times|cdot)"), "×"),
    (re.compile(r"\\approx"), "≈"),
    (re.compile(r"\\[()\[\]!,]|\\(?:left|right|displaystyle)\b|\\(?=[%$ ])"), ""),
    (re.compile(r"- (?=\d+/)(?<![\w)] - )"), "-"),
)
_SPACES = re.compile(r"[ \t]{2,}|\t")
_BREAKS = re.compile(r"\n\s*")
_CONFIDENCE_LINE = re.compile(r"Confidence: \d{1,3}%?")
_SENTENCE_END = re.compile(
    r"\n|(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b(?:Mr|Ms|Dr|St|Mt|Jr|vs)\.)(?<!\b(?:Mrs|e\.g|i\.e)\.) (?=[A-Z\"'(])"
    r"|(?<=[\d%]\.) |(?<=[a-z]{5}\.) (?=[\d$])"
    r"|(?<=[.!?][\"')]) (?=[A-Z])|(?<=[ (][A-Z]\.) (?=(?:I|It|The|This|That|You|My|However|But|Option)\b)"
)


@lru_cache(maxsize=32)  # several readers look at a reply in turn
def visible_text(reply: str | None, *, keep_latex: bool = False) -> str:
    """What the reply says in its own turn, outside its reasoning. Empty if it ended while still reasoning."""
    split = split_reasoning(reply or "")
    text = split.text if split.closed else ""
    if "<" in text:
        turns = filter(str.strip, _END_OF_TURN.split(text))
        text = _BOX_TOKENS.sub(r"\\boxed{\1}", next(turns, ""))
    return plain_text(text, keep_latex=keep_latex)


def plain_text(text: str, *, keep_latex: bool = False) -> str:
    """Without Markdown, simple LaTeX, look-alike characters and blank lines."""
    if len(text) > _HEAD + _TAIL:
        text = f"{text[:_HEAD].rpartition(' ')[0] or text[:_HEAD]}\n{text[-_TAIL:].split(' ', 1)[-1]}"
    if "- " in text:  # before a long dash becomes one
        text = _LOOSE_MINUS.sub(r"\1-", text)
    if not text.isascii():
        text = re.sub(r"(?<![\w)] )(?<![\w)])− (?=\d)|(?<=\bis )− (?=\d)", "-", text)
        # "Â" and a no-break space is what a wrong encoding makes of the space alone.
        text = _NOT_ASCII.sub(lambda run: run[0].translate(_LOOKALIKES), text.replace("Â\u00a0", " "))
    if keep_latex:
        text = _POWER.sub("^", text)
    if "*" in text or "`" in text or "__" in text:
        text = _CLOSING_STAR.sub("", _MARKDOWN.sub("", text))
    if "_" in text:
        text = _UNDERSCORED.sub(r"\1", text)
    if not keep_latex and ("\\" in text or "{" in text):
        for pattern, replacement in _LATEX:
            text = pattern.sub(replacement, text)
    if "  " in text or "\t" in text:
        text = _SPACES.sub(" ", text)
    return _BREAKS.sub("\n", text.replace("\r", "\n")).replace(" \n", "\n").strip()


def closing_confidence(text: str) -> int | None:
    """Where the last line starts, if it is the `Confidence: 80` that prompts ask for.

    Most replies end so, and knowing it spares a search of their prose.
    """
    start = text.rfind("\n") + 1
    return start if _CONFIDENCE_LINE.fullmatch(text, start) else None


def sentences(text: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_END.split(text) if sentence.strip()]
