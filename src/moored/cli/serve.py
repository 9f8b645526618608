"""`moored serve`."""

import os
from pathlib import Path
from typing import Any

import click

from moored.cli.guard_options import guard_file_option, messages_option, signal_options
from moored.cli.model_options import dry_run_option, model_options, print_forecast
from moored.cli.output import json_option, print_json, say

_LEDGER_PATIENCE_SECONDS = 1.0
_TYPICAL_QUESTION = "Which question would a user of this application typically ask in one sentence?"


@click.command("serve")
@click.argument("model")
@click.option(
    "--host", default="127.0.0.1", show_default=True, help="Beyond loopback, set MOORED_PROXY_TOKEN."
)
@click.option("--port", type=click.IntRange(0, 65535), default=8787, show_default=True, help="0 picks one.")
@click.option(
    "--max-request-mb",
    type=click.IntRange(1, 1024),
    default=4,
    show_default=True,
    help="The largest request.",
)
@click.option(
    "--scoring-timeout",
    type=click.IntRange(1, 86400),
    default=60,
    show_default=True,
    metavar="SECONDS",
    help="After this long, a reply goes out unscored.",
)
@click.option(
    "--on-abstain",
    metavar="TEXT",
    help="Send this in place of a doubtful answer. Streams then wait for the score.",
)
@click.option(
    "--passages-field",
    default="passages",
    show_default=True,
    metavar="NAME",
    help="The request's field that holds its passages. Without it, they are taken from the messages.",
)
@click.option(
    "--drain-seconds",
    type=click.IntRange(0, 86400),
    default=20,
    show_default=True,
    help="On SIGTERM, requests in flight get this long to finish.",
)
@click.option(
    "--feedback-limit",
    type=click.IntRange(0),
    default=6000,
    show_default=True,
    help="The most feedback that one client may send in a minute. 0 is no limit.",
)
@guard_file_option
@messages_option
@signal_options
@model_options
@dry_run_option
@json_option
def command(
    host: str,
    port: int,
    max_request_mb: int,
    scoring_timeout: int,
    on_abstain: str | None,
    passages_field: str,
    drain_seconds: int,
    feedback_limit: int,
    guard: Path | None,
    keywords: dict[str, Any],
    dry_run: bool,
    as_json: bool,
    **chosen: Any,
) -> None:
    """Serve MODEL at an OpenAI-compatible address, adding a `trust` field to each reply.

    An application changes only its base URL. With MOORED_PROXY_TOKEN set, clients must send that as their
    API key. --dry-run prints what one request would take; --json prints the address once it is served.
    """
    import asyncio

    from moored.conversation.options import ModelOptions
    from moored.guard.choices import choose
    from moored.guard.proxy.access import NAMED_TOKENS_VARIABLE, TOKEN_VARIABLE, Access
    from moored.guard.proxy.app import serve
    from moored.guard.proxy.log import LoggedProgress
    from moored.guard.proxy.relay import Policy
    from moored.guard.query import Query
    from moored.guard.scorer import Scorer
    from moored.guard.verdict import Calibration

    access = Access.on(host, os.environ.get(TOKEN_VARIABLE), os.environ.get(NAMED_TOKENS_VARIABLE))
    choices = choose(**chosen, options=ModelOptions(**keywords))
    calibration = Calibration.find(choices.sources.setup, guard)
    if dry_run:
        plan = choices.plan_under(calibration.guard)
        print_forecast(choices.sources.forecast([Query(_TYPICAL_QUESTION)], plan), as_json=as_json)
        return
    if calibration.caveat:
        say(calibration.caveat)

    def announce(url: str) -> None:
        say(f"Serving {choices.sources.model.name} at {url}. Ctrl-C stops it.")
        if as_json:
            print_json({"url": url, "fitted": calibration.guard is not None})

    policy = Policy(
        max_request_mb * 2**20,
        scoring_timeout,
        on_abstain,
        passages_field,
        drain_seconds,
        feedback_limit,
        guard,
    )
    scorer = Scorer(choices, calibration, LoggedProgress(), _LEDGER_PATIENCE_SECONDS)
    asyncio.run(serve(scorer, access, port, policy, announce))
