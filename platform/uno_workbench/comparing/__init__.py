"""Finds out which of two bots is stronger, for `uno-arena compare`."""
