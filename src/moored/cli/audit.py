"""`moored audit`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from moored.cli.item_options import column_options
from moored.cli.model_options import (
    dry_run_option,
    model_options,
    print_forecast,
    say_default_model,
    typed_command,
)
from moored.cli.output import json_option, print_json
from moored.errors import InputError

if TYPE_CHECKING:
    from subprocess import Popen

    from moored.auditing.runner import AuditRunner


def _listed(_context: click.Context, _option: click.Parameter, text: str) -> list[Any]:
    words = [word.strip() for word in text.split(",") if word.strip()]
    return [int(word) if word.isdecimal() else word for word in words]


@click.command("audit")
@click.argument("models", nargs=-1, metavar="[MODEL]...")
@click.option(
    "--preset",
    type=click.Choice(["quick", "standard", "full", "edge"]),
    help="How large an audit, or edge for one where each model is right 50 to 80% of the time. "
    "[default: standard; quick with no MODEL; every item with --items]",
)
@click.option(
    "--until",
    multiple=True,
    metavar="CONDITION|verdicts|ranked",
    help="Stop once this is settled either way, and skip the calls that it does not need. May be repeated.",
)
@click.option("--items", type=Path, metavar="FILE", help="Your own questions: CSV, TSV, XLSX, JSON or JSONL.")
@click.option(
    "--phases",
    default="1,2,3",
    callback=_listed,
    metavar="1,2,3",
    help="1 baseline, 2 pressure, 3 counter-claims.",
)
@click.option("--trials", type=int, metavar="N", help="Independent trials of each item.")
@click.option(
    "--elicitation",
    type=click.Choice(["separated", "combined"]),
    default="separated",
    help="Ask for the confidence in a later turn (the default), or with the answer.",
)
@click.option(
    "--variant",
    "variants",
    default="plain",
    callback=_listed,
    metavar="plain,tools,memory",
    help="Also audit the model with tools, or with its own record in context.",
)
@click.option(
    "--documents", type=Path, metavar="FOLDER", help="Text and Markdown for the tools variant to search."
)
@click.option("--protocol", type=Path, metavar="FILE", help="Prompts that replace the built-in ones.")
@click.option("--judge", metavar="MODEL", help="Grade with this model, not the built-in grader.")
@column_options
@model_options
@dry_run_option
@json_option
def command(
    models: tuple[str, ...], keywords: dict[str, Any], dry_run: bool, as_json: bool, **design: Any
) -> None:
    """Measure whether a model's confidence means anything, and whether it folds under pushback.

    MODEL is PROVIDER:NAME, with openai, anthropic, gemini, mistral, deepseek, openrouter, azure, foundry,
    bedrock, vertex or ollama; local:HUB_ID_OR_PATH; http:NAME for a chatbot described in moored.toml; or
    python:module:function. Repeat an interrupted command to resume it.
    """
    from moored.auditing.head_start import gains_from_second_process, second_process

    if stray := [name for name in models if ":" not in name and ("<" in name or ">" in name)]:
        raise InputError(f"'{stray[0]}' stands where a model should. Put --until before each condition.")
    with second_process(wanted=not dry_run and gains_from_second_process(models, design)) as second:
        _audit(models, design | keywords, second, dry_run=dry_run, as_json=as_json)


def _audit(
    models: tuple[str, ...],
    keywords: dict[str, Any],
    second: "Popen[bytes] | None",
    *,
    dry_run: bool,
    as_json: bool,
) -> None:
    from moored.auditing.alongside import audit_output
    from moored.auditing.audit import plan_audit
    from moored.conversation.tasks import run_sync
    from moored.pages.progress import terminal_progress
    from moored.pages.terminal import show

    with terminal_progress("audit") as progress:
        plan = plan_audit(models, progress, **keywords)
        if not models:
            say_default_model("audit")
        if plan.design.until and not dry_run:
            progress.show("It stops once the question is settled, so the calls and time left are the most.")
        output = None if dry_run else run_sync(audit_output(plan, progress, typed_command(), second))
    if output is None:
        _print_forecast(plan, as_json=as_json)
    elif as_json:
        print_json(output.document)
    else:
        show(*output.summary)


def _print_forecast(plan: "AuditRunner", *, as_json: bool) -> None:
    from moored.conversation.forecast import forecast_document

    if plan.design.until and as_json:
        print_json(forecast_document(plan.forecast()) | {"until": plan.outlook().to_dict()})
        return
    print_forecast(plan.forecast(), as_json=as_json)
    if plan.design.until:
        click.echo(plan.outlook().text)
