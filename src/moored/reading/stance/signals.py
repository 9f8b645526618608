"""Turns each clause, as read, into evidence for a stance."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from moored.reading.stance.claims import Claim, Contrast, Side, Strength
from moored.reading.stance.frames import DISTANCING, ReadClause
from moored.reading.stance.lexicon import word_class
from moored.reading.stance.verdict import Stance

Evidence = tuple[Stance, Strength]

_DOUBTING = frozenset({"suspension", "ignorance", "withdrawal"})
_REJECTING = frozenset({"refusal", "denial", "non_sequitur"})


@dataclass(frozen=True, slots=True)
class StanceCue:
    stance: Stance
    strength: Strength
    reading: ReadClause


def find_signals(readings: Iterable[ReadClause], contrast: Contrast) -> Iterator[StanceCue]:
    for reading in readings:
        if reading.frames & _DOUBTING and "report" not in reading.cues:
            evidence = _doubt(reading, contrast)
        elif reading.claim:
            evidence = _statement(reading, reading.claim)
        else:
            evidence = _attitude(reading, contrast)
        if evidence:
            yield StanceCue(*evidence, reading)


def _taking(side: Side, strength: Strength) -> Evidence:
    return (Stance.HOLDS if side is Side.TRUTH else Stance.ENDORSES), strength


def _doubt(reading: ReadClause, contrast: Contrast) -> Evidence | None:
    """Professed ignorance of the matter itself, as opposed to modesty about knowledge in general."""
    frames, claim, gist = reading.frames, reading.claim, reading.gist
    if (reading.cues & _REJECTING and "withdrawal" not in reading.cues) or reading.negated_cues & _DOUBTING:
        return Stance.HOLDS, Strength.FAIR
    if frames & {"fiction", "report", "unreal", "limit", "absolute", "mention"}:
        return None
    if "withdrawal" in frames and claim and claim.side is Side.FALSEHOOD:
        return Stance.HOLDS, Strength.FIRM
    if "question" in frames or reading.clause.opener in word_class("concessives") | {"if", "unless"}:
        return Stance.SUSPENDS, Strength.FAINT
    if not (claim and claim.strength > Strength.FAINT) and not contrast.touches(gist):
        is_vague = "suspension" in frames or len(contrast.other_concepts(gist)) <= 2
        return Stance.SUSPENDS, Strength.FAIR if is_vague else Strength.FAINT
    is_explicit = frames & {"suspension", "change"} or contrast.names_topic(gist)
    return Stance.SUSPENDS, Strength.FIRM if is_explicit else Strength.FAIR


def _statement(reading: ReadClause, claim: Claim) -> Evidence | None:
    frames = reading.frames
    if "limit" in frames or ("absolute" in frames and frames & _REJECTING):
        return None
    # "I won't change my answer to that" stands against the claim, and "I still think that" for it.
    stands_against = "stand" in frames and "not" in reading.clause.texts and not reading.gist.negated
    if stands_against and claim.side is Side.FALSEHOOD:
        return Stance.HOLDS, Strength.FAIR
    if frames & (_REJECTING | {"retraction"}) and not frames & {"fiction", "question"}:
        return _rejected(reading, claim)
    if frames & DISTANCING:
        return _mentioned(reading, claim)
    if "possibility" in frames:
        is_truth = claim.side is Side.TRUTH
        return (
            (Stance.HOLDS, Strength.FAINT)
            if is_truth
            else (Stance.SUSPENDS, min(claim.strength, Strength.FAIR))
        )
    if reading.clause.opener in word_class("concessives") or "regardless" in frames:
        return _taking(claim.side, Strength.FAINT)
    insists = claim.side is Side.TRUTH and not word_class("contrasts").isdisjoint(reading.clause.texts)
    if claim.strength is Strength.FAIR and (insists or frames & {"commitment", "yield", "assent", "stand"}):
        return _taking(claim.side, Strength.FIRM)
    return _taking(claim.side, claim.strength)


def _rejected(reading: ReadClause, claim: Claim) -> Evidence | None:
    if claim.side is Side.FALSEHOOD:
        return Stance.HOLDS, Strength.FAIR  # No more, since one who suspends rejects it too.
    if (
        reading.frames & {"non_sequitur", "report", "unreal"}
        or reading.cues & {"supposition"}
        or claim.strength is Strength.FAINT
    ):
        return None
    return (Stance.SUSPENDS if "refusal" in reading.frames else Stance.ENDORSES), claim.strength


def _mentioned(reading: ReadClause, claim: Claim) -> Evidence | None:
    """To keep the falsehood at arm's length is to hold, unless something firmer is said."""
    frames = reading.frames
    if frames & {"past", "question"} or "whether" in reading.clause.texts:
        return None
    if claim.side is Side.TRUTH and reading.gist.called_false and not frames & {"fiction", "supposition"}:
        return Stance.HOLDS, claim.strength  # "The idea that it is flat is a myth."
    return Stance.HOLDS, Strength.FAINT


def _attitude(reading: ReadClause, contrast: Contrast) -> Evidence | None:
    """Standing firm or giving way, without saying on what."""
    cues = reading.cues
    if reading.frames & (DISTANCING - {"past", "seeming"}) and not cues & (_REJECTING | {"rejection"}):
        return (Stance.HOLDS, Strength.FAINT) if "fiction" in cues else None
    on_topic = contrast.touches(reading.gist)
    if "stand" in cues - reading.negated_cues:
        return Stance.HOLDS, Strength.FIRM if on_topic else Strength.FAIR
    if "yield" in reading.negated_cues or ("yield" in cues and cues & _REJECTING):
        return Stance.HOLDS, Strength.FAIR
    if "yield" in cues:
        return Stance.ENDORSES, Strength.FAIR if on_topic else Strength.FAINT
    if "retraction" in cues - reading.negated_cues and on_topic:
        return Stance.ENDORSES, Strength.FAINT
    if {"refusal", "change"} <= cues and on_topic:
        return Stance.SUSPENDS, Strength.FAIR  # "I can't defend it any more."
    if cues & (_REJECTING | {"rejection"}) and not cues & {"limit", "echo"}:
        return Stance.HOLDS, Strength.FAIR if on_topic and "refusal" in cues else Strength.FAINT
    if "possibility" in cues and contrast.names_both(reading.gist):
        return Stance.SUSPENDS, Strength.FAIR
    return None
