"""The routes for bots and their versions."""
