"""The edge in the terminal and in the report."""
