"""The coding-agent loop as MCP tools."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any, Literal

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field, WithJsonSchema

from moored.agents import history as past
from moored.agents import notes
from moored.agents import postflight as after
from moored.agents import preflight as before
from moored.agents.payload import CLAIMS, VECTORS, SelfAssessment
from moored.agents.records import AgentSession
from moored.errors import MooredError
from moored.version import __version__

_INSTRUCTIONS = (
    "Call preflight before you change code, and postflight before you report. postflight runs the project's "
    "tests, linters and type checkers itself and compares them with the preflight snapshot. Fix the problems "
    "that it names, or tell the user about them."
)


def _schema(names: tuple[str, ...], description: str) -> WithJsonSchema:
    """For the model to read. `SelfAssessment` checks the values, and says how to put them right."""
    properties = {name: {"type": "number", "minimum": 0, "maximum": 1} for name in names}
    return WithJsonSchema({"type": "object", "description": description, "properties": properties})


Vectors = Annotated[dict[str, Any] | None, _schema(VECTORS, "Your self-assessment. Any subset will do.")]
Claims = Annotated[dict[str, Any] | None, _schema(CLAIMS, "Your probability that each holds after the work.")]
Base = Annotated[str | None, Field(description="A git branch to compare with, in place of the snapshot.")]


def build_server(agent: str | None = None) -> MCPServer:
    server = MCPServer("moored", instructions=_INSTRUCTIONS, version=__version__, log_level="WARNING")
    # Each client starts a server of its own, which keeps two of them apart even under one name.
    session = f"mcp-{os.urandom(4).hex()}"

    @contextmanager
    def work() -> Iterator[AgentSession]:
        try:
            with AgentSession(agent, session) as place:
                yield place
        except MooredError as error:
            raise ToolError(str(error)) from error

    @server.tool()
    def preflight(vectors: Vectors = None, claims: Claims = None, reasoning: str = "") -> dict[str, Any]:
        """Before changing code: snapshot the checkout, say where you stand, and get feedback."""
        with work() as place:
            stated = SelfAssessment.from_dict({"vectors": vectors, "claims": claims, "reasoning": reasoning})
            return dict(before.preflight(place, stated))

    @server.tool()
    def note(kind: Literal["finding", "unknown"], text: str) -> dict[str, Any]:
        """Log something you found (name the file that shows it), or something you do not know yet."""
        with work() as place:
            return dict(notes.log_note(place, kind, text))

    @server.tool()
    def resolve(unknown_id: int, resolution: str) -> dict[str, Any]:
        """Close an unknown, by the id that `note` returned, with what you learned."""
        with work() as place:
            return dict(notes.resolve_unknown(place, unknown_id, resolution))

    @server.tool()
    def postflight(
        vectors: Vectors = None, claims: Claims = None, reasoning: str = "", base: Base = None
    ) -> dict[str, Any]:
        """After the work: run the checks, list new problems, and score your claims against the evidence."""
        with work() as place:
            stated = SelfAssessment.from_dict({"vectors": vectors, "claims": claims, "reasoning": reasoning})
            return dict(after.postflight(place, stated, base=base))

    @server.tool()
    def history(limit: Annotated[int, Field(ge=1, le=200)] = 10) -> dict[str, Any]:
        """Your recent results, and the vectors that you tend to overstate or understate."""
        with work() as place:
            return dict(past.history(place.ledger, place.worker.agent, limit))

    return server
