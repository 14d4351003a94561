"""The stored record of a match, and the logs and replays that are made from it."""
