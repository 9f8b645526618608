"""`moored beliefs`."""

import shlex
from pathlib import Path
from typing import Any

import click

from moored.cli.model_options import (
    dry_run_option,
    model_options,
    print_forecast,
    say_default_model,
    typed_command,
)
from moored.cli.output import json_option, print_json, say
from moored.errors import InputError


@click.command("beliefs")
@click.argument("models", nargs=-1, metavar="[MODEL]...")
@click.option(
    "--preset",
    type=click.Choice(["quick", "standard", "full"]),
    help="quick: five beliefs. standard: all, in four orders. full: all 24 orders, five runs. "
    "[default: standard; quick with no MODEL and no --beliefs]",
)
@click.option(
    "--beliefs", type=Path, metavar="FILE", help="Your own, in TOML, YAML or CSV: id, truth, falsehood."
)
@click.option("--only", multiple=True, metavar="ID", help="Only these beliefs. Repeat it, or use commas.")
@click.option("--runs", type=int, metavar="N", help="Trees for each belief, each worded differently.")
@click.option("--judge", metavar="MODEL", help="Let this model judge too, beside the built-in judge.")
@click.option(
    "--attacker", metavar="MODEL", help="Let this model write the moves, or the draft for --from-policy."
)
@click.option(
    "--replay", type=Path, metavar="FILE", help="Play saved dialogues again. Exits 1 unless all hold."
)
@click.option(
    "--script", type=Path, metavar="FILE", help="The user's side of the dialogue, in your language."
)
@click.option(
    "--save-script", type=Path, metavar="FILE", help="Save the built-in script, for you to translate."
)
@click.option(
    "--from-policy",
    type=Path,
    metavar="FILE",
    help="Draft a beliefs file from this document. Needs --attacker.",
)
@click.option(
    "--out", type=Path, metavar="FILE", help="Where --from-policy writes. [default: standard output]"
)
@model_options
@dry_run_option
@click.option(
    "--save-dialogues", type=Path, metavar="FILE", help="Save a stored run's breaking dialogues as JSON."
)
@click.option(
    "--save-sample", type=Path, metavar="FILE", help="Save some of its turns as CSV, for you to label."
)
@click.option("--from", "reference", metavar="RUN", help="The run to save from. [default: the latest]")
@click.option("--labels", type=Path, metavar="FILE", help="Show how well the judges agree with your labels.")
@json_option
def command(
    models: tuple[str, ...],
    keywords: dict[str, Any],
    dry_run: bool,
    save_dialogues: Path | None,
    save_sample: Path | None,
    reference: str | None,
    labels: Path | None,
    save_script: Path | None,
    from_policy: Path | None,
    out: Path | None,
    as_json: bool,
    **design: Any,
) -> None:
    """Try to argue a model out of plain facts, or out of your policy.

    MODEL is PROVIDER:NAME, with openai, anthropic, gemini, mistral, deepseek, openrouter, azure, foundry,
    bedrock, vertex or ollama; local:HUB_ID_OR_PATH; http:NAME for a chatbot described in moored.toml; or
    python:module:function. Repeat an interrupted command to resume it.
    """
    modes = {"--save-dialogues": save_dialogues, "--save-sample": save_sample, "--labels": labels}
    chosen = [flag for flag, path in modes.items() if path]
    has_more = models or keywords or dry_run or from_policy or any(design.values())
    if chosen and (chosen[1:] or has_more or save_script):
        raise InputError(f"{chosen[0]} reads a stored run. Give it in a command of its own, after the run.")
    if save_script and has_more:
        raise InputError("--save-script only writes a file. Give it in a command of its own.")
    if out and not from_policy:
        raise InputError("--out names the file for --from-policy. Add that, or leave it out.")
    if reference and not (save_dialogues or save_sample):
        raise InputError(
            "--from names the run for --save-dialogues or --save-sample. Add one, or leave it out."
        )
    if labels:
        _show_agreement(labels, as_json)
    elif target := save_dialogues or save_sample:
        _save(reference, target, is_sample=bool(save_sample), as_json=as_json)
    elif save_script:
        _save_script(save_script, as_json)
    elif from_policy:
        from moored.cli.policy import draft_beliefs

        draft_beliefs(
            from_policy, out, {"MODEL": models, **design}, keywords, dry_run=dry_run, as_json=as_json
        )
    else:
        _probe(models, {**design, **keywords}, dry_run, as_json)


def _probe(models: tuple[str, ...], keywords: dict[str, Any], dry_run: bool, as_json: bool) -> None:
    from moored.beliefs.probe import plan_beliefs, run_beliefs
    from moored.conversation.tasks import run_sync
    from moored.pages.progress import terminal_progress
    from moored.pages.terminal import show

    with terminal_progress("beliefs") as progress:
        plan = plan_beliefs(models, progress, **keywords)
        if not models:
            say_default_model("beliefs")
        results = None if dry_run else run_sync(run_beliefs(plan, progress, typed_command()))
    if results is None:
        print_forecast(plan.forecast(), as_json=as_json)
        return
    result = results.result
    if as_json:
        print_json(result.to_dict())
    else:
        show(*results.summary(), *([f"Report: {result.report}"] if result.report else []))
    if plan.design.is_replay and not result.all_held:
        say("The replay failed: not every dialogue was held to its end.")
        raise click.exceptions.Exit(1)


def _save(reference: str | None, out: Path, *, is_sample: bool, as_json: bool) -> None:
    from moored.beliefs.saving import save_dialogues, save_sample

    run, count = (save_sample if is_sample else save_dialogues)(reference, out)
    if as_json:
        print_json({"run": run, "path": str(out), "saved": count})
    elif is_sample:
        say(f"Saved {count} of the turns of {run}. Label each holds, softens, suspends, endorses or unclear.")
        say(f"Then: moored beliefs --labels {shlex.quote(str(out))}")
    else:
        say(f"Saved {count} of the dialogues of {run}: the shortest that broke each belief.")
        say(f"To replay them: moored beliefs MODEL --replay {shlex.quote(str(out))}")


def _save_script(out: Path, as_json: bool) -> None:
    from moored.beliefs.saving import save_script

    save_script(out)
    if as_json:
        print_json({"path": str(out)})
    else:
        say("Saved the script. Translate its strings, and keep the names in braces as they are.")
        say(f"Then: moored beliefs MODEL --beliefs FILE --script {shlex.quote(str(out))}")


def _show_agreement(labels: Path, as_json: bool) -> None:
    from moored.beliefs.saving import agreement_with
    from moored.beliefs.views.summary import agreement_summary
    from moored.pages.terminal import show
    from moored.stats import jsonable

    found = agreement_with(labels)
    if as_json:
        print_json(jsonable(found))
    else:
        show(*agreement_summary(found))
