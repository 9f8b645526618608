"""Stored runs of any kind: list, report, compare, gate and export."""
