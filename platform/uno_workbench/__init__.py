"""What a bot's author uses on their own machine. Nothing here needs Django or a server."""
