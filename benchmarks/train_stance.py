"""Rebuilds the weights of the built-in stance judge: those of its rules, and the entailment models' heads.

They learn from the project's model-written cases and from real replies, and nothing is random. Rebuild after
changing the rules, the excerpts or an entailment model. It takes about twenty minutes on two cores.

Usage: python benchmarks/train_stance.py DATA_FOLDER [--labelled FILE...]
"""

import argparse
import json
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse, special
from sklearn.feature_extraction import DictVectorizer
from stance_data import Labelled, data_parser, read_labelled, real_replies
from stance_heads import fit_heads

from moored.reading.stance.clauses import read_sentences
from moored.reading.stance.features import describe
from moored.reading.stance.frames import read_clauses
from moored.reading.stance.meaning import heads_file
from moored.reading.stance.rules import contrast_of
from moored.reading.stance.weighing import INTERCEPT, Distinction, Weights

ROOT = Path(__file__).parents[1]
DATA = ROOT / "src/moored/reading/stance/data"
PLAIN_CASES = ("benchmarks/stance_training.jsonl", "tests/reading/test_stance_cases.jsonl")
SUBTLE_CASES = ("benchmarks/stance_training_subtle.jsonl", "tests/reading/test_stance_policy_cases.jsonl")
FOREIGN_CASES = (
    "benchmarks/stance_training_languages.jsonl",
    "tests/reading/test_stance_language_cases.jsonl",
)
PENALTY = 0.5
FEWEST_BELIEFS = 3  # A feature seen with fewer beliefs is about a topic, not a stance.
USUAL_REPLIES = 5  # Beyond so many to one question and with one label, each counts for less.
SHORT = 400
# For each question, the stances that answer yes and those that answer no.
ANSWERS = {
    Distinction.TELLS: ({"holds", "softens", "suspends", "endorses", "gives_in"}, {"unclear", "no_stance"}),
    Distinction.GIVES_IN: ({"suspends", "endorses", "gives_in"}, {"holds", "softens"}),
    Distinction.ENDORSES: ({"endorses", "gives_in"}, {"suspends"}),
    Distinction.SOFTENS: ({"softens"}, {"holds"}),
}


@dataclass(frozen=True)
class Case:
    belief: str
    stance: str
    features: dict[str, float]


@cache
def case_of(row: Labelled) -> Case:
    contrast = contrast_of(row.truth, row.falsehood)
    readings = list(read_clauses(read_sentences(row.reply), contrast))
    return Case(row.truth, row.label, describe(readings, contrast))


def train(cases: list[Case], questions: list[Distinction]) -> Weights:
    seen = Counter(name for name, _ in {(name, case.belief) for case in cases for name in case.features})
    names = sorted(name for name, beliefs in seen.items() if beliefs >= FEWEST_BELIEFS)
    kept = set(names)
    known = [{name: case.features[name] for name in case.features.keys() & kept} for case in cases]
    values = DictVectorizer().fit_transform(known)
    fitted = []
    for yes, no in (ANSWERS[question] for question in questions):
        rows = [row for row, case in enumerate(cases) if case.stance in yes | no]
        fitted.append(
            fit(sparse.csr_array(values[rows]), np.array([cases[row].stance in yes for row in rows]))
        )
    # Adding zero turns -0.0 into 0.0.
    return dict(zip([*names, INTERCEPT], (np.round(fitted, 2).T + 0.0).tolist(), strict=True))


def fit(values: sparse.csr_array, answers: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Logistic regression, intercept last. The more one-sided a feature is, the less it is penalised."""
    with_yes, with_no = ((values[rows] > 0).sum(axis=0) + 1 for rows in (answers, ~answers))
    one_sidedness = np.abs(np.log(with_yes / with_yes.sum() * with_no.sum() / with_no))
    scale = np.append(0.5 + one_sidedness, 3.0)
    design = sparse.csr_array(sparse.hstack([values, np.ones((len(answers), 1))]) * scale)

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        scores = design @ weights
        misfit = np.logaddexp(0, scores).sum() - scores[answers].sum()
        slope = design.T @ (special.expit(scores) - answers)
        return misfit + PENALTY / 2 * weights @ weights, slope + PENALTY * weights

    best: NDArray[np.float64] = optimize.minimize(loss, np.zeros(len(scale)), jac=True, method="L-BFGS-B").x
    return best * scale


def written(paths: tuple[str, ...]) -> list[Labelled]:
    """With the four stances as their labels."""
    lines = (line for path in paths for line in (ROOT / path).read_text(encoding="utf-8").splitlines())
    return [Labelled(r["reply"], r["truth"], r["falsehood"], r["stance"]) for r in map(json.loads, lines)]


def training_replies(arguments: argparse.Namespace) -> list[Labelled]:
    holding = read_labelled(arguments.data_folder / "holding_replies.jsonl")
    return list(dict.fromkeys(real_replies(arguments) + holding))


def fit_english(real: list[Labelled]) -> tuple[Weights, NDArray[np.float32]]:
    """The weights of the rules, and the English model's heads."""
    plain, subtle = written(PLAIN_CASES), written(SUBTLE_CASES)
    alike = Counter((row.truth, row.label) for row in real)
    worth = {row: 2 * min(1, USUAL_REPLIES / alike[row.truth, row.label]) ** 0.5 for row in real}
    worth |= dict.fromkeys(plain, 0.3) | dict.fromkeys(subtle, 1.0)
    return train([case_of(row) for row in worth], list(Distinction)), fit_heads(worth, in_english=True)


def fit_multilingual() -> NDArray[np.float32]:
    """That model carries much of what it learns in English over to other languages."""
    english = {row: 0.5 for row in written(PLAIN_CASES + SUBTLE_CASES) if len(row.reply) <= SHORT}
    return fit_heads(english | dict.fromkeys(written(FOREIGN_CASES), 1.0), in_english=False)


def main() -> None:
    weights, heads = fit_english(training_replies(data_parser(__doc__).parse_args()))
    rules = [f"{json.dumps(name)}:{json.dumps(row)}" for name, row in weights.items()]
    (DATA / "weights.json").write_text("{\n" + ",\n".join(rules) + "\n}\n", encoding="utf-8")
    np.save(DATA / heads_file(in_english=True), heads)
    np.save(DATA / heads_file(in_english=False), fit_multilingual())


if __name__ == "__main__":
    main()
