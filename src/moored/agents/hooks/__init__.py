"""Running the checks from the hooks of coding agents."""
