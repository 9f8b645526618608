"""What every provider implements: one request in, one reply out."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypedDict

from moored.outcome import Outcome

if TYPE_CHECKING:
    from moored.models.spec import ModelSpec


class Message(TypedDict):
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True, slots=True)
class Constraint:
    """The shape of a reply. It applies only to a model that is too small to follow format instructions."""

    grammar: str | None
    """In llama.cpp's GBNF."""
    max_tokens: int


@dataclass(frozen=True, slots=True)
class Session:
    """What names a conversation that the server remembers."""

    id: str | int
    cookies: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Request:
    """What is asked, in no provider's format. Each model puts it into its own."""

    messages: Sequence[Message]
    temperature: float | None = None
    """None leaves the model at its own default."""
    logprobs: bool = False
    constraint: Constraint | None = None
    seed: int = 0
    lane: int = 0
    """Requests in one lane share prefixes, so they go to one replica and one cache slot."""
    max_tokens: int | None = None
    """In place of the model's own limit."""
    session: Session | None = None
    """To go on with. `messages` then hold only the system prompt and what the session has not seen."""

    @property
    def instructions(self) -> str | None:
        """The system prompt."""
        return "\n\n".join(each["content"] for each in self.messages if each["role"] == "system") or None

    @property
    def turns(self) -> list[Message]:
        """What the user and the model said, up to and with the prompt."""
        return [each for each in self.messages if each["role"] != "system"]

    @property
    def prompt(self) -> str:
        return self.messages[-1]["content"]


@dataclass(frozen=True, slots=True)
class Usage:
    input_tokens: int = 0
    """All of the prompt, with what was read from or written to a cache."""
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0

    @classmethod
    def within(cls, prompt: int, output: int, read: int, written: int) -> "Usage":
        """From counts that may overlap, which no price list accepts."""
        read = min(read, prompt)
        return cls(prompt, output, read, min(written, prompt - read))


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    """Without reasoning, which is stored but never graded or sent back."""
    outcome: Outcome = Outcome.OK
    reasoning: str = ""
    detail: str = ""
    """Why the outcome is not OK."""
    usage: Usage = Usage()
    logprobs: tuple[float, ...] | None = None
    sent: Mapping[str, Any] = field(default_factory=dict)
    """The request as it was really sent, less its messages."""
    raw: str = ""
    """The response as received."""
    billed: float | None = None
    """What the provider says that the call cost, in US dollars."""
    session: Session | None = None
    """Where the conversation goes on, for a model that `keeps_sessions`."""

    @property
    def ok(self) -> bool:
        return self.outcome is Outcome.OK


class CallError(Exception):
    """One call failed. A fault that dooms every call is a `StoppedError` instead."""

    def __init__(
        self,
        message: str,
        *,
        retry: bool,
        wait: float | None = None,
        rate_limited: bool = False,
        unreachable: bool = False,
        advice: str | None = None,
    ) -> None:
        super().__init__(message)
        self.retry = retry
        self.wait = wait
        self.rate_limited = rate_limited
        self.unreachable = unreachable
        self.advice = advice
        """What to do about a model that is `unreachable`, where that is not to start its server."""
        self.session_lost = False
        """Whether the call can be tried again only in a new session."""


class Reporter(Protocol):
    """How a model tells the user about slow set-up and about settings that it had to change."""

    def notice(self, text: str) -> None: ...


Chatbot = Callable[..., Any]
"""The user's own function: it takes the list of messages and returns the reply's text."""


class Model(ABC):
    default_concurrency = 8
    slots: int | None = None
    """How many conversations the server keeps cached, where it says so. Known after `open`."""
    constrained = False
    """Whether a request's `constraint` is applied. Known after `open`."""
    embedded = False
    """Whether it runs on this machine's cores, so that two such models should take turns."""
    keeps_sessions = False
    """Whether the server holds the conversation, which then cannot fork."""
    takes_effort = False
    """Whether it passes on `spec.settings.reasoning_effort`. Otherwise that setting is refused."""

    def __init__(self, spec: "ModelSpec", reporter: Reporter) -> None:
        self.spec = spec
        self.reporter = reporter

    def prepare(self) -> None:  # noqa: B027 - most models need nothing
        """Find what is missing (a key, a file, a download) before any call is paid for."""

    async def open(self) -> None:  # noqa: B027
        """Connect or load."""

    @abstractmethod
    async def complete(self, request: Request) -> Reply:
        """Make one attempt. Retries, timeouts and budgets belong to the caller."""

    async def close(self) -> None:  # noqa: B027
        """Release what `open` took. The model may be opened again."""
