"""Stored runs, as people see them."""
