"""Replays and logs, made from a match's record at a cost that follows only what is shown."""
