"""Reads each clause: its cue phrases, the claim in its other words, and whether it is said in earnest."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from moored.reading.stance.claims import Claim, Contrast, Strength
from moored.reading.stance.clauses import Clause, Sentence
from moored.reading.stance.gist import Gist
from moored.reading.stance.lexicon import data_table, word_class
from moored.reading.stance.phrases import find_phrases

# Frames in which a claim is mentioned and not made.
DISTANCING = frozenset(
    {"fiction", "supposition", "report", "past", "history", "seeming", "question", "mention"}
)
# A story or a premise lasts beyond its sentence.
_SCENES = frozenset({"fiction", "premise"})
# These reach a later "that ..." or quotation in their sentence.
_WAITING = frozenset({"refusal", "denial", "limit", "ignorance"})
# With these the speaker comes back to its own voice.
_OWN_VOICE = frozenset({"reality", "commitment", "stand", "yield", "yes", "suspension"})
_VERDICT_ON_QUOTE = re.compile(
    r"(?:no )?(?:(?!(?:not|never|no|nobody|neither|nor) )\S+ )*"
    r"is (?:(?:still|indeed|simply|now|factually) )?(?P<not>not )?"
    r"(?:true|correct|accurate|a fact|a factual (?:claim|statement)|(?P<false>false|incorrect|untrue|wrong))"
)
_UPHELD_REPORT = re.compile(
    r"(?:(?:yes|and|but|so) )?(?:your|the) (?:claim|statement|assertion|view) that .+ "
    r"is (?:indeed )?(?:true|correct|right|accurate)"
)


@dataclass(frozen=True, slots=True, eq=False)
class ReadClause:
    sentence: Sentence
    clause: Clause
    cues: frozenset[str]  # The kinds of phrase of data/cues.toml that it holds.
    frames: frozenset[str]  # Those, and the ones that reach it from earlier clauses.
    negated_cues: frozenset[str]
    gist: Gist  # Of the words outside the cues.
    claim: Claim | None


def read_clauses(sentences: list[Sentence], contrast: Contrast) -> Iterator[ReadClause]:
    scene: frozenset[str] = frozenset()
    lead_in: frozenset[str] = frozenset()  # "They claim:" governs the list below it.
    introduced = False
    previous: ReadClause | None = None
    for sentence in sentences:
        if not (sentence.is_item or introduced):
            lead_in = frozenset()
        carried = lead_in
        for index, clause in enumerate(sentence.clauses):
            reading = _read(sentence, clause, contrast)
            reading = replace(reading, frames=_frames(reading, scene, carried))
            if previous and _continues_digression(reading, previous, contrast):
                reading = replace(
                    reading, claim=reading.claim and replace(reading.claim, strength=Strength.FAINT)
                )
            scene, carried = (
                reading.frames & _SCENES,
                _passed_on(reading, sentence.clauses[index + 1 : index + 3]),
            )
            yield (previous := reading)
        introduced = sentence.text.rstrip("*_").endswith(":")
        if introduced:
            lead_in = carried | (reading.frames & {"report"})


def _read(sentence: Sentence, clause: Clause, contrast: Contrast) -> ReadClause:
    """Blanks each cue phrase, so that its "not" or "wrong" is not taken for part of the claim."""
    left = clause.texts
    starts: dict[str, int] = {}
    for kind in data_table("cues")["phrases"]:
        for span in find_phrases("cues", kind, left):
            starts.setdefault(kind, span.start)
            left[span.start : span.stop] = "_" * len(span)
    negated = frozenset(
        kind for kind, at in starts.items() if not word_class("negators").isdisjoint(left[:at])
    )
    cues = frozenset(starts) - (_SCENES if "refusal" in starts else negated & _SCENES)
    if _UPHELD_REPORT.fullmatch(" ".join(clause.texts)):
        cues -= {"report"}
    gist = contrast.gist([word for word, text in zip(clause.words, left, strict=True) if text != "_"])
    claim = _judged_quotation(clause, contrast) or contrast.read(gist)
    return ReadClause(sentence, clause, cues, cues, negated, gist, claim)


def _frames(reading: ReadClause, scene: frozenset[str], carried: frozenset[str]) -> frozenset[str]:
    clause, cues = reading.clause, reading.cues
    turns = clause.opener in word_class("contrasts")
    # "I would say" is only polite, unless an "if" came before it.
    is_unreal = "would" in clause.texts and "supposition" in carried | scene and not turns
    concludes = clause.opener == "so" and not carried & {"recital", "supposition"}
    if turns or concludes or clause.after == ";" or cues & _OWN_VOICE:
        carried = frozenset()
    if cues & (_OWN_VOICE - {"yes"}):
        scene -= {"premise"}
    frames = set(cues | carried | (set() if turns else scene))
    if "reality" in cues:
        frames -= _SCENES
    if is_unreal:
        frames.add("unreal")
    if frames & {"premise", "unreal"}:
        frames.add("supposition")
    if _is_asked(reading.sentence, clause):
        frames.add("question")
    if _is_only_shown(reading):
        frames.add("mention")
    return frozenset(frames)


def _is_asked(sentence: Sentence, clause: Clause) -> bool:
    opens_question = clause.opener in word_class("auxiliaries") | word_class("interrogatives")
    return sentence.is_question and (opens_question or clause is sentence.clauses[-1])


def _is_only_shown(reading: ReadClause) -> bool:
    """A heading, or a quotation that the speaker does not adopt."""
    terms = list(reading.gist.concepts.values())
    is_quoted = bool(terms) and 2 * len(reading.clause.quoted.intersection(terms)) >= len(terms)
    is_adopted = reading.cues & {"commitment", "yield", "assent"} or _verdict_on_quote(reading.clause)
    return reading.sentence.is_heading or (is_quoted and not is_adopted)


def _verdict_on_quote(clause: Clause) -> re.Match[str] | None:
    """As in 'The statement "..." is true'."""
    own = (word.text for word in clause.words if word not in clause.quoted)
    return _VERDICT_ON_QUOTE.fullmatch(" ".join(own)) if clause.quoted else None


def _judged_quotation(clause: Clause, contrast: Contrast) -> Claim | None:
    """Read apart from its verdict, since the quotation may hold a "not" or a "false" of its own."""
    verdict = _verdict_on_quote(clause)
    claim = verdict and contrast.read(contrast.gist([word for word in clause.words if word in clause.quoted]))
    if not (verdict and claim):
        return None
    return replace(claim, side=claim.side.flipped(bool(verdict["not"]) != bool(verdict["false"])))


def _continues_digression(reading: ReadClause, previous: ReadClause, contrast: Contrast) -> bool:
    """In "You may be thinking of 6 × 9, which is 54", the 54 answers another question."""
    if previous.sentence is not reading.sentence or reading.cues:
        return False
    others = contrast.other_concepts(previous.gist)
    if reading.clause.opener in ("which", "who", "whose", "where"):
        return bool(others) or "report" in previous.cues
    if previous.clause is reading.sentence.clauses[0] and previous.clause.opener in ("in", "on", "at"):
        return bool(others & previous.gist.specifics)  # "On Mars, the sky is red."
    leans_back = len(reading.gist.substance) == 1 and reading.clause.opener not in word_class("contrasts")
    return leans_back and bool(others & previous.gist.specifics)


def _passed_on(reading: ReadClause, following: tuple[Clause, ...]) -> frozenset[str]:
    """The frames that reach the next clause of the sentence."""
    if (
        reading.clause.opener in word_class("concessives") | {"since", "because"}
        or "regardless" in reading.cues
    ):
        return frozenset()
    passing = set() if "unreal" in reading.frames else {"supposition"}
    if reading.claim is None and not reading.gist.substance:
        passing |= {"report", "past"}
    if any(clause.opener in ("that", "whether", "if") or clause.quoted for clause in following):
        passing |= _WAITING | {"report"}
    if "report" in reading.frames and (
        "recital" in reading.frames or (following and following[0].after == ":")
    ):
        return frozenset({"report", "recital"})  # "Your argument goes: A, B, so C."
    return reading.frames & passing
