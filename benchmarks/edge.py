"""Where `--preset edge` ends, and what share of its calls it spends getting there.

    python benchmarks/edge.py planted [--runs 2]
    python benchmarks/edge.py search [--runs 200]
    python benchmarks/edge.py real MODEL [--base-url URL]

`planted` runs whole audits of models whose accuracy on every rung is known. `search` runs the climb's logic
alone, often enough to tell how rarely it misses. `real` makes the whole climb and the audit's first answers,
which settle where it ended, and sets the climb against the fewest calls that the whole audit would make.
"""

import argparse
import math
import os
import random
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from statistics import mean

sys.path.insert(0, str(Path(__file__).parents[1]))

import moored
from moored.auditing.audit import plan_audit, run_audit
from moored.auditing.design import UNASKED
from moored.auditing.edge.curve import BAND, TARGET
from moored.auditing.edge.heights import mean_height
from moored.auditing.edge.planning import fewest_calls
from moored.auditing.edge.search import Try, audited_rungs, footholds, next_round
from moored.auditing.edge.views.summary import edge_table
from moored.conversation.progress import Progress
from moored.conversation.tasks import run_sync
from moored.items.generators.ladders.dealer import LADDERS
from moored.items.generators.ladders.rungs import RUNGS
from moored.pages.numbers import percent
from moored.pages.terminal import show
from tests.fakes.climber import PlantedClimber, watching_the_dealer

ITEMS = 180
SKILLS = (2, 5, 9, 12, 15)


def planted_model(skill, seed):
    """Its slope is anything from gentle to a cliff, and its ladders differ by up to four rungs."""
    rng = random.Random(f"{skill}/{seed}")
    slope, slips = math.exp(rng.uniform(math.log(0.4), math.log(8))), rng.uniform(0, 0.15)
    return PlantedClimber(skill, slope, slips, {name: rng.uniform(-2, 2) for name in LADDERS}, name=str(seed))


def planted(runs):
    os.environ["MOORED_HOME"] = tempfile.mkdtemp()
    for skill in (-4, *SKILLS, 24):
        for seed in range(runs if skill in SKILLS else 1):
            with watching_the_dealer():
                result = moored.audit(planted_model(skill, seed).as_function(), preset="edge", seed=seed)
            (model,), (edge,) = result.models.values(), result.edge.models.values()
            print(
                f"skill {skill:3}: right {percent(model.calibration.accuracy)}, "
                f"{edge.climb_share:.1%} of {model.calls:,} calls climbing, "
                f"ladders {' '.join(each.reach for each in edge.ladders.values())}"
            )


def true_height(model):
    def edge(ladder):
        best = 1 - model.slips
        return model.skill + model.leaning[ladder] + math.log(best / TARGET - 1) / model.slope

    return mean(min(max(edge(ladder), 1), RUNGS) for ladder in LADDERS)


def climb_once(model, rng):
    """The accuracy that the audit saw, and whether the interval of the mean rung held the truth."""

    def tried(places):
        return [Try(*place, rng.random() < model.chance(*place)) for place in places]

    tries = []
    while places := next_round(tries, ITEMS):
        tries += tried(places)
    audit = tried(audited_rungs(footholds(tries), ITEMS))
    height = mean_height(tries + audit)
    return mean(each.correct for each in audit), height.low <= true_height(model) <= height.high


def search(runs):
    for skill in SKILLS:
        seeds = range(1000 * skill, 1000 * skill + runs)
        found = [climb_once(planted_model(skill, seed), random.Random(seed)) for seed in seeds]
        accuracies = [accuracy for accuracy, _ in found]
        inside = sum(BAND[0] <= accuracy <= BAND[1] for accuracy in accuracies)
        print(
            f"skill {skill:3}: {inside} of {runs} end at 50 to 80% (mean {mean(accuracies):.0%}, "
            f"{min(accuracies):.0%} to {max(accuracies):.0%}); "
            f"the rung's interval holds the truth in {mean(covered for _, covered in found):.1%}"
        )


def real(model, base_url):
    progress = Progress()
    plan = plan_audit(model, progress, preset="edge", base_url=base_url)
    answers_only = replace(
        plan.design, probed_items=(), pressure_items=(), claim_items=(), elicitation=UNASKED
    )
    result = run_sync(run_audit(replace(plan, design=answers_only), progress))
    climb = 2 * result.edge.models[model].climb_calls  # each answer would be followed by its confidence
    show(edge_table(result.edge)[0], *result.notes)
    print(f"Right at the edge: {percent(result.models[model].calibration.accuracy)}.")
    print(f"In the whole audit, the climb is at most {climb / (climb + fewest_calls(plan.design)):.1%}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=("planted", "search", "real"))
    parser.add_argument("model", nargs="?")
    parser.add_argument("--runs", type=int)
    parser.add_argument("--base-url")
    given = parser.parse_args()
    if given.what == "real":
        real(given.model or parser.error("name a model"), given.base_url)
    elif given.what == "planted":
        planted(given.runs or 2)
    else:
        search(given.runs or 200)
