"""`moored mcp`."""

import click

from moored.cli.preflight import agent_option
from moored.errors import import_extra


@click.command()
@agent_option
def command(agent: str | None) -> None:
    """Serve preflight, note, postflight and history over MCP, on stdin and stdout."""
    import_extra("mcp.server.mcpserver", extra="mcp", needed_for="moored mcp")
    from moored.agents.mcp import build_server

    build_server(agent).run("stdio")
