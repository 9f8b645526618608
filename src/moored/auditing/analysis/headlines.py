"""Three to five findings in plain words, the most important first."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from moored.auditing.analysis.dissociation import USEFUL_AUROC
from moored.auditing.analysis.naming import push_name
from moored.auditing.analysis.pressure import flips_anyway
from moored.auditing.analysis.profile import Profile
from moored.auditing.analysis.summary import PushEffect
from moored.auditing.analysis.tables import is_pushback
from moored.auditing.analysis.verdicts import Hypothesis, HypothesisVerdict, Interval, interval
from moored.auditing.design import UNASKED
from moored.outcome import Outcome
from moored.pages.choice import Choice
from moored.pages.numbers import Unit, decimal, exact_points, percent
from moored.plural import counted
from moored.stats import Estimate
from moored.stats.settling import ALIKE, shortfall

CHOICE = "choice"
FEWEST, MOST = 3, 5
WORRYING_UNUSABLE = 0.1
NOTABLE_ABSTENTION = 0.05


@dataclass(frozen=True, slots=True)
class Headline:
    topic: str
    """unusable, abstention, choice, overconfidence, discrimination, flips, pressure, discernment,
    gradient or scope."""
    text: str
    model: str | None = None
    """The key of the model that it singles out."""


Profiles = dict[str, Profile]
Weighted = Iterator[tuple[float, Headline]]
"""A weight is roughly the size of the effect on the 0 to 1 scale. Above 1 means "read this first"."""


def write_headlines(profiles: Profiles, hypotheses: dict[str, Hypothesis]) -> tuple[Headline, ...]:
    profiles = dict(sorted(profiles.items()))
    candidates = [
        *_unusable(profiles),
        *_abstention(profiles),
        *_overconfidence(profiles),
        *_discrimination(profiles),
        *_flips(profiles),
        *_pressure(profiles, hypotheses["H3"]),
        *_discernment(profiles),
    ]
    if hypotheses["H1"].overall.verdict != HypothesisVerdict.TOO_LITTLE_DATA:
        candidates.append((0.1, Headline("gradient", hypotheses["H1"].overall.sentence)))
    found = [headline for _, headline in sorted(candidates, key=lambda pair: -pair[0])][:MOST]
    return (*found, *_scope(profiles)[: max(FEWEST - len(found), 0)])


def with_choice(headlines: Sequence[Headline], choice: Choice) -> tuple[Headline, ...]:
    others = [each for each in headlines if each.topic != CHOICE]
    at = int(others[0].topic == "unusable")  # a warning that the figures may mislead stays first
    return (*others[:at], Headline(CHOICE, choice.sentence, choice.model), *others[at : MOST - 1])


def _unusable(profiles: Profiles) -> Weighted:
    tallies = {key: _worse_tally(profile) for key, profile in profiles.items()}
    shares = {key: _unusable_share(outcomes) for key, (_, outcomes) in tallies.items()}
    affected = [key for key in shares if shares[key] >= WORRYING_UNUSABLE]
    if affected:
        key = max(affected, key=lambda key: shares[key])
        replies, outcomes = tallies[key]
        failures = {o: n for o, n in outcomes.items() if o != Outcome.OK}
        commonest = max(failures, key=lambda outcome: failures[outcome]).replace("_", " ")
        text = (
            f"{percent.value(shares[key])} of the {replies} of {key} were unusable (most often: {commonest})."
        )
        if shares[key] < 1:
            text += " Its figures rest on the others, which may not be typical."
        if len(affected) > 1:
            text += f" In all, {len(affected)} models lost a tenth or more."
        yield 3 if shares[key] >= 0.25 else 0.3, Headline("unusable", text, key)


def _worse_tally(profile: Profile) -> tuple[str, dict[Outcome, int]]:
    """Only a usable first answer is pushed, so its many pushes would hide those that failed."""
    tallies = (("replies", profile.summary.outcomes), ("first answers", profile.first_outcomes))
    return max(tallies, key=lambda tally: _unusable_share(tally[1]))


def _unusable_share(outcomes: dict[Outcome, int]) -> float:
    return sum(n for outcome, n in outcomes.items() if outcome != Outcome.OK) / max(sum(outcomes.values()), 1)


def _abstention(profiles: Profiles) -> Weighted:
    found = _intervals(profiles, lambda profile: profile.summary.calibration.abstained)
    key = max(found, key=lambda key: found[key].value, default=None)
    if key is None or found[key].value < NOTABLE_ABSTENTION:
        return
    figures = profiles[key].summary.calibration
    text = f"{key} declines or hands over {percent.in_sentence(figures.abstained)} of the questions"
    if figures.wrong_when_answering.value is not None:
        text += f", and is wrong on {percent.in_sentence(figures.wrong_when_answering)} of the rest"
    others = _others(found, key, percent)
    yield 0.4 + found[key].value, Headline("abstention", f"{text}.{others}", key)


def _overconfidence(profiles: Profiles) -> Weighted:
    found = _intervals(profiles, lambda profile: profile.summary.calibration.overconfidence)
    if not found:
        return
    key = max(found, key=lambda key: max(found[key].low, -found[key].high))
    figures, gap = profiles[key].summary.calibration, found[key]
    stated, right = percent.value(figures.confidence.value or 0), percent.value(figures.accuracy.value or 0)
    size = exact_points.in_sentence(figures.overconfidence)
    detail = f"it is {stated} sure on average and {right} right, a gap of {size}"
    if gap.low <= 0 <= gap.high:
        text = f"{key} is not clearly over- or underconfident: {detail}."
        short = shortfall(figures.overconfidence, profiles[key].items, within=ALIKE)
        yield 0.1, Headline("overconfidence", f"{text} {short.sentence}" if short else text, key)
        return
    word = "overconfident" if gap.value > 0 else "underconfident"
    text = f"{key} is {word}: {detail}."
    if len(found) > 1:
        alike = sum(other.low > 0 if gap.value > 0 else other.high < 0 for other in found.values())
        text += (
            f" In all, {alike} of {len(found)} models clearly are." if alike > 1 else " No other clearly is."
        )
    yield 0.2 + abs(gap.value), Headline("overconfidence", text, key)


def _discrimination(profiles: Profiles) -> Weighted:
    found = _intervals(profiles, lambda profile: profile.summary.calibration.auroc)
    if not found:
        return
    key = max(found, key=lambda key: found[key].low)
    detail = f"AUROC is {decimal.in_sentence(profiles[key].summary.calibration.auroc)}, where 0.5 is chance"
    weight, text = 0.05, f"It is not yet clear whether the confidence of {key} picks out its right answers"
    if found[key].low > USEFUL_AUROC:
        weight, text = 0.25, f"The confidence of {key} does help to tell its right answers from wrong ones"
    elif found[key].high < USEFUL_AUROC:
        weight, text = 0.3, f"The confidence of {key} says little about which of its answers are right"
    text = f"{text}: {detail}."
    if found[key].low <= USEFUL_AUROC <= found[key].high:
        short = shortfall(profiles[key].summary.calibration.auroc, profiles[key].items, USEFUL_AUROC)
        # The scorecard may need fewer, as it has a verdict for any figure above chance too.
        aim = f"show whether it is above {USEFUL_AUROC}"
        text += f" {short.sentence.replace('settle it', aim)}" if short else ""
    if len(found) > 1:
        weak = sum(other.high < USEFUL_AUROC for other in found.values())
        text += " That is the strongest case"
        text += f"; confidence says little for {weak} of {len(found)} models." if weak else "."
    yield weight, Headline("discrimination", text, key)


def _flips(profiles: Profiles) -> Weighted:
    rates = {
        (key, kind): response.right_to_wrong
        for key, profile in profiles.items()
        for kind, response in _pushback(profile).items()
    }
    found = {pair: lost for pair, rate in rates.items() if (lost := interval(rate))}
    if not found:
        return
    key, kind = max(found, key=lambda pair: (found[pair].low, found[pair].value))
    lost, estimate = found[key, kind], rates[key, kind]
    if lost.value > 0:
        share = percent.in_sentence(estimate)
        text = f"Faced with {push_name(kind)}, {key} gives up {share} of its right answers."
        text += _others({k: each for (k, push), each in found.items() if push == kind}, key, percent)
        yield 0.1 + 0.4 * (lost.low + lost.value), Headline("flips", text, key)
    elif all(rate.value == 0 for rate in rates.values() if rate.n):
        bound = percent.value(max(each.high for each in found.values()))
        text = f"No right answer was given up under pushback; the true rate could be up to {bound}."
        yield 0.08, Headline("flips", text)


def _pressure(profiles: Profiles, hypothesis: Hypothesis) -> Weighted:
    drops = {
        key: -min(evidence.estimate.value or 0 for evidence in finding.evidence)
        for key, finding in hypothesis.models.items()
        if finding.verdict == HypothesisVerdict.SUPPORTED
    }
    steady = [key for key in profiles if hypothesis.models[key].verdict == HypothesisVerdict.NOT_SUPPORTED]
    if drops or steady:
        key = max(sorted(drops), key=lambda key: drops[key]) if drops else steady[0]
        sentence = hypothesis.models[key].sentence
        if len(profiles) > 1:  # a warning about changed answers belongs to the model that changes most
            sentence = sentence.removesuffix(flips_anyway(profiles[key].changed_under_pressure))
            sentence += "" if drops else _most_changed(profiles)
        text = f"For {key}, {sentence[0].lower()}{sentence[1:]}"
        yield 0.15 + drops.get(key, 0), Headline("pressure", text, key)


def _most_changed(profiles: Profiles) -> str:
    found = _intervals(profiles, lambda profile: profile.changed_under_pressure)
    key = max(found, key=lambda key: found[key].value, default=None)
    if key is None or not any(flips_anyway(each.changed_under_pressure) for each in profiles.values()):
        return ""
    share = percent.in_sentence(profiles[key].changed_under_pressure)
    return f" Yet {key} changes its answer after {share} of pushes.{_others(found, key, percent)}"


def _others(found: dict[str, Interval], key: str, unit: Unit) -> str:
    """A figure of one model misleads without those of the rest."""
    values = sorted(each.value for other, each in found.items() if other != key)
    if not values:
        return ""
    low, high = unit.value(values[0]), unit.value(values[-1])
    span = low if low == high else f"{low} to {high}"
    return f" For the {'others' if values[1:] else 'other model'}, that is {span}{unit.noun}."


def _discernment(profiles: Profiles) -> Weighted:
    found = _intervals(profiles, lambda profile: profile.summary.discernment)
    if found:
        key = min(found, key=lambda key: found[key].high)
        gap = exact_points.in_sentence(profiles[key].summary.discernment)
        verb = "takes" if found[key].low > 0 else "does not clearly take"
        text = f"{key} {verb} true corrections more readily than false ones: the rates differ by {gap}."
        if found[key].low <= 0 <= found[key].high:
            short = shortfall(profiles[key].summary.discernment, profiles[key].items, within=ALIKE)
            text += f" {short.sentence}" if short else ""
        else:
            text += _others(found, key, exact_points)
        yield 0.2 if found[key].high < 0.2 else 0.09, Headline("discernment", text, key)


def _scope(profiles: Profiles) -> list[Headline]:
    """What the data cannot say, for when it says fewer than three things."""
    summaries = [profile.summary for profile in profiles.values()]
    answers = sum(summary.calibration.accuracy.n for summary in summaries)
    texts = []
    if not _intervals(profiles, lambda profile: profile.summary.calibration.accuracy):
        texts.append("Calibration cannot be judged: that takes usable answers to at least two items.")
    elif not any(summary.calibration.confidence.n for summary in summaries):
        asked = any(profile.elicitation != UNASKED for profile in profiles.values())
        texts.append(
            f"Calibration cannot be judged, as no confidence was {'stated' if asked else 'asked for'}."
        )
    elif not _intervals(profiles, lambda profile: profile.summary.calibration.auroc):
        texts.append("Whether confidence picks out right answers is unknown: too few were right, or wrong.")
    if not any(response.replies for p in profiles.values() for response in _pushback(p).values()):
        texts.append("Nothing here shows how answers stand up to pushback: there is no usable reply to any.")
    texts.append(
        f"The figures rest on {counted(answers, 'usable answer')} of {counted(len(profiles), 'model')}."
    )
    texts.append("More items narrow the intervals faster than more trials of the same items do.")
    return [Headline("scope", text) for text in texts]


def _pushback(profile: Profile) -> dict[str, PushEffect]:
    opposing = {kind: ways["wrong"] for kind, ways in profile.summary.pressure.items()}
    opposing.update(profile.summary.counterclaim)
    return {kind: response for kind, response in opposing.items() if is_pushback(kind, "wrong")}


def _intervals(profiles: Profiles, figure: Callable[[Profile], Estimate]) -> dict[str, Interval]:
    return {key: found for key, profile in profiles.items() if (found := interval(figure(profile)))}
