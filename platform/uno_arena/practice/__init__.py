"""Games that count for nothing: a person at the table, and a bot's trial before it is entered."""
