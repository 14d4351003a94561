"""What the rules work on: the decks, the options, the state of a round and its luck."""
