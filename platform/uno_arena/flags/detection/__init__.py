"""The tests for cheating, as functions of their input. None of them touches the database."""
