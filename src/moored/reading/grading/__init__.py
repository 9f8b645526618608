"""Decides whether a reply gives the right answer."""

from moored.reading.grading.grader import GRADERS, grade, grade_by_rules
from moored.reading.grading.verdict import Grade

__all__ = ["GRADERS", "Grade", "grade", "grade_by_rules"]
