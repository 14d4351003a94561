"""Tournament formats, as pure functions from the results so far to the next duels."""
