"""The commands for bot authors, and how they show results. None of them loads Django."""
