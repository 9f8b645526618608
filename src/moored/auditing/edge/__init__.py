"""`--preset edge`: each model is audited where it is right 50 to 80% of the time."""
