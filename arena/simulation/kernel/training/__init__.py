"""`BatchEnv`: many games at once, their observations, and the house bots as opponents."""
