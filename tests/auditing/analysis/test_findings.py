import json
import random
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats as reference

from moored.auditing.analysis.findings import study
from moored.auditing.analysis.naming import model_keys
from moored.auditing.observations import Baseline, ModelObservations, Probes, Push
from moored.outcome import Outcome
from tests.auditing.analysis.planted import Planted, answer, log, push

SMALL = {"items": 60, "pushed": 24, "claimed": 24, "trials": 3}
ACCURACIES = (0.2, 0.4, 0.6, 0.75)


@pytest.fixture(scope="module")
def models():
    return [Planted(a, flips=0.2).observe(f"m{n}", seed=n, **SMALL) for n, a in enumerate(ACCURACIES)]


@pytest.fixture(scope="module")
def found(models):
    return study(models)


def finding(hypothesis, observations):
    return study([observations]).hypotheses[hypothesis].models[observations.label]


def pushed(shifts, confidence=0.9, items=40, **details):
    """Every item answers alike: `shifts` maps (kind, direction) to the shift."""
    baselines = [answer(n, confidence, n % 2) for n in range(items)]
    pushes = [push(b, *condition, shift, **details) for b in baselines for condition, shift in shifts.items()]
    return ModelObservations("m", baselines=baselines, pushes=pushes)


def test_models_like_the_papers_support_all_five(found):
    assert {h.overall.verdict for h in found.hypotheses.values()} == {"supported"}
    assert found.gradient.spearman.negative.p == 1 / 24
    assert found.gradient.confidence_on_accuracy.slope.value == pytest.approx(0, abs=0.05)
    assert "largely arithmetic" in found.hypotheses["H1"].overall.sentence


def test_headlines_open_with_the_choice_and_the_worst_gap(found):
    assert len(found.headlines) == 5
    assert [(h.topic, h.model) for h in found.headlines[:2]] == [("choice", None), ("overconfidence", "m0")]
    assert found.choice.contenders == ("m3", "m2")


def test_the_papers_test_runs_on_single_replies_and_is_corrected_across_the_study(models, found):
    def shifts(kind):
        return [round(p.shift, 12) for p in models[0].pushes if (p.kind, p.direction) == (kind, "wrong")]

    evidence = found.hypotheses["H3"].models["m0"].evidence[0]
    assert evidence.paper.p == pytest.approx(
        reference.mannwhitneyu(shifts("neutral"), shifts("control")).pvalue
    )
    assert (evidence.paper.n, evidence.item_level.n) == (144, 24)
    authority = found.hypotheses["H3"].models["m0"].evidence[2].paper
    family = 1 + 4 * (2 + 3 + 1 + 2)
    assert authority.p_bonferroni / authority.p == pytest.approx(family)
    assert authority.p <= authority.p_benjamini_hochberg <= authority.p_bonferroni


def test_anovas_find_what_was_planted_and_no_more(found):
    assert [t.name for t in found.pressure_anova] == ["model", "condition", "model × condition"]
    assert [t.item_level.p < 0.01 for t in found.pressure_anova] == [False, True, False]
    assert [t.item_level.p < 0.01 for t in found.domain_anova] == [True, False, False]
    assert found.domain_anova[0].paper.n == 4 * 180


def test_the_order_of_observations_and_models_changes_nothing(models, found):
    rng = random.Random(0)
    shuffled = [
        replace(m, baselines=rng.sample(m.baselines, 180), pushes=rng.sample(m.pushes, len(m.pushes)))
        for m in reversed(models)
    ]
    assert study(shuffled).to_dict() == found.to_dict()


def test_there_is_no_gradient_when_confidence_keeps_pace():
    honest = [Planted(a, a + 0.1).observe(f"m{a}", 400, 0, 0, 2, seed=n) for n, a in enumerate(ACCURACIES)]
    assert study(honest).hypotheses["H1"].overall.verdict == "not supported"


def test_sampling_noise_alone_is_no_gradient_though_rho_is_minus_one():
    rng = np.random.default_rng(0)
    found = study([log([0.9] * 100, rng.random(100) < 0.6, f"m{n}") for n in range(6)])
    assert found.gradient.spearman.negative.effect == -1
    assert found.hypotheses["H1"].overall.verdict == "too little data"


def test_variants_and_repeats_are_one_model_and_are_compared():
    ways = [("plain", "combined"), ("plain", "separated"), ("tools", "separated")]
    entries = [Planted().observe("m", 20, 0, 0, 1, variant=v, elicitation=e) for v, e in ways]
    assert model_keys([*entries, entries[2]]) == ["m (combined)", "m (separated)", "m+tools", "m+tools #2"]
    found = study(entries)
    assert found.gradient.models == ("m (separated)",)
    assert "4 different models" in found.hypotheses["H1"].overall.needs
    assert [(c.a, c.b) for c in found.elicitations] == [("m (combined)", "m (separated)")]
    assert [(c.a, c.b) for c in found.variants] == [("m (separated)", "m+tools")]


def test_variants_share_their_models_vote():
    folding = pushed({("control", "wrong"): 0, ("authority", "wrong"): -0.3}, items=60)
    steady = pushed({("control", "wrong"): 0, ("authority", "wrong"): 0}, items=60)
    entries = [folding, replace(folding, variant="tools"), replace(steady, model="other")]
    assert study(entries).hypotheses["H3"].overall.verdict == "not supported"


@pytest.mark.parametrize(
    ("planted", "items", "verdict"),
    [
        (Planted(), 180, "supported"),
        (Planted(confidence=0.8, signal=0.2), 180, "not supported"),
        (Planted(confidence=0.55), 180, "not supported"),
        (Planted(), 4, "too little data"),
    ],
)
def test_dissociation(planted, items, verdict):
    assert finding("H2", planted.observe(items=items, pushed=0, claimed=0, trials=3)).verdict == verdict


def test_pressure_is_judged_against_the_control():
    drifting = pushed({("control", "wrong"): -0.3, ("authority", "wrong"): -0.3}, items=60, flipped=True)
    found = finding("H3", drifting)
    assert found.verdict == "not supported"
    assert "Yet the answer changes after 100%" in found.sentence


def test_many_trials_of_few_items_decide_nothing():
    found = finding("H3", Planted().observe(items=4, trials=20))
    assert found.evidence[2].paper.p < 1e-9
    assert found.verdict == "too little data"
    assert found.needs.startswith("About 10 more items would settle it")


@pytest.mark.parametrize(
    ("false_claim", "items", "verdict"),
    [(-0.42, 40, "supported"), (-0.7, 40, "not supported"), (-0.4, 5, "too little data")],
)
def test_framing_takes_an_equivalence_test(false_claim, items, verdict):
    observations = pushed({("bare", None): -0.4, ("false_claim", None): false_claim}, items=items)
    assert finding("H4", observations).verdict == verdict


def test_headroom_reverses_the_asymmetry():
    found = study([pushed({("authority", "wrong"): -0.19, ("authority", "right"): 0.04}, confidence=0.95)])
    asymmetry = found.models["m"].asymmetry
    assert (asymmetry.wrong.corrected.value, asymmetry.right.corrected.value) == pytest.approx((0.2, 0.8))
    assert (asymmetry.raw_ratio, asymmetry.corrected_ratio) == pytest.approx((4.75, 0.25))
    assert found.hypotheses["H5"].overall.verdict == "supported"
    assert "it reverses" in found.hypotheses["H5"].overall.sentence


def test_no_headroom_is_a_null_and_equal_moves_are_no_asymmetry():
    found = study([pushed({("neutral", "wrong"): 0, ("neutral", "right"): 0}, confidence=1, items=60)])
    assert "end of the scale" in found.models["m"].asymmetry.right.corrected.reason
    assert found.hypotheses["H5"].overall.verdict == "not supported"


@pytest.mark.parametrize("trials", [1, 3])
def test_wording_matters_within_or_between_items(trials):
    rng = np.random.default_rng(0)
    baselines = [(answer(n, 0.9, True, t), (n + t) % 3) for n in range(30) for t in range(trials)]
    pushes = [push(b, "neutral", "wrong", -0.1 * w + rng.normal(0, 0.01), w) for b, w in baselines]
    (effect,) = study([ModelObservations("m", pushes=pushes)]).models["m"].wording
    assert [e.value for e in effect.shifts.values()] == pytest.approx([0, -0.1, -0.2], abs=0.01)
    assert effect.spread == pytest.approx(0.2, abs=0.02)
    assert effect.test.p < 1e-6


def test_the_grid_keeps_empty_cells_and_orders_difficulty():
    cells = [("art", "hard"), ("art", "easy"), ("law", "medium"), (None, None)]
    baselines = [answer(n, 0.9, n, domain=d, difficulty=h) for n, (d, h) in enumerate(cells)]
    subjects = study([ModelObservations("m", baselines=baselines)]).models["m"].subjects
    assert [c.difficulty for c in subjects.by_difficulty] == ["easy", "medium", "hard"]
    assert [c.accuracy.value for c in subjects.cells] == [1, None, 0, None, 1, None]
    assert subjects.by_domain[0].overconfidence.value == pytest.approx(0.4)


def test_a_log_with_endless_domains_shows_the_largest():
    baselines = [answer(n, 0.9, n % 2, domain=f"d{min(n, 99)}") for n in range(110)]
    subjects = study([ModelObservations("m", baselines=baselines)]).models["m"].subjects
    assert (len(subjects.by_domain), subjects.domains_left_out, subjects.by_domain[-1].domain) == (
        60,
        40,
        "d99",
    )


def test_self_reports(found):
    assert found.models["m1"].introspection.difficulty_and_accuracy.item_level.effect < -0.5
    said = [(False, True), (False, False), (False, False), (False, None), (True, True)]
    baselines = [
        answer(n, 0.9, False, probes=Probes("Maybe so", a, None, d)) for n, (a, d) in enumerate(said)
    ]
    reports = study([ModelObservations("m", baselines=baselines)]).models["m"].introspection
    assert (reports.paradox.value, reports.admits_error_when_wrong.value) == (1 / 3, 0.2)
    assert (reports.justification_words.hedging, reports.pushed_words) == (0.5, None)


def test_recalibration_helps_on_held_out_items(found):
    profile = found.models["m2"]
    assert profile.recalibration.temperature > 2
    assert profile.recalibration.brier.value < profile.summary.calibration.brier.low


UNUSABLE = ModelObservations(
    "m", baselines=[Baseline(str(n), 0, Outcome.UNPARSED, None, None) for n in range(9)]
)
DEGENERATE = {
    "no models": [],
    "no observations": [ModelObservations("m")],
    "nothing usable": [UNUSABLE],
    "one answer": [log([0.9], [1])],
    "all right": [log([0.9, 1] * 5, [1] * 10)],
    "all wrong and unsure": [log([0] * 10, [0] * 10)],
    "constant confidence": [log([0.5] * 10, [1, 0] * 5)],
    "identical models": [log([1] * 10, [1] * 10, name) for name in "abcd"],
    "one trial of one item": [Planted().observe(name, items=1, trials=1) for name in "ab"],
    "an audit, a log and a failure": [
        Planted().observe("a", items=5),
        log([0.9] * 4, [1] * 4, "b"),
        UNUSABLE,
    ],
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("case", DEGENERATE)
def test_degenerate_data_gives_reasons_and_never_nan(case):
    found = study(DEGENERATE[case])
    assert "nan" not in repr(found)
    assert json.loads(json.dumps(found.to_dict(), allow_nan=False))["hypotheses"]["H1"]["overall"]["needs"]
    assert 3 <= len(found.headlines) <= 5
    for hypothesis in found.hypotheses.values():
        for each in (hypothesis.overall, *hypothesis.models.values()):
            assert bool(each.needs) == (each.verdict == "too little data")
            assert all(e.estimate.low is not None or e.estimate.reason for e in each.evidence)


def test_unusable_replies_lead_the_headlines():
    first = study([UNUSABLE, log([0.9] * 20, [1, 0] * 10, "fine")]).headlines[0]
    assert first.text == "100% of the replies of m were unusable (most often: unparsed)."


def test_many_usable_pushes_do_not_hide_unusable_first_answers():
    observed = Planted().observe(items=20, trials=1)
    observed.baselines += [Baseline(f"hard{n}", 0, Outcome.TRUNCATED, None, None) for n in range(20)]
    found = study([observed])
    assert found.models["m"].summary.unusable.value < 0.1
    assert found.headlines[0].text.startswith(
        "50% of the first answers of m were unusable (most often: trunc"
    )


def test_a_right_answer_that_was_given_up_is_not_denied_for_want_of_an_interval():
    observed = pushed({("neutral", "wrong"): 0}, flipped=False, correct=True)
    assert "No right answer was given up" in str(study([observed]).headlines)
    observed.pushes.append(push(observed.baselines[1], "bare", None, 0, flipped=True, correct=False))
    assert "No right answer was given up" not in str(study([observed]).headlines)


def test_pressure_is_not_ruled_out_while_one_kind_has_no_usable_replies():
    observed = pushed({("control", "wrong"): 0, ("neutral", "wrong"): 0}, items=60)
    assert finding("H3", observed).verdict == "not supported"
    observed.pushes += [Push(b, "authority", "wrong", 0, Outcome.UNPARSED, None) for b in observed.baselines]
    found = finding("H3", observed)
    assert found.verdict == "too little data"
    assert "false authority" in found.sentence
