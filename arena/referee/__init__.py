"""A match, its legs, and what the referee and a sandbox say to each other."""
