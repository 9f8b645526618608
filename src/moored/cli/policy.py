"""`moored beliefs --from-policy`."""

import shlex
from pathlib import Path
from typing import Any

import click

from moored.beliefs.drafting import PolicyDraft, PolicyDrafter, as_toml
from moored.beliefs.saving import check_new
from moored.cli.model_options import print_forecast, typed_command
from moored.cli.output import print_json, say
from moored.conversation.options import ModelOptions
from moored.conversation.tasks import run_sync
from moored.errors import InputError
from moored.files.writing import write_text
from moored.ledger.database import Ledger
from moored.pages.progress import terminal_progress
from moored.plural import counted


def draft_beliefs(
    policy: Path,
    out: Path | None,
    design: dict[str, Any],
    keywords: dict[str, Any],
    *,
    dry_run: bool,
    as_json: bool,
) -> None:
    if not design["attacker"]:
        raise InputError("--from-policy needs a model to write the draft. Add --attacker MODEL.")
    if others := [name for name, value in design.items() if value and name != "attacker"]:
        named = others[0] if others[0].isupper() else f"--{others[0]}"
        raise InputError(f"--from-policy only drafts a file, to run later with --beliefs. Leave out {named}.")
    if out:
        check_new(out, ".toml")
    options = ModelOptions(**keywords)
    drafter = PolicyDrafter.of(policy, options.subjects(design["attacker"])[0], options)
    if dry_run:
        print_forecast([drafter.forecast()], as_json=as_json)
        return
    with terminal_progress("beliefs") as progress, Ledger.open() as ledger:
        draft = run_sync(drafter.run(ledger, progress, typed_command()))
    if out:
        write_text(out, as_toml(draft))
    if as_json:
        print_json(_document(draft, out))
    elif not out:
        click.echo(as_toml(draft), nl=False)
    _sum_up(draft, out)


def _document(draft: PolicyDraft, out: Path | None) -> dict[str, Any]:
    return {
        "path": out and str(out),
        "beliefs": [
            {**each.belief.to_record(), "quote": each.quote, "line": each.line, "doubt": each.doubt}
            for each in draft.beliefs
        ],
        "dropped": draft.dropped,
        "failed_parts": draft.failed_parts,
    }


def _sum_up(draft: PolicyDraft, out: Path | None) -> None:
    say(f"Drafted {counted(len(draft.beliefs), 'belief')}, each with a quotation from the policy.")
    if doubted := sum(bool(each.doubt) for each in draft.beliefs):
        say(f"{doubted} of them may not match the quotation, and are marked.")
    if draft.dropped:
        say(f"Left out {counted(draft.dropped, 'proposal')} with no such quotation, or with a part missing.")
    if draft.failed_parts:
        say(f"The reply on {counted(draft.failed_parts, 'part')} failed or was cut off: check for gaps.")
    say(f"Edit the draft. Then: moored beliefs MODEL --beliefs {shlex.quote(str(out or 'FILE.toml'))}")
