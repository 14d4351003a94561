"""Matches, from the queue to a stored result."""
