"""What runs beside a bot: its view of the game, samples, and the player that calls it."""
