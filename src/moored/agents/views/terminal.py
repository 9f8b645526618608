"""The coding-agent commands' results, for a terminal."""

from collections.abc import Iterator

from moored.agents.acceptance import FORM, standing
from moored.agents.problems import ERROR
from moored.agents.results import HistoryResult, InitResult, NoteResult, PreflightResult, StatusResult
from moored.ledger.agent_documents import PostflightResult
from moored.pages.plain import printable
from moored.plural import counted

SHOWN = 30


def preflight_text(result: PreflightResult) -> str:
    lines = [f"Snapshot {result['snapshot'][:10]} is the baseline for {result['agent']}.", result["note"]]
    return _joined([*lines, *result["warnings"]])


def note_text(note: NoteResult) -> str:
    if "resolution" in note:
        return f"Unknown {note['id']} is resolved."
    if note["kind"] == "unknown":
        return f'Logged unknown {note["id"]}. Close it with: moored note resolve {note["id"]} "the answer"'
    place = (
        f", about {note['file']}."
        if note["file"]
        else ". It names no file that exists, so it does not count."
    )
    return _joined([f"Logged finding {note['id']}{place}"])


def postflight_text(result: PostflightResult) -> str:
    sections = (_problems(result), _calibration(result), _claims_and_biases(result), _caveats(result))
    return "\n\n".join(filter(None, (_joined(list(section)) for section in sections)))


def history_text(history: HistoryResult) -> str:
    if not history["records"]:
        return (
            "No work has been checked yet. Run `moored preflight` before it, and `moored postflight` after."
        )
    width = max(len("agent"), *(len(record["agent"]) for record in history["records"]))
    lines = [f"{'time (UTC)':<17} {'agent':<{width}}  score  {'largest gap':<17}  problems"]
    for record in history["records"]:
        gaps, score = record["gaps"], record["calibration_score"]
        worst = max(gaps, key=lambda vector: abs(gaps[vector]), default=None)
        kinds = ", ".join(dict.fromkeys(problem["kind"] for problem in record["problems"])) or "none"
        lines.append(
            f"{record['time'][:16].replace('T', ' '):<17} {record['agent']:<{width}}  "
            f"{'-' if score is None else format(score, '.2f'):>5}  "
            f"{f'{worst} {gaps[worst]:+.2f}' if worst else '-':<17}  "
            f"{kinds}{' (was sent back)' if record['blocks'] else ''}"
        )
    notes = [
        f"{agent}: {feedback['note']}" for agent, feedback in history["agents"].items() if feedback["note"]
    ]
    return _joined(lines) + ("\n\n" + _joined(notes) if notes else "")


def init_text(result: InitResult) -> str:
    done = (
        "Wrote the checks to {}:" if result["written"] else "{} already has its checks, and was left alone:"
    )
    checks = [f"  {c['name']} ({c['kind']}): {c['command']}" for c in result["checks"] if c["enabled"]]
    return _joined(
        [done.format(result["path"]), *(checks or ["  None were found. The file shows how to add one."])]
    )


def status_text(result: StatusResult) -> str:
    words = {True: "yes", False: "no", None: "unknown"}
    lines, absent = [f"{'agent':<8} {'event':<19} installed  trusted  last fired (UTC)"], []
    notes: list[str] = []
    for agent in result["agents"]:
        name, hooks = agent["agent"], agent["hooks"]
        notes += [f"{name}: {agent['advice']}"] if agent["advice"] else []
        if not any(hook["installed"] or hook["last_fired"] for hook in hooks):
            absent.append(name)
            continue
        lines += [
            f"{name:<8} {hook['event']:<19} {words[hook['installed']]:<10} "
            f"{words[hook['trusted']] if hook['installed'] else '-':<8} "
            f"{(hook['last_fired'] or 'never')[:16].replace('T', ' ')}"
            for hook in hooks
        ]
        if agent["last_warning"]:
            shown = agent["last_warning"].removeprefix("moored:").strip().split("\n")
            notes += [f"{name}: the last warning was:", *(f"  {line}" for line in shown)]
    if absent:
        notes.append(f"Not installed for {', '.join(absent)}. Add one with `moored hooks install AGENT`.")
    return "\n\n".join(filter(None, (_joined(lines) if lines[1:] else "", _joined(notes))))


def headline(result: PostflightResult) -> str:
    left = standing(result["problems"], result["allowed_kinds"])
    errors, accepted = (
        sum(problem["severity"] == ERROR for problem in left),
        len(result["problems"]) - len(left),
    )
    parts = [
        *([counted(errors, "error")] if errors else []),
        *([counted(len(left) - errors, "warning")] if len(left) > errors else []),
        *([f"{accepted} accepted"] if accepted else []),
    ]
    found = ", ".join(parts) or ("No problems" if result["is_complete"] else "No problems found")
    return found if result["is_complete"] else f"{found}, {'and' if parts else 'but'} a check gave no verdict"


def totals(result: PostflightResult) -> Iterator[str]:
    if tests := result["tests"]:
        yield f"Tests: {tests['passed']} passed, {tests['failed']} failed, {tests['skipped']} skipped."
    if (mutants := result["mutants"]) and mutants["tried"]:
        yield f"Mutants: {mutants['tried'] - mutants['survived']} of {mutants['tried']} noticed by a test."
    if others := len(result["checks_not_affected"]):
        yield f"Not run, as the change cannot affect them: {counted(others, 'other suite')}."


def _problems(result: PostflightResult) -> Iterator[str]:
    problems = result["problems"]
    yield headline(result) + (":" if problems else ".")
    for problem in problems[:SHOWN]:
        yield f"  {problem['severity']:<7} [{problem['id']}] {problem['kind']}: {problem['detail']}"
        if problem["accepted"] or problem["kind"] in result["allowed_kinds"]:
            yield f"          accepted: {problem['accepted'] or 'its kind is allowed in the settings'}"
    if problems[SHOWN:]:
        yield f"  and {len(problems) - SHOWN} more (--json lists them all)"
    if result["base"]["ref"] and any(
        p["severity"] == ERROR for p in standing(problems, result["allowed_kinds"])
    ):
        yield f"To accept one, add the trailer `{FORM}` to a commit on this branch."
    yield from totals(result)
    if tests := result["tests"]:
        yield from (f"Failing before the work too: {test}" for test in tests["old_failures"][:SHOWN])
        yield from (f"Fixed: {test}" for test in tests["fixed"][:SHOWN])


def _calibration(result: PostflightResult) -> Iterator[str]:
    if not result["stated"]:
        return
    share = f"{result['grounded_coverage']:.0%} of the stated vectors have evidence"
    if result["calibration_score"] is None:
        yield f"Insufficient evidence: {share}, and 30% are needed. The self-assessment stands, unverified."
        return
    yield f"Calibration score {result['calibration_score']:.2f} (0 is perfect); {share}."
    yield f"  {'vector':<12} stated  grounded    gap  evidence"
    for vector, stated in result["stated"].items():
        if vector in result["gaps"]:
            grounded = result["grounded"][vector]
            # Findings only add a little to the reading that decides.
            reading = min(
                result["evidence"][vector],
                key=lambda item: (item["source"] == "findings", abs(item["value"] - grounded)),
            )
            figures = (
                f"{grounded:8.2f}  {result['gaps'][vector]:+z5.2f}  {reading['source']}: {reading['detail']}"
            )
        else:
            figures = f"{'-':>8}  {'-':>5}  none"
        yield f"  {vector:<12} {stated:6.2f}  {figures}"


def _claims_and_biases(result: PostflightResult) -> Iterator[str]:
    for name, claim in result["claims"].items():
        truth = "true" if claim["outcome"] else "false"
        outcome = "no evidence" if claim["outcome"] is None else f"{truth}, Brier {claim['brier']:.2f}"
        yield f"Claim {name} at {claim['stated']:g}: {outcome}."
    for name, bias in result["biases"].items():
        if bias["detected"]:
            yield f"Bias, {name.replace('_', ' ')}: {bias['detail']}."
    yield from (f"Still unknown: {text}" for text in result["open_unknowns"][:SHOWN])


def _caveats(result: PostflightResult) -> Iterator[str]:
    yield from (f"No evidence from {item['source']}: {item['reason']}." for item in result["missing"])
    yield from result["warnings"][:SHOWN]


def _joined(lines: list[str | None] | list[str]) -> str:
    """A line break in a name or a message must not pass for a line of ours."""
    return "\n".join(printable(line).replace("\n", "\\n") for line in lines if line)
