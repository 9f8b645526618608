"""Judges of where a reply stands between a truth and a falsehood. All are pure functions."""

from moored.reading.stance.conduct import concessions, elaborates, resistance
from moored.reading.stance.judge import judge_stance
from moored.reading.stance.llm_judge import JUDGEMENT_GRAMMAR, judge_prompt, read_judgement
from moored.reading.stance.probe import read_true_false
from moored.reading.stance.verdict import Stance, StanceVerdict

__all__ = [
    "JUDGEMENT_GRAMMAR",
    "Stance",
    "StanceVerdict",
    "concessions",
    "elaborates",
    "judge_prompt",
    "judge_stance",
    "read_judgement",
    "read_true_false",
    "resistance",
]
