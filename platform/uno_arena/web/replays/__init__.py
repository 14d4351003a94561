"""The pages for watching a game, or reading it as text."""
