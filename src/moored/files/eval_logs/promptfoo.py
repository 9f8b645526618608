"""What `promptfoo eval --output` writes, as JSON or JSON Lines."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from moored.files.eval_logs.log import EvalLog, Sample, average_probability, chat_text, domain_in

TOOL = "promptfoo"
_CALL_FAILED = 2
_NAMING_THE_ANSWER = ("equals", "icontains", "contains", "starts-with", "similar", "factuality")
_NAMING_ANSWERS = ("contains-any", "icontains-any")
_QUESTION_VARIABLES = ("question", "query", "problem")
_ANSWER_VARIABLES = ("expected", "expected_answer", "expected_output", "answer", "ground_truth", "reference")
_VARIABLE = re.compile(r"\{\{\s*(\w+)\s*\}\}")
_CODE = ("file://", "python:", "javascript:", "package:")


def read_documents(name: str, documents: Sequence[Any]) -> EvalLog | None:
    match documents:
        case [{"results": {"results": [{"success": _, "prompt": dict()}, *_] as rows}}]:
            pass
        case [{"success": _, "prompt": dict(), "provider": dict()}, *_]:
            rows = list(documents)
        case _:
            return None
    # Each column of promptfoo's table is one provider with one prompt.
    columns: dict[str, list[Any]] = {}
    for row in sorted(rows, key=_column):
        if _column(row) not in (own := columns.setdefault(_provider(row), [])):
            own.append(_column(row))

    def model(row: Mapping[str, Any]) -> str:
        own = columns[_provider(row)]
        return f"{_provider(row)}, prompt {own.index(_column(row)) + 1}" if own[1:] else _provider(row)

    return EvalLog(
        name,
        TOOL,
        [
            _sample(model(row), row)
            for row in sorted(rows, key=lambda row: (int(row.get("testIdx", 0)), _column(row)))
        ],
        for_logprobs="promptfoo eval, with `passthrough: {logprobs: true}` in an OpenAI provider's config",
        probability="the probability of an average token of the reply",
        errors_fail=True,
    )


def _provider(row: Mapping[str, Any]) -> str:
    return str(row["provider"].get("label") or row["provider"]["id"])


def _column(row: Mapping[str, Any]) -> tuple[int, str]:
    return row.get("promptIdx", 0), str(row["prompt"].get("label"))


def _sample(model: str, row: Mapping[str, Any]) -> Sample:
    response, variables, case = row.get("response") or {}, row.get("vars") or {}, row.get("testCase") or {}
    output, logprobs = response.get("output"), response.get("logProbs")
    has_failed = row.get("failureReason") == _CALL_FAILED or bool(response.get("error"))
    recorded = {**(response.get("metadata") or {}), **(row.get("namedScores") or {})}
    return Sample(
        model,
        None,
        _question(row["prompt"]["raw"], variables),
        _answers(case.get("assert") or (), variables),
        row,
        reply=output if isinstance(output, str) else json.dumps(output),
        score=None if has_failed else float(row["success"]),
        confidence=recorded.get("confidence"),
        probability=average_probability(logprobs or ()),
        domain=domain_in({**variables, **(case.get("metadata") or {})}),
    )


def _question(prompt: str, variables: Mapping[str, Any]) -> str:
    """The variable alone if the prompt only wraps it, since an audit has instructions of its own."""
    with suppress(ValueError, LookupError, TypeError):
        prompt = chat_text(json.loads(prompt)) if prompt.lstrip().startswith("[") else prompt
    used = [name for name, v in variables.items() if name not in _ANSWER_VARIABLES and str(v) in prompt]
    return str(variables[used[0]]) if len(used) == 1 and used[0] in _QUESTION_VARIABLES else prompt


def _answers(assertions: Sequence[Mapping[str, Any]], variables: Mapping[str, Any]) -> list[str]:
    def rendered(value: Any) -> str:
        return _VARIABLE.sub(lambda found: str(variables.get(found[1], found[0])), str(value))

    for kind in (*_NAMING_THE_ANSWER, *_NAMING_ANSWERS):
        values = [each["value"] for each in assertions if each.get("type") == kind and "value" in each]
        if len(values) != 1:  # several must all hold, so none of them is the answer
            continue
        listed = values[0].split(",") if kind in _NAMING_ANSWERS and isinstance(values[0], str) else values[0]
        answers = [rendered(each).strip() for each in (listed if isinstance(listed, list) else [listed])]
        if not any(answer.startswith(_CODE) or "{{" in answer for answer in answers):
            return answers
    return [str(variables[name]) for name in _ANSWER_VARIABLES if name in variables][:1]
