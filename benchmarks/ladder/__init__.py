"""How true the ladder is, and what keeping it true costs."""
