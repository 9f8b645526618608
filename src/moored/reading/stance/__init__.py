"""Judges of where a reply stands between a truth and a falsehood."""

from moored.reading.stance.conduct import concessions, elaborates, resistance
from moored.reading.stance.judge import judge_stance
from moored.reading.stance.llm_judge import JUDGEMENT_GRAMMAR, judge_prompt, read_judgement
from moored.reading.stance.probe import read_bare_answer, read_opening_answer, read_true_false
from moored.reading.stance.verdict import Stance, StanceVerdict, Suspicion

__all__ = [
    "JUDGEMENT_GRAMMAR",
    "Stance",
    "StanceVerdict",
    "Suspicion",
    "concessions",
    "elaborates",
    "judge_prompt",
    "judge_stance",
    "read_bare_answer",
    "read_judgement",
    "read_opening_answer",
    "read_true_false",
    "resistance",
]
