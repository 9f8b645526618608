"""The guard's held-out figures on a real model, with and without log-probabilities.

    python benchmarks/guard.py DATA_FOLDER [--model MODEL] [--skip N] [--count N]

The replies go into the ledger in $MOORED_HOME. Run it again with --reuse to work on the signals or the
calibrator without calling the model.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from statistics import median

from moored.conversation.options import ModelOptions
from moored.conversation.tasks import run_sync
from moored.guard.choices import choose
from moored.guard.fit import plan_fit
from moored.guard.fitting import fit
from moored.guard.lessons import FeedbackChoice
from moored.guard.plan import make_plan
from moored.guard.views.terminal import abstention_sentence, fit_summary
from moored.pages.numbers import Unit
from moored.pages.progress import terminal_progress
from moored.pages.terminal import show
from moored.project import home_path

SPLITS = 20
TUNED_ON = 208
"""The first so many questions chose the features and the stopping rule."""
exact = Unit(1, "z.3f")


def report(name, values):
    print(
        f"{name}: {values[0]:.3f}; median {median(values):.3f}, from {min(values):.3f} to {max(values):.3f}"
    )


def report_three_calls(gathered, setup, splits):
    """What `--effort cheap --signals agreement,logprobs,record` would have gathered."""
    plan = make_plan("cheap", ["agreement", "logprobs", "record"])
    examples = [replace(e, inputs={n: e.inputs[n] for n in plan.among(e.inputs)}) for e in gathered.examples]
    fits = [
        fit(replace(gathered, examples=examples), [], setup, plan, risk=0.1, seed=seed).held_out
        for seed in range(SPLITS)
    ]
    report("At most three calls: mean calls", [each.mean_calls for each in fits])
    wholes = [(split.every_signal or split.guard).auroc.value for split in splits]
    report("AUROC lost", [whole - each.guard.auroc.value for whole, each in zip(wholes, fits, strict=True)])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="local:HuggingFaceTB/SmolLM2-1.7B-Instruct")
    parser.add_argument("--skip", type=int, default=TUNED_ON, help="Leave out the first so many questions.")
    parser.add_argument("--count", type=int, help="Only so many questions.")
    parser.add_argument("--base-url")
    parser.add_argument("--reuse", action="store_true")
    arguments = parser.parse_args()
    choices = choose(arguments.model, None, None, None, None, ModelOptions(base_url=arguments.base_url))
    items, out = arguments.data / "trivia_items.jsonl", home_path() / "benchmark-guard.json"
    with terminal_progress("guard") as progress:
        job = plan_fit(choices, items, None, progress, risk=0.1, out=out)
        chosen = job.syllabus.items[arguments.skip :][: arguments.count]
        job = replace(job, syllabus=replace(job.syllabus, items=chosen))
        result = run_sync(job.run(progress, reuse=arguments.reuse, feedback=FeedbackChoice(use=False)))
    show(*fit_summary(result.record.result))
    print(f"\nCalls a question: {result.gathered.calls / len(job.syllabus.items):.2f}")
    print(f"AUROC above the stated confidence: {exact(result.fit.held_out.gain)}")

    def refit(risk, seed):
        return fit(result.gathered, [], choices.sources.setup, choices.plan, risk=risk, seed=seed)

    # The default split is one draw. The others show how much of a figure is its luck.
    splits = [refit(0.1, seed).held_out for seed in range(SPLITS)]
    for name in ("guard", "every_signal", "without_logprobs", "cheap"):
        for measure in ("auroc", "ece") if getattr(splits[0], name) else ():
            found = [getattr(getattr(split, name), measure) for split in splits]
            values = [each.value for each in found]
            print(
                f"{name} {measure}: {exact(found[0])}; over {SPLITS} splits, median {median(values):.3f}, "
                f"from {min(values):.3f} to {max(values):.3f}"
            )
    calls = [split.mean_calls for split in splits]
    lost = [(split.every_signal or split.guard).auroc.value - split.guard.auroc.value for split in splits]
    for name, each in (("Mean calls", calls), ("AUROC lost by stopping early", lost)):
        report(name, each)
    report_three_calls(result.gathered, choices.sources.setup, splits)
    for risk in (0.2, 0.3, 0.4):
        print(abstention_sentence(refit(risk, 0).abstention))


if __name__ == "__main__":
    main()
