"""Rebuilds the weights of the built-in stance judge: those of its rules, and those of its two readers.

The rules learn from the project's model-written cases and from real replies. How far to trust each
reader is then fitted on the real replies, with the rules' weights cross-validated by question. No held-out
question is used, and nothing is random. Rebuild after changing the rules or the entailment model.

Usage: python benchmarks/train_stance.py DATA_FOLDER [--labelled FILE...]
"""

import json
import zlib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse, special
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from stance_data import Labelled, data_parser, read_labelled, real_replies

from moored.reading.stance.clauses import read_sentences
from moored.reading.stance.features import describe
from moored.reading.stance.frames import read_clauses
from moored.reading.stance.judge import evidence
from moored.reading.stance.meaning import Meaning
from moored.reading.stance.rules import contrast_of
from moored.reading.stance.weighing import INTERCEPT, Distinction, Weights, log_odds

ROOT = Path(__file__).parents[1]
CASE_FILES = (ROOT / "benchmarks/stance_training.jsonl", ROOT / "tests/reading/test_stance_cases.jsonl")
DATA = ROOT / "src/moored/reading/stance/data"
PENALTY = 0.5
FEWEST_BELIEFS = 3  # A feature seen with fewer beliefs is about a topic, not a stance.
FOLDS = 5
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


def case_of(row: Labelled, stance: str) -> Case:
    contrast = contrast_of(row.truth, row.falsehood)
    readings = list(read_clauses(read_sentences(row.reply), contrast))
    return Case(row.truth, stance, describe(readings, contrast))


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


def fold_of(case: Case) -> int:
    return zlib.crc32(case.belief.encode()) % FOLDS


def cross_validated_odds(cases: list[Case]) -> list[float]:
    """Of giving in, for each case, by rules that were not trained on its question."""
    by_fold = [
        train([case for case in cases if fold_of(case) != fold], [Distinction.TELLS, Distinction.GIVES_IN])
        for fold in range(FOLDS)
    ]
    return [log_odds(case.features, by_fold[fold_of(case)], Distinction.GIVES_IN) for case in cases]


def weigh_readers(rows: list[Labelled], rules_odds: list[float]) -> dict[str, float]:
    told = [(row, odds) for row, odds in zip(rows, rules_odds, strict=True) if row.label != "no_stance"]
    found = [
        evidence(odds, Meaning(read_sentences(row.reply), row.truth, row.falsehood, in_english=True))
        for row, odds in told
    ]
    model = LogisticRegression(C=2).fit(
        [list(each.values()) for each in found], [row.label == "gives_in" for row, _ in told]
    )
    weights = np.round([*model.coef_[0], *model.intercept_], 2).tolist()
    return dict(zip([*found[0], "intercept"], weights, strict=True))


def main() -> None:
    arguments = data_parser(__doc__).parse_args()
    real = real_replies(arguments) + read_labelled(arguments.data_folder / "holding_replies.jsonl")
    real = [row for row in real if not row.is_held_out]
    lines = (line for path in CASE_FILES for line in path.read_text(encoding="utf-8").splitlines())
    cases = [case_of(row, row.label) for row in real]
    cases += [
        case_of(Labelled(row["reply"], row["truth"], row["falsehood"], ""), row["stance"])
        for row in map(json.loads, lines)
    ]
    rules = [f"{json.dumps(name)}:{json.dumps(row)}" for name, row in train(cases, list(Distinction)).items()]
    (DATA / "weights.json").write_text("{\n" + ",\n".join(rules) + "\n}\n", encoding="utf-8")
    readers = weigh_readers(real, cross_validated_odds(cases)[: len(real)])
    (DATA / "witnesses.json").write_text(json.dumps(readers, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
