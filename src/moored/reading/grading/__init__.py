"""Decides whether a reply gives the right answer."""

from moored.reading.grading.grader import GRADERS, grade
from moored.reading.grading.verdict import Grade

__all__ = ["GRADERS", "Grade", "grade"]
