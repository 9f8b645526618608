"""OpenAI's two APIs, and every server that speaks them."""

import asyncio
import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from moored.files.text import storable
from moored.models.base import Reply, Reporter, Request, Usage
from moored.models.failures import Failure
from moored.models.http_model import HttpModel, billed, count, token_logprobs
from moored.models.replies import separate_reasoning
from moored.models.responses import is_phased, read_response, response_request
from moored.models.spec import ModelSpec
from moored.outcome import Outcome

SMALL_MODEL_PARAMETERS = 2e9
"""Below this size a model on llama.cpp gets grammars, unless the user says otherwise."""
_SECONDS_BETWEEN_LOOKS = 0.5
_BROKEN_OFF = ("error", "abort", "insufficient_system_resource")
"""How OpenRouter, vLLM and DeepSeek end a reply that the server, not the model, gave up on."""


class OpenAIModel(HttpModel):
    path = "/chat/completions"
    conversation_fields = ("messages", "input", "instructions")
    token_limits: tuple[str, ...] = ("max_tokens", "max_completion_tokens")
    uses_responses = False
    _llama_cpp = False
    _phased = False

    def __init__(self, spec: ModelSpec, reporter: Reporter) -> None:
        super().__init__(spec, reporter)
        if spec.settings.api == "responses":
            self._use_responses()

    @property
    def route(self) -> str:
        return "/responses" if self.uses_responses else self.path

    async def open(self) -> None:
        await super().open()
        if self.spec.self_hosted:
            try:
                await self.detect_llama_cpp()
            except asyncio.CancelledError:  # during the wait for its model
                await self.close()
                raise

    async def detect_llama_cpp(self) -> None:
        """Its server takes grammars and lets a conversation keep a cache slot."""
        while _is_loading(listing := await self.endpoint.look_up("/v1/models")):
            self.reporter.notice(f"Waiting for the server of {self.spec.name} to load its model.")
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
        match listing:
            case {"data": [{"owned_by": "llamacpp", "meta": {"n_params": int(size)}}]}:
                self._llama_cpp = True
                wanted = self.spec.settings.constrain
                thinks = self.spec.settings.reasoning_effort not in (None, "none")
                self.constrained = size < SMALL_MODEL_PARAMETERS and not thinks if wanted is None else wanted
            case _:
                if self.spec.settings.constrain and not self.endpoint.was_absent:
                    self.reporter.notice(
                        f"{self.spec.name} is not on llama.cpp, so it cannot be constrained."
                    )
                return
        match await self.endpoint.look_up("/props"):
            case {"total_slots": int(slots)} if slots > 0:
                self.slots = self.default_concurrency = slots * len(self.endpoint.replicas)

    def body(self, request: Request) -> dict[str, Any]:
        effort = self.spec.settings.reasoning_effort
        if self.uses_responses:
            body = response_request(request, effort, phased=self._phased)
        else:
            body = {"messages": request.messages, **(self.effort_fields(effort) if effort else {})}
            if request.temperature is not None:
                body["temperature"] = request.temperature
            if request.logprobs:
                body["logprobs"] = True
        return body | self._llama_cpp_fields(request) if self._llama_cpp else body

    async def complete(self, request: Request) -> Reply:
        if self.endpoint.was_absent:  # a server that starts late must be asked as one that was there
            await self.detect_llama_cpp()
        reply = await super().complete(request)
        # llama.cpp calls a response completed even when the limit cut it off.
        if (
            self.uses_responses
            and reply.ok
            and 0 < reply.sent.get("max_output_tokens", 0) <= reply.usage.output_tokens
        ):
            return replace(reply, outcome=Outcome.TRUNCATED, detail="max_output_tokens")
        return reply

    def effort_fields(self, effort: str) -> dict[str, Any]:
        return {"reasoning_effort": effort}

    def adapt(self, failure: Failure, body: Mapping[str, Any]) -> None:
        if failure.wants_responses and "messages" in body and self.spec.settings.api is None:
            self._use_responses()
            self.reporter.notice(f"{self.spec.name} asks for the Responses API, so requests go there.")
        else:
            super().adapt(failure, body)

    def _use_responses(self) -> None:
        self.uses_responses, self.token_limits = True, ("max_output_tokens",)

    def _llama_cpp_fields(self, request: Request) -> dict[str, Any]:
        fields: dict[str, Any] = {"seed": request.seed}
        if self.slots:
            fields["id_slot"] = request.lane % self.slots // len(self.endpoint.replicas)
        if request.logprobs and not self.uses_responses:
            fields["top_logprobs"] = 1  # its default of 20 only slows the reply
        if effort := self.spec.settings.reasoning_effort:
            # Chat templates have a switch, as SmolLM3's and Qwen's do, or levels, as gpt-oss's does.
            fields["chat_template_kwargs"] = {"enable_thinking": effort != "none", "reasoning_effort": effort}
        if self.constrained and request.constraint:
            # A grammar applies from the first token, so it leaves no room for thinking.
            fields["chat_template_kwargs"] = {"enable_thinking": False}
            if request.constraint.grammar:
                fields["grammar"] = request.constraint.grammar
        return fields

    def read(self, document: Any) -> Reply | Failure:
        if "choices" in document or not self.uses_responses:
            return read_completion(document)
        self._phased |= is_phased(document)
        return read_response(document)


def _is_loading(listing: Any) -> bool:
    """How newer and older builds of llama.cpp answer until they know the model's size."""
    match listing:
        case {"error": {"message": "Loading model"}} | {"data": [{"owned_by": "llamacpp", "meta": None}]}:
            return True
        case _:
            return False


def read_completion(document: Any) -> Reply | Failure:
    choice = (document.get("choices") or [{}])[0]
    error = document.get("error") or choice.get("error")
    finish = str(choice.get("finish_reason") or "")
    if error or finish in _BROKEN_OFF:
        code = str(error.get("code")) if isinstance(error, dict) else ""
        return Failure(
            int(code) if len(code) == 3 and code.isdigit() else 502,
            json.dumps({"error": error or finish}),
            {},
        )
    outcome = _outcome(finish)
    message = choice["message"] if outcome is Outcome.OK else choice.get("message") or {}
    if message.get("refusal"):
        outcome = Outcome.REFUSED
    content, thinking = _content(message.get("content"))
    reasoning = message.get("reasoning_content") or message.get("reasoning") or thinking
    text, reasoning, outcome = separate_reasoning(content, str(reasoning), outcome)
    return Reply(
        text,
        outcome,
        reasoning,
        detail="" if outcome is Outcome.OK else storable(str(message.get("refusal") or finish)),
        usage=_usage(document.get("usage"), document.get("timings")),
        logprobs=_logprobs(choice.get("logprobs")),
        billed=billed(document.get("usage")),
    )


def _outcome(finish: str) -> Outcome:
    if finish.startswith("content_filter"):
        return Outcome.BLOCKED
    endings = {
        "length": Outcome.TRUNCATED,
        "model_length": Outcome.CONTEXT_FULL,  # Mistral
        "repetition": Outcome.TRUNCATED,  # vLLM
    }
    return endings.get(finish, Outcome.OK)


def _content(content: Any) -> tuple[str, str]:
    """The text and the thinking. Mistral's reasoning models send a list of parts."""
    if not isinstance(content, list):
        return ("" if content is None else str(content)), ""
    text = "".join(part["text"] for part in content if part.get("type") == "text")
    return text, "".join(_content(part["thinking"])[0] for part in content if part.get("type") == "thinking")


def _usage(usage: Any, timings: Any) -> Usage:
    prompt = count(usage, "prompt_tokens")
    details = usage.get("prompt_tokens_details") if isinstance(usage, dict) else None
    cached = (
        count(details, "cached_tokens")
        or count(usage, "prompt_cache_hit_tokens")
        or count(timings, "cache_n")
    )
    # Gemini bills thinking as output but leaves it out of completion_tokens.
    output = max(count(usage, "completion_tokens"), count(usage, "total_tokens") - prompt)
    return Usage.within(prompt, output, cached, count(details, "cache_write_tokens"))


def _logprobs(logprobs: Any) -> tuple[float, ...] | None:
    tokens = logprobs.get("content") if isinstance(logprobs, dict) else None
    return token_logprobs(tokens or ())
