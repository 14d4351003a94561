"""The judge, as functions of a game's record. None of them touches the database."""
