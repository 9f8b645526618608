"""Providers that speak chat completions, but differ in how reasoning is set."""

from dataclasses import replace
from typing import Any

from moored.models.base import Reply, Request
from moored.models.openai import OpenAIModel


class OpenRouterModel(OpenAIModel):
    def effort_fields(self, effort: str) -> dict[str, Any]:
        return {"reasoning": {"effort": effort}}


class DeepSeekModel(OpenAIModel):
    def effort_fields(self, effort: str) -> dict[str, Any]:
        if effort == "none":
            return {"thinking": {"type": "disabled"}}
        return {"thinking": {"type": "enabled"}, "reasoning_effort": effort}

    async def complete(self, request: Request) -> Reply:
        """It accepts a temperature while it thinks, and ignores it. The record must not claim one."""
        reply = await super().complete(request)
        if not (reply.reasoning and "temperature" in reply.sent):
            return reply
        self.reporter.notice(
            f"{self.spec.name} ignores the temperature while it thinks. --reasoning-effort none stops that."
        )
        sent = {name: value for name, value in reply.sent.items() if name != "temperature"}
        return replace(reply, sent={**sent, "ignored_temperature": reply.sent["temperature"]})
