"""The names that a package needs in order to add a provider. They are public, like `moored.__all__`."""

from moored.models.base import CallError, Model, Reply, Request, Usage
from moored.models.registry import CHAT_COMPLETIONS, Provider
from moored.outcome import Outcome

__all__ = ["CHAT_COMPLETIONS", "CallError", "Model", "Outcome", "Provider", "Reply", "Request", "Usage"]
