"""The samples that lm-evaluation-harness writes with `--log_samples`."""

import json
import math
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from string import ascii_uppercase
from typing import Any

from moored.errors import InputError
from moored.files.eval_logs.log import EvalLog, Sample, domain_in, finite
from moored.files.structured import read_json

TOOL = "lm-evaluation-harness"
_METRICS = ("acc", "exact_match", "em", "math_verify")
_LABEL = re.compile(r"\A(?:Q|Question|Problem): *")
_CUE = re.compile(r"\s*\n(?:A|Answer|Solution):\s*\Z")
_LIKE_A_PASSAGE = 40


def read_documents(name: str, documents: Sequence[Any]) -> EvalLog | None:
    match documents:
        case [{"results": dict(), "configs": dict(), "n-shot": dict()}]:
            raise InputError(
                f"{name} holds the totals of {TOOL}, and no answers. Name a samples_*.jsonl file beside it, "
                "which `lm_eval --log_samples` writes."
            )
        case [{"doc_id": _, "filtered_resps": _}, *_]:
            rows = list(documents)
        case _:
            return None
    filters = list(dict.fromkeys(row.get("filter") for row in rows))
    metrics = [*(metric for metric in _METRICS if metric in rows[0]), *rows[0].get("metrics", ()), None]
    model = _model_beside(Path(name))
    notes = [f"Of its {len(filters)} filters, the first is used: {filters[0]}."] if filters[1:] else []
    return EvalLog(
        name,
        TOOL,
        [_sample(model, row, metrics[0]) for row in rows if row.get("filter") == filters[0]],
        for_logprobs="lm_eval --log_samples, on a task whose output_type is multiple_choice",
        probability="the likeliest option's share of the probability of all the options",
        notes=[f"The score is the metric {metrics[0]}.", *notes] if metrics[0] else notes,
    )


def _model_beside(path: Path) -> str:
    """Only the file of totals, which ends in the same time, names the model."""
    stamp = path.name.rpartition("_")[2].partition(".json")[0]
    with suppress(InputError, LookupError, TypeError):
        return str(read_json(path.with_name(f"results_{stamp}.json"))["model_name"]) or "the model"
    return "the model"


def _sample(model: str, row: Mapping[str, Any], metric: str | None) -> Sample:
    arguments, given, target = row["arguments"], row["filtered_resps"], row["target"]
    requests = (
        [list(each.values()) for each in arguments.values()] if isinstance(arguments, dict) else arguments
    )
    question, score = _question(requests[0][0], row["doc"]), row.get(metric or "")
    answers = [str(each) for each in target] if isinstance(target, list) else [str(target)]
    choices: list[str] = []
    probability = None
    if len(requests) > 1 and isinstance(given[0], list):
        # The options are requested a second time, with no prompt, for the metric acc_mutual_info.
        count = sum(bool(request[0]) for request in requests)
        likelihoods = [float(each[0]) for each in given[:count]]
        probability = 1 / sum(math.exp(each - max(likelihoods)) for each in likelihoods)
        choices = [request[1].strip() for request in requests[:count]]
        answers = _right_option(answers, choices)
        if all(
            choice.strip("()") == letter for choice, letter in zip(choices, ascii_uppercase, strict=False)
        ):
            choices = []  # the prompt lists the options
    return Sample(
        model,
        str(row["doc_id"]),
        question,
        answers,
        row,
        choices=choices,
        reply=str(row["resps"][0][0]) if isinstance(given[0], str) else "",
        score=finite(score),
        probability=probability,
        domain=domain_in(row["doc"]),
    )


def _right_option(targets: Sequence[str], choices: Sequence[str]) -> list[str]:
    """The target is a position or an option's text. A task that varies the prompt has no options."""
    if len(targets) != 1 or len(set(choices)) == 1 or len(choices) > len(ascii_uppercase):
        return []
    target = targets[0].strip()
    if target.isdecimal() and int(target) < len(choices):
        return [ascii_uppercase[int(target)]]
    return [ascii_uppercase[choices.index(target)]] if target in choices else []


def _question(prompt: str, document: Mapping[str, Any]) -> str:
    """The end of the prompt, from the document's own text on, without the worked examples before it."""
    if prompt.startswith('[{"role"'):
        prompt = json.loads(prompt)[-1]["content"]
    own = sorted(
        (t.strip() for t in document.values() if isinstance(t, str) and t.strip() in prompt), key=len
    )
    starts = [prompt.rfind(text) for text in own if len(text) >= min(_LIKE_A_PASSAGE, len(own[-1]))]
    start = prompt.rfind("\n\n", 0, min(starts, default=0)) + 1
    return _CUE.sub("", _LABEL.sub("", prompt[start:].strip()))
