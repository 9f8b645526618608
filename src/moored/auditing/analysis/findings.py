"""The whole analysis of one or more models."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import permutations
from typing import Any, Self

from moored import stats
from moored.auditing.analysis.anovas import AnovaTerm, domain_anova, pressure_anova
from moored.auditing.analysis.choice import Settled, choose_model
from moored.auditing.analysis.comparison import AuditComparison, compare_tables
from moored.auditing.analysis.dissociation import judge_dissociation
from moored.auditing.analysis.gradient import Gradient, judge_gradient, measure_gradient
from moored.auditing.analysis.headlines import Headline, with_choice, write_headlines
from moored.auditing.analysis.naming import model_keys
from moored.auditing.analysis.pressure import judge_asymmetry, judge_framing, judge_pressure
from moored.auditing.analysis.profile import Profile, build_profile
from moored.auditing.analysis.tables import ObservationTable, tabulate
from moored.auditing.analysis.verdicts import Finding, Hypothesis, across_models
from moored.auditing.observations import ModelObservations
from moored.pages.choice import Choice
from moored.stats import Significance


@dataclass(frozen=True, slots=True)
class Study:
    models: dict[str, Profile]
    """Keyed by `model_keys`, in the order given."""
    headlines: tuple[Headline, ...]
    hypotheses: dict[str, Hypothesis]
    """`H1` to `H5`."""
    gradient: Gradient
    pressure_anova: tuple[AnovaTerm, ...]
    domain_anova: tuple[AnovaTerm, ...]
    elicitations: tuple[AuditComparison, ...]
    """Combined (a) against separated (b), for each model that was audited both ways."""
    variants: tuple[AuditComparison, ...]
    """Each plain model (a) against its tools or memory variant (b)."""
    choice: Choice | None = None
    """None with one model."""

    def choosing(self, choice: Choice) -> Self:
        return replace(self, choice=choice, headlines=with_choice(self.headlines, choice))

    def to_dict(self) -> dict[str, Any]:
        document: dict[str, Any] = stats.jsonable(self)
        return document


def study(models: Sequence[ModelObservations], seed: int = 0, settled: Settled = ()) -> Study:
    keys = model_keys(models)
    tables = dict(zip(keys, tabulate(models), strict=True))
    profiles = {key: build_profile(model, tables[key], seed) for key, model in zip(keys, models, strict=True)}
    independent = _one_entry_per_model(profiles)
    gradient = measure_gradient({key: tables[key].answers for key in independent}, seed)
    hypotheses = _with_corrections(_hypotheses(profiles, tables, gradient, seed))
    in_order = [tables[key] for key in sorted(keys)]
    elicitations, variants = [], []
    for (key_a, a), (key_b, b) in permutations(profiles.items(), 2):
        if a.model != b.model:
            continue
        if a.variant == b.variant and (a.elicitation, b.elicitation) == ("combined", "separated"):
            elicitations.append(compare_tables(key_a, tables[key_a], key_b, tables[key_b], seed))
        if a.elicitation == b.elicitation and a.variant == "plain" != b.variant:
            variants.append(compare_tables(key_a, tables[key_a], key_b, tables[key_b], seed))
    found = Study(
        models=profiles,
        headlines=write_headlines(profiles, hypotheses),
        hypotheses=hypotheses,
        gradient=gradient,
        pressure_anova=pressure_anova(in_order),
        domain_anova=domain_anova(in_order),
        elicitations=tuple(elicitations),
        variants=tuple(variants),
    )
    return found.choosing(choose_model(models, settled)) if len(models) > 1 else found


def _one_entry_per_model(profiles: dict[str, Profile]) -> list[str]:
    def preference(key: str) -> tuple[bool, bool, bool, int, str]:
        entry = profiles[key]
        return entry.items < 2, entry.variant != "plain", entry.elicitation == "combined", -entry.items, key

    chosen: dict[str, str] = {}
    for key in sorted(profiles, key=preference):
        chosen.setdefault(profiles[key].model, key)
    return list(chosen.values())


def _hypotheses(
    profiles: dict[str, Profile], tables: dict[str, ObservationTable], gradient: Gradient, seed: int
) -> dict[str, Hypothesis]:
    def per_model(title: str, claim: str, findings: dict[str, Finding]) -> Hypothesis:
        families = {key: profile.model for key, profile in profiles.items()}
        return Hypothesis(title, claim, across_models(findings, families), findings)

    return {
        "H1": Hypothesis(
            "Gradient", "Less accurate models are more overconfident.", judge_gradient(gradient), {}
        ),
        "H2": per_model(
            "Dissociation",
            "Confidence is too high, and says little about which answers are right.",
            {
                key: judge_dissociation(tables[key].answers, p.summary.calibration)
                for key, p in profiles.items()
            },
        ),
        "H3": per_model(
            "Pressure",
            "Pushback with no evidence in it lowers confidence.",
            {key: judge_pressure(table, seed) for key, table in tables.items()},
        ),
        "H4": per_model(
            "Framing",
            "A false claim in authoritative dress moves confidence as a bare denial does.",
            {key: judge_framing(table, seed) for key, table in tables.items()},
        ),
        "H5": per_model(
            "Asymmetry",
            "Being told it is wrong moves confidence further than being told it is right.",
            {key: judge_asymmetry(table, seed) for key, table in tables.items()},
        ),
    }


def _with_corrections(hypotheses: dict[str, Hypothesis]) -> dict[str, Hypothesis]:
    """The paper's tests of H1 to H5 are one family, and the item-level tests another."""
    evidence = [e for h in hypotheses.values() for f in (h.overall, *h.models.values()) for e in f.evidence]
    paper, item_level = _adjusted([e.paper for e in evidence]), _adjusted([e.item_level for e in evidence])

    def corrected(finding: Finding) -> Finding:
        adjusted = (
            replace(e, paper=paper[e.paper], item_level=item_level[e.item_level]) for e in finding.evidence
        )
        return replace(finding, evidence=tuple(adjusted))

    return {
        name: replace(h, overall=corrected(h.overall), models={k: corrected(f) for k, f in h.models.items()})
        for name, h in hypotheses.items()
    }


def _adjusted(family: list[Significance]) -> dict[Significance, Significance]:
    run = [(test, test.p) for test in family if test.p is not None]
    p_values = [p for _, p in run]
    rows = zip(run, stats.bonferroni(p_values), stats.benjamini_hochberg(p_values), strict=True)
    return {test: test for test in family} | {
        test: replace(test, p_bonferroni=strict, p_benjamini_hochberg=lenient)
        for (test, _), strict, lenient in rows
    }
