"""Generators with a size: the first rung suits a very small model, and the last should beat any."""
