"""The agent check, as people see it."""
