"""The game of Uno as a bot sees it."""
