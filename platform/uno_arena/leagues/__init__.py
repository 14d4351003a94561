"""Leagues: their rules and deadlines, and who may see, enter and run them."""
