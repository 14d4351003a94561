"""The pages for watching: replays, their reviews, the front page's game and a final."""
