"""Reviews of games: what each move was worth, and how much of a result was luck."""
