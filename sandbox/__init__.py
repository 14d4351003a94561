"""Runs a stranger's bot where it can do no harm."""
