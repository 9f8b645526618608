"""Python, read by its own parser."""
