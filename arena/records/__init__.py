"""What is left of a match: its record, and the logs and replays made from that."""
