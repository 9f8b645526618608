"""One request and its reply in an API's own format, so that the relay need know none."""

from abc import ABC, abstractmethod
from typing import Any

from moored.guard.proxy.errors import ProxyError
from moored.guard.proxy.events import Document
from moored.models.base import Reply

MALFORMED = (LookupError, TypeError, AttributeError, ValueError, ArithmeticError)


class Wire(ABC):
    path: str
    """The upstream's route."""

    def __init__(self, body: Document) -> None:
        self.body = body
        """As it goes to the upstream."""
        self.own_item = ""
        """The id for a message that the proxy writes, where the API names its messages."""
        self.is_streamed = bool(body.get("stream"))
        self.size = 0
        """Characters of a stream that are kept in memory."""

    @property
    @abstractmethod
    def messages(self) -> list[Any]:
        """The conversation as chat messages."""

    @property
    def own_text(self) -> str | None:
        """What the client got under `own_item`."""
        return None

    @abstractmethod
    def take(self, document: Any) -> bool:
        """Keeps a reply that came whole. False if it is none."""

    @abstractmethod
    def add(self, data: str) -> bytes:
        """Takes an event of the upstream's stream, and returns what need not wait for the score."""

    @property
    @abstractmethod
    def has_ended(self) -> bool: ...

    @property
    @abstractmethod
    def reply(self) -> Reply | None: ...

    @property
    @abstractmethod
    def reply_id(self) -> Any:
        """The id that the client sees."""

    @property
    @abstractmethod
    def calls_tools(self) -> bool: ...

    @abstractmethod
    def replace(self, text: str) -> None:
        """From now on the reply is this text, as if it had come whole."""

    @abstractmethod
    def whole(self, trust: Document) -> Document: ...

    @abstractmethod
    def as_events(self) -> bytes:
        """A whole reply as a stream, up to its closing events."""

    @abstractmethod
    def closing(self, trust: Document) -> bytes: ...

    @abstractmethod
    def broken_off(self, error: ProxyError) -> bytes:
        """The end of a stream that failed."""
