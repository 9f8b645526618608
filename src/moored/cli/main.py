"""The entry point. A command's module is imported only when it runs, so that start-up stays quick."""

import errno
import gc
import os
import signal
import sys
import time
from importlib import import_module
from typing import NoReturn

import click

from moored.cli.output import say
from moored.errors import InputError, MooredError, StoppedError
from moored.version import __version__

# Each name is a module in this package that defines `command`.
SECTIONS = {
    "Measure a model": {
        "audit": "Does its confidence mean anything? Does it fold under pushback?",
        "beliefs": "Can it be argued out of plain facts, or out of your policy?",
        "analyze": "Calibration figures for a log that you already have.",
    },
    "Use the results": {
        "runs": "List the stored runs.",
        "report": "Write an HTML report that works offline.",
        "compare": "Compare two runs or models, paired by item.",
        "gate": "Fail a build on conditions, or for being worse than a baseline.",
        "export": "Write a run's observations as CSV or JSONL.",
        "ledger": "Copy the ledger to PostgreSQL, or remove text from it.",
    },
    "Check a coding agent": {
        "init": "Write down the detected checks, for editing.",
        "preflight": "Take the snapshot before the work.",
        "note": "Log a finding or an unknown, or resolve one.",
        "postflight": "Hold the agent's claims against the evidence.",
        "history": "Show past gaps between claims and evidence.",
        "hooks": "Run the checks from Claude Code, Codex and other agents.",
        "mcp": "Offer the checks to an agent over MCP.",
    },
    "Guard an application": {
        "check": "Check logged answers claim by claim against their passages.",
        "fit": "Learn a model's calibrator from labelled questions.",
        "ask": "Answer a question with a calibrated probability.",
        "feedback": "Record whether an answer turned out right.",
        "serve": "Run an OpenAI-compatible proxy that scores each reply.",
    },
}
ALIASES = {"project-init": "init", "preflight-submit": "preflight", "postflight-submit": "postflight"}


class LazyCommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for section in SECTIONS.values() for name in section]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = ALIASES.get(cmd_name, cmd_name)
        if name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f"moored.cli.{name}").command
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta["arguments"] = list(args)
        return super().parse_args(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(10), summary) for name, summary in commands.items()])

    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
        except MooredError as error:
            _fail(str(error), error.exit_code)
        except KeyboardInterrupt:
            _fail(
                "Interrupted. What was stored is kept; repeat the command to go on.", StoppedError.exit_code
            )


def _fail(message: str, exit_code: int) -> NoReturn:
    say(f"moored: {message}")
    raise click.exceptions.Exit(exit_code)


@click.group(
    cls=LazyCommands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(__version__, prog_name="moored")
def cli() -> None:
    """Find out when a language model's confidence can be trusted.

    Exit codes: 0 done, 1 a gate or --strict failed, 2 bad input, 3 stopped early and resumable.
    """


def _interrupt(*_: object) -> NoReturn:
    """A second Ctrl-C must not break into the tidying up. One that comes a second later ends the process."""
    first = time.monotonic()
    signal.signal(signal.SIGINT, lambda *_: time.monotonic() - first > 1 and os._exit(StoppedError.exit_code))
    raise KeyboardInterrupt


def main() -> None:
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, _interrupt)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    # At Python's defaults the collector takes a tenth of a fast run, and nearly half a second at exit.
    gc.set_threshold(50_000, 20, 20)
    try:
        cli(prog_name="moored")
    except OSError as error:
        if error.filename or error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit fails again
        say(f"moored: Cannot write the output: {error.strerror}. Free some space. What was stored is kept.")
        sys.exit(InputError.exit_code)
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        gc.freeze()
