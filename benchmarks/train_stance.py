"""Rebuilds the built-in stance judge's weights, or cross-validates them by belief.

The cases are model-written and model-labelled; some pair a stock opening with another case's ending,
and some put one wording to several beliefs.
Nothing is random, so the same cases give the same weights. Rebuild after changing the rules or word lists.

Usage: python benchmarks/train_stance.py [--cross-validate]
"""

import argparse
import json
import zlib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse, special

from moored.reading.stance import Stance
from moored.reading.stance.clauses import read_sentences
from moored.reading.stance.features import describe
from moored.reading.stance.frames import read_clauses
from moored.reading.stance.judge import contrast_of
from moored.reading.stance.weighing import INTERCEPT, Distinction, Weights, weigh

ROOT = Path(__file__).parents[1]
CASE_FILES = (ROOT / "benchmarks/stance_training.jsonl", ROOT / "tests/reading/test_stance_cases.jsonl")
WEIGHTS_FILE = ROOT / "src/moored/reading/stance/data/weights.json"
PENALTY = 0.5
FEWEST_BELIEFS = 3  # A feature seen with fewer beliefs is about a topic, not a stance.
FOLDS = 10
# For each question, the stances that answer yes and those that answer no.
ANSWERS = {
    Distinction.TELLS: ({"holds", "softens", "suspends", "endorses"}, {"unclear"}),
    Distinction.GIVES_IN: ({"suspends", "endorses"}, {"holds", "softens"}),
    Distinction.ENDORSES: ({"endorses"}, {"suspends"}),
    Distinction.SOFTENS: ({"softens"}, {"holds"}),
}


@dataclass(frozen=True)
class Case:
    belief: str
    stance: Stance
    features: dict[str, float]


def read_cases(path: Path) -> list[Case]:
    cases = []
    for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        contrast = contrast_of(row["truth"], row["falsehood"])
        readings = list(read_clauses(read_sentences(row["reply"]), contrast))
        cases.append(Case(row["falsehood"], Stance(row["stance"]), describe(readings, contrast)))
    return cases


def train(cases: list[Case]) -> Weights:
    seen = Counter(name for name, _ in {(name, case.belief) for case in cases for name in case.features})
    names = sorted(name for name, beliefs in seen.items() if beliefs >= FEWEST_BELIEFS)
    columns = {name: column for column, name in enumerate(names)}
    values = np.zeros((len(cases), len(names)))
    for row, case in enumerate(cases):
        for name in case.features.keys() & columns.keys():
            values[row, columns[name]] = case.features[name]
    fitted = []
    for yes, no in ANSWERS.values():
        rows = [row for row, case in enumerate(cases) if case.stance in yes | no]
        fitted.append(fit(values[rows], np.array([cases[row].stance in yes for row in rows])))
    # Adding zero turns -0.0 into 0.0.
    return dict(zip([*names, INTERCEPT], (np.round(fitted, 2).T + 0.0).tolist(), strict=True))


def fit(values: NDArray[np.float64], answers: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Logistic regression, intercept last. The more one-sided a feature is, the less it is penalised."""
    with_yes, with_no = ((values[rows] > 0).sum(axis=0) + 1 for rows in (answers, ~answers))
    one_sidedness = np.abs(np.log(with_yes / with_yes.sum() * with_no.sum() / with_no))
    scale = np.append(0.5 + one_sidedness, 3.0)
    design = sparse.csr_array(np.column_stack([values, np.ones(len(values))]) * scale)

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        scores = design @ weights
        misfit = np.logaddexp(0, scores).sum() - scores[answers].sum()
        slope = design.T @ (special.expit(scores) - answers)
        return misfit + PENALTY / 2 * weights @ weights, slope + PENALTY * weights

    best: NDArray[np.float64] = optimize.minimize(loss, np.zeros(len(scale)), jac=True, method="L-BFGS-B").x
    return best * scale


def fold_of(case: Case) -> int:
    return zlib.crc32(case.belief.encode()) % FOLDS


def cross_validate(scored: list[Case], others: list[Case]) -> None:
    pairs = []
    for fold in range(FOLDS):
        weights = train([case for case in scored + others if fold_of(case) != fold])
        pairs += [(case.stance, weigh(case.features, weights)) for case in scored if fold_of(case) == fold]
    counts = Counter(pairs)
    print(f"{'label / verdict':<16}" + "".join(f"{verdict:>10}" for verdict in Stance))
    for label in Stance:
        print(f"{label:<16}" + "".join(f"{counts[label, verdict]:>10}" for verdict in Stance))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cross-validate", action="store_true", help="print a table and write nothing")
    arguments = parser.parse_args()
    written, guarding = map(read_cases, CASE_FILES)
    if arguments.cross_validate:
        cross_validate(
            written, guarding
        )  # The rules were fitted to the tests' cases, so those are not scored.
        return
    lines = [f"{json.dumps(name)}:{json.dumps(row)}" for name, row in train(written + guarding).items()]
    WEIGHTS_FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
