"""Checks a long answer claim by claim, against passages."""
