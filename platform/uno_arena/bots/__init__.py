"""Bots and their immutable versions, from upload to retirement."""
