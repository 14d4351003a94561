"""Tournaments and grading runs: frozen entries play duels, apart from the ladder."""
