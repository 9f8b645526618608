"""The guard, as people see it."""
