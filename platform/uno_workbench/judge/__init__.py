"""Reviews a recorded game: judges each move, and estimates each seat's chance to win."""
