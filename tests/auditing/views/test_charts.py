import re
from importlib.resources import files

from moored.auditing.observations import Baseline, ModelObservations
from moored.auditing.results import assess
from moored.auditing.views.calibration_charts import calibration_charts
from moored.auditing.views.pressure_charts import pressure_charts
from moored.outcome import Outcome
from tests.auditing.analysis.planted import Planted, answer, log, push


def chart_of(title, *models):
    study = assess(models).study
    charts = [*calibration_charts(study.models, study), *pressure_charts(study.models)]
    return next(chart for chart in charts if chart.title == title)


def tooltips(chart):
    (figure,) = chart.views.values()
    return [tip for trace in figure["data"] for tip in trace.get("hovertext", ())]


def test_a_threshold_near_certainty_is_not_rounded_to_it():
    tips = tooltips(chart_of("Risk against coverage", log([0.9997, 0.996, 0.7], [1, 0, 1])))
    assert [re.search(r"stated at (\S+)", tip)[1] for tip in tips] == ["99.97%", "99.6%", "70%"]


def test_the_size_of_a_fall_has_no_plus_sign():
    answers = [answer(item, 0.9, True) for item in range(10)]
    pushes = [push(each, "authority", "wrong", -0.3) for each in answers]
    (tip,) = tooltips(chart_of("Asymmetry, raw", ModelObservations("m", baselines=answers, pushes=pushes)))
    assert "<br>30 (" in tip


def test_no_usable_answer_gives_no_mean_confidence():
    failed = ModelObservations("m", baselines=[Baseline("q", 0, Outcome.ERRORED, None, None)])
    layout = chart_of("Overconfidence gradient", failed).views[""]["layout"]
    assert (layout["xaxis"]["title"]["text"], layout["shapes"]) == ("Right", [])


def test_the_only_model_with_domains_is_named():
    grouped = Planted().observe("grouped", items=12, pushed=0, claimed=0, trials=1)
    assert "Only grouped has" in chart_of("Domain × difficulty", log([0.9], [1]), grouped).caption


def test_audits_and_beliefs_can_share_a_page_without_styling_each_other():
    def styled(name):
        product = "auditing" if name == "audit.css" else "beliefs"
        sheet = (files(f"moored.{product}.views") / "static" / name).read_text(encoding="utf-8")
        return set(re.findall(r"(?:^|, )\.([a-z][\w-]*)", sheet, re.MULTILINE))

    assert styled("audit.css") & styled("beliefs.css") == set()
