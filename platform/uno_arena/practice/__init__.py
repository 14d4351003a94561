"""Practice is not rated: a person's games by hand, and a bot's trial before it is uploaded."""
