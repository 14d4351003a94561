"""`uno-arena bench`: our speed beside RLCard's, measured in one run."""
